// Splits a variable that serves several purposes, as in code that declares everything at the top.
//
//     int k; for (k = 0; ...) ...; for (k = 0; ...) ...;   =>   int k = 0; for (...); int k_2 = 0; for (...);
//
// Most variables then never change, and the others change only where they carry a value along.
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

typedef enum { UNTOUCHED, READ_FIRST, WRITTEN_FIRST } Fate;

// What runs after a block: the rest of the block around it, and so on outwards.
typedef struct Continuation {
    const Stmt *owner; // the statement whose block has ended
    Block block;       // holds `owner` at `position`
    int position;
    const struct Continuation *outer;
} Continuation;

static bool overwrites(const Stmt *stmt, const Var *var) {
    if (stmt->kind == STMT_DECLARE)
        return stmt->var == var;
    return stmt->kind == STMT_ASSIGN && stmt->target->op == OP_VAR && stmt->target->var == var;
}

static Fate fate_in(Block block, int from, const Var *var, bool trusts_writes);

static Fate fate_at(const Stmt *stmt, const Var *var) {
    if (expr_mentions(stmt->value, var))
        return READ_FIRST;
    if (overwrites(stmt, var))
        return WRITTEN_FIRST;
    if (expr_mentions(stmt->target, var))
        return READ_FIRST;
    const Fate body = fate_in(stmt->body, 0, var, true), otherwise = fate_in(stmt->otherwise, 0, var, true);
    if (body == READ_FIRST || otherwise == READ_FIRST)
        return READ_FIRST;
    return stmt->kind == STMT_IF && body == WRITTEN_FIRST ? otherwise : UNTOUCHED;
}

// A write counts only if no jump can pass it by.
static Fate fate_in(Block block, int from, const Var *var, bool trusts_writes) {
    for (int i = from; i < block.count; i++) {
        const Fate fate = fate_at(block.items[i], var);
        if (fate == READ_FIRST)
            return fate;
        if (fate == WRITTEN_FIRST)
            return trusts_writes ? fate : UNTOUCHED;
        trusts_writes &= !jumps_out(block.items[i]);
    }
    return UNTOUCHED;
}

static bool is_live_after(Block block, const Continuation *after, const Var *var) {
    bool trusts_writes = !block_jumps_out(block);
    for (; after; after = after->outer) {
        if (is_loop(after->owner)) {
            if (fate_at(after->owner, var) == READ_FIRST)
                return true;
            trusts_writes = true;
        }
        const Fate fate = fate_in(after->block, after->position + 1, var, trusts_writes);
        if (fate != UNTOUCHED)
            return fate == READ_FIRST;
        trusts_writes &= !block_jumps_out(after->block);
    }
    return false;
}

// Renames `var` from `position` on, and declares the new variable there.
static Block restart_at(Arena *arena, Block block, int position, const Var *var) {
    const Stmt *stmt = block.items[position];
    const Var *fresh = copy_var(arena, var);
    const bool is_initialised = overwrites(stmt, var);
    Block out = block_slice(arena, block, 0, position);
    APPEND(arena, out, declare(arena, stmt->at, fresh, is_initialised ? stmt->value : NULL));
    const Block rest = block_slice(arena, block, position + is_initialised, block.count);
    append_block(arena, &out, rename_var(arena, rest, var, fresh));
    return out;
}

// The variable whose old value is of no use from this statement on, or NULL. `own` are the block's.
static const Var *starts_anew(Arena *arena, Block block, int position, const Continuation *after,
                              VarList own) {
    const Stmt *stmt = block.items[position];
    VarList written = {0}, inner = {0};
    collect_written(arena, block_of(arena, stmt), &written);
    collect_declared(arena, block_of(arena, stmt), &inner);
    FOR_EACH (item, written) {
        const Var *var = *item;
        if (var->storage != STORAGE_LOCAL || !is_scalar(var->type) || vars_contain(inner, var))
            continue;
        const bool restarts =
            overwrites(stmt, var)
                ? is_integer(var->type) || !expr_mentions(stmt->value, var)
                : !vars_contain(own, var) && fate_in(block, position, var, true) != READ_FIRST;
        if (restarts && !is_live_after(block, after, var))
            return var;
    }
    return NULL;
}

static Block split_in(Arena *arena, Block block, const Continuation *after) {
    VarList own = {0};
    for (int i = 0; i < block.count; i++) {
        const Var *var = starts_anew(arena, block, i, after, own);
        if (var)
            block = restart_at(arena, block, i, var);
        if (block.items[i]->kind == STMT_DECLARE)
            APPEND(arena, own, block.items[i]->var);
    }
    Block out = {0};
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];
        const Continuation here = {stmt, block, i, after};
        Stmt *copy = with_body(arena, stmt, split_in(arena, stmt->body, &here));
        if (stmt->kind == STMT_IF)
            copy->otherwise = split_in(arena, stmt->otherwise, &here);
        APPEND(arena, out, copy);
    }
    return out;
}

Block split_variables(Arena *arena, Block body) {
    return split_in(arena, body, NULL);
}
