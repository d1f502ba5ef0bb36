#include "tool/front/lift/exits.h"

#include "passes/ir/walk.h"

typedef struct {
    Arena *arena;
    const Stmt *marker;
    const char *flag_name;
} Remover;

const Stmt *new_exit_marker(Arena *arena) {
    return new_stmt(arena, (Stmt){.kind = STMT_RETURN});
}

bool ends_in_jump(Block block) {
    const Stmt *const last = block.count ? block.items[block.count - 1] : NULL;
    if (last && last->kind == STMT_IF)
        return ends_in_jump(last->body) && ends_in_jump(last->otherwise);
    return last && (last->kind == STMT_RETURN || last->kind == STMT_BREAK || last->kind == STMT_CONTINUE);
}

static bool is_marker(const Stmt *stmt, void *context) {
    return stmt == ((const Remover *)context)->marker;
}

static bool may_exit(Remover *remover, const Stmt *stmt) {
    return is_marker(stmt, remover) || find_stmt(stmt->body, is_marker, remover) ||
           find_stmt(stmt->otherwise, is_marker, remover);
}

static Block concatenation(Arena *arena, Block first, Block second) {
    append_block(arena, &first, second);
    return first;
}

static void add_branch(Arena *arena, Block *out, Location at, const Expr *condition, Block then,
                       Block otherwise) {
    if (!then.count && !otherwise.count)
        return;
    Stmt *const branch = then.count ? if_then(arena, at, condition, then)
                                    : if_then(arena, at, unary(arena, OP_NOT, condition), otherwise);
    if (then.count)
        branch->otherwise = otherwise;
    APPEND(arena, *out, branch);
}

// Turns `if (a) { if (b) ... }` into `if (a && b) ...`, whose exit needs no flag.
static const Stmt *merge_conditions(Arena *arena, const Stmt *stmt) {
    if (stmt->kind != STMT_IF || stmt->otherwise.count || stmt->body.count != 1)
        return stmt;
    const Stmt *const inner = merge_conditions(arena, stmt->body.items[0]);
    if (inner->kind != STMT_IF || inner->otherwise.count)
        return stmt;
    return if_then(arena, stmt->at, binary(arena, OP_AND, stmt->value, inner->value), inner->body);
}

static Block exit_by_flag(Remover *remover, Block block, const Expr *flag, bool is_in_loop) {
    Arena *const arena = remover->arena;
    const Stmt *const leave_loop = new_stmt(arena, (Stmt){.kind = STMT_BREAK});
    Block out = {0};
    for (int i = 0; i < block.count; i++) {
        const Stmt *const stmt = block.items[i];
        if (!may_exit(remover, stmt)) {
            APPEND(arena, out, stmt);
            continue;
        }
        if (stmt == remover->marker) {
            APPEND(arena, out, assign(arena, stmt->at, flag, bool_const(arena, true)));
            return is_in_loop ? concatenation(arena, out, block_of(arena, leave_loop)) : out;
        }
        Stmt *const changed =
            with_body(arena, stmt, exit_by_flag(remover, stmt->body, flag, is_in_loop || is_loop(stmt)));
        changed->otherwise = exit_by_flag(remover, stmt->otherwise, flag, is_in_loop);
        APPEND(arena, out, changed);
        if (!is_in_loop) {
            const Block rest =
                exit_by_flag(remover, block_slice(arena, block, i + 1, block.count), flag, false);
            add_branch(arena, &out, stmt->at, flag, (Block){0}, rest);
            return out;
        }
        if (is_loop(stmt))
            APPEND(arena, out, if_then(arena, stmt->at, flag, block_of(arena, leave_loop)));
    }
    return out;
}

// Reaching the end of `block` is as good as an exit.
static Block exit_by_guards(Remover *remover, Block block) {
    Arena *const arena = remover->arena;
    int first = 0;
    while (first < block.count && !may_exit(remover, block.items[first]))
        first++;
    Block out = block_slice(arena, block, 0, first);
    if (first == block.count || block.items[first] == remover->marker)
        return out;

    const Stmt *const stmt = merge_conditions(arena, block.items[first]);
    const Block rest = block_slice(arena, block, first + 1, block.count);
    const bool then_jumps = ends_in_jump(stmt->body), otherwise_jumps = ends_in_jump(stmt->otherwise);
    if (stmt->kind == STMT_IF && (!rest.count || then_jumps || otherwise_jumps)) {
        const Block then = then_jumps ? stmt->body : concatenation(arena, stmt->body, rest);
        const Block otherwise =
            otherwise_jumps ? stmt->otherwise : concatenation(arena, stmt->otherwise, rest);
        const Block guarded_then = exit_by_guards(remover, then);
        add_branch(arena, &out, stmt->at, stmt->value, guarded_then, exit_by_guards(remover, otherwise));
        return out;
    }
    const Var *const flag = new_var(arena, remover->flag_name, &type_bool, STORAGE_LOCAL);
    APPEND(arena, out, declare(arena, stmt->at, flag, bool_const(arena, false)));
    append_block(arena, &out, exit_by_flag(remover, block_of(arena, stmt), use(arena, flag), false));
    add_branch(arena, &out, stmt->at, use(arena, flag), (Block){0}, exit_by_guards(remover, rest));
    return out;
}

Block remove_exits(Arena *arena, Block block, const Stmt *marker, const char *flag_name) {
    return exit_by_guards(&(Remover){arena, marker, flag_name}, block);
}
