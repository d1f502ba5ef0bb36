#include "tool/front/lift/unused.h"

#include "passes/ir/walk.h"

typedef struct {
    int first_id;
    bool *is_read; // by id
    bool has_changed;
} Liveness;

// The local that the statement does nothing but define, or NULL.
static const Var *defined_local(const Stmt *stmt) {
    if (stmt->kind == STMT_DECLARE)
        return stmt->var;
    return stmt->kind == STMT_ASSIGN && stmt->target->var->storage == STORAGE_LOCAL ? stmt->target->var
                                                                                    : NULL;
}

static bool is_dead(const Liveness *liveness, const Stmt *stmt) {
    const Var *const var = defined_local(stmt);
    return var && !liveness->is_read[var->id - liveness->first_id];
}

static bool has_effect(const Stmt *stmt) {
    return stmt->value && stmt->value->effect != EFFECT_PURE;
}

static bool mark_read(const Expr *expr, void *context) {
    Liveness *const liveness = context;
    if (expr->var && !liveness->is_read[expr->var->id - liveness->first_id])
        liveness->has_changed = liveness->is_read[expr->var->id - liveness->first_id] = true;
    return false;
}

// Goes backwards, so that one round settles straight-line code.
static void mark_block(Liveness *liveness, Block block) {
    for (int i = block.count - 1; i >= 0; i--) {
        const Stmt *const stmt = block.items[i];
        mark_block(liveness, stmt->otherwise);
        mark_block(liveness, stmt->body);
        if (!is_dead(liveness, stmt) || has_effect(stmt))
            find_in_header(stmt, mark_read, liveness);
    }
}

static void keep_if_live(Arena *arena, const Stmt *stmt, Block *out, void *context) {
    const bool is_empty_branch = stmt->kind == STMT_IF && !stmt->body.count && !stmt->otherwise.count;
    if (!is_dead(context, stmt) && !is_empty_branch)
        APPEND(arena, *out, stmt);
    else if (has_effect(stmt))
        APPEND(arena, *out, new_stmt(arena, (Stmt){STMT_EVAL, .at = stmt->at, .value = stmt->value}));
}

Block drop_unused(Arena *arena, Block block, int first_id) {
    Liveness liveness = {first_id, NEW_ARRAY(arena, bool, arena->serial - first_id + 1), true};
    while (liveness.has_changed) {
        liveness.has_changed = false;
        mark_block(&liveness, block);
    }
    return rewrite_stmts(arena, block, keep_if_live, &liveness);
}
