#include "passes/ir/stmt.h"

Stmt *new_stmt(Arena *arena, Stmt stmt) {
    Stmt *copy = NEW(arena, Stmt);
    *copy = stmt;
    return copy;
}

Stmt *declare(Arena *arena, Location at, const Var *var, const Expr *value) {
    return new_stmt(arena, (Stmt){.kind = STMT_DECLARE, .at = at, .var = var, .value = value});
}

Stmt *assign(Arena *arena, Location at, const Expr *target, const Expr *value) {
    return new_stmt(arena, (Stmt){.kind = STMT_ASSIGN, .at = at, .target = target, .value = value});
}

Stmt *if_then(Arena *arena, Location at, const Expr *condition, Block body) {
    return new_stmt(arena, (Stmt){.kind = STMT_IF, .at = at, .value = condition, .body = body});
}

Stmt *counted_loop(Arena *arena, Location at, const Var *var, const Expr *begin, const Expr *end,
                   Block body) {
    const Expr *one = int_of(arena, var->type, 1);
    return new_stmt(
        arena,
        (Stmt){
            .kind = STMT_FOR, .at = at, .var = var, .begin = begin, .end = end, .step = one, .body = body});
}

Stmt *lane_loop(Arena *arena, Location at, const Var *lane, int count, Block body) {
    Stmt *loop = counted_loop(arena, at, lane, int_const(arena, 0), int_const(arena, count), body);
    loop->role = ROLE_LANES;
    loop->unroll = UNROLL_FULLY;
    return loop;
}

Stmt *with_body(Arena *arena, const Stmt *stmt, Block body) {
    Stmt *copy = new_stmt(arena, *stmt);
    copy->body = body;
    return copy;
}

Block block_of(Arena *arena, const Stmt *stmt) {
    Block block = {0};
    APPEND(arena, block, stmt);
    return block;
}

Block block_slice(Arena *arena, Block block, int begin, int end) {
    Block slice = {0};
    for (int i = begin; i < end; i++)
        APPEND(arena, slice, block.items[i]);
    return slice;
}

void append_block(Arena *arena, Block *block, Block more) {
    FOR_EACH (stmt, more)
        APPEND(arena, *block, *stmt);
}

bool is_loop(const Stmt *stmt) {
    return stmt->kind == STMT_LOOP || stmt->kind == STMT_FOR;
}
