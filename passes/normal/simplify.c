#include "passes/analysis/access.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

// Substitution stops here, so that chains of definitions cannot grow exponentially.
enum { MAX_PROPAGATED_NODES = 64 };

typedef struct {
    VarList vars;
    ExprList values;
} Definitions;

static const Expr *apply_definition(Arena *arena, const Expr *expr, void *context) {
    (void)arena;
    const Definitions *definitions = context;
    for (int i = 0; expr->op == OP_VAR && i < definitions->vars.count; i++)
        if (definitions->vars.items[i] == expr->var)
            return definitions->values.items[i];
    return expr;
}

static bool is_unfit_to_copy(const Expr *expr, void *nodes) {
    return ++*(int *)nodes > MAX_PROPAGATED_NODES || expr->op == OP_ELEMENT || expr->op == OP_CALL ||
           expr->type->kind == TYPE_FLOAT;
}

static bool is_propagated(const Stmt *stmt, VarList written) {
    if (stmt->kind != STMT_DECLARE || !stmt->value || stmt->var->rank || vars_contain(written, stmt->var) ||
        expr_mentions_any(stmt->value, written))
        return false;
    int nodes = 0;
    return (stmt->value->op == OP_VAR && !stmt->value->count) ||
           !find_in_expr(stmt->value, is_unfit_to_copy, &nodes);
}

static Block propagate_in(Arena *arena, Block block, VarList written, Definitions definitions) {
    Block out = {0};
    FOR_EACH (stmt, block) {
        Stmt *copy = rewrite_header(arena, *stmt, apply_definition, &definitions);
        copy->body = propagate_in(arena, copy->body, written, definitions);
        copy->otherwise = propagate_in(arena, copy->otherwise, written, definitions);
        if (is_propagated(copy, written)) {
            APPEND(arena, definitions.vars, copy->var);
            APPEND(arena, definitions.values, copy->value);
        }
        APPEND(arena, out, copy);
    }
    return out;
}

Block propagate(Arena *arena, Block block, VarList written) {
    return propagate_in(arena, block, written, (Definitions){0});
}

static const Expr *without_cancelled_terms(Arena *arena, const Expr *expr, void *context) {
    (void)context;
    if (!is_memory(expr))
        return expr;
    const Poly bytes = byte_offset(arena, expr);
    VarList vars = {0};
    for (int i = 0; i < expr->count; i++)
        collect_expr_vars(arena, expr->operands[i], &vars);
    FOR_EACH (var, vars)
        if ((*var)->storage != STORAGE_PARAM && !poly_mentions(bytes, *var))
            return place_at(arena, expr, bytes);
    return expr;
}

Block drop_cancelled_terms(Arena *arena, Block body) {
    return rewrite_exprs(arena, body, without_cancelled_terms, NULL);
}

typedef struct {
    Arena *arena;
    VarList live;
} Liveness;

// The local that the statement gives a value, if that is all that it does.
static const Var *defined_local(const Stmt *stmt) {
    if (stmt->kind == STMT_DECLARE)
        return stmt->value && stmt->value->effect != EFFECT_PURE ? NULL : stmt->var;
    return stmt->target && !is_memory(stmt->target) ? stmt->target->var : NULL;
}

// Going backwards meets a use before its definition, unless a loop carries the value.
static void mark_live(Liveness *liveness, Block block) {
    for (int at = block.count - 1; at >= 0; at--) {
        const Stmt *stmt = block.items[at];
        mark_live(liveness, stmt->otherwise);
        mark_live(liveness, stmt->body);
        const Var *defined = defined_local(stmt);
        if (defined && !vars_contain(liveness->live, defined))
            continue;
        const Expr *const exprs[] = {stmt->value, stmt->target, stmt->begin, stmt->end, stmt->step};
        for (int i = 0; i < COUNT_OF(exprs); i++)
            collect_expr_vars(liveness->arena, exprs[i], &liveness->live);
    }
}

static void drop_if_dead(Arena *arena, const Stmt *stmt, Block *out, void *context) {
    const Liveness *liveness = context;
    const Var *defined = defined_local(stmt);
    const bool is_empty = !stmt->body.count && !stmt->otherwise.count;
    if ((defined && !vars_contain(liveness->live, defined)) ||
        (is_empty && (stmt->kind == STMT_IF || stmt->kind == STMT_FOR)))
        return;
    if (stmt->kind == STMT_FOR && is_int(binary(arena, OP_LT, stmt->begin, stmt->end), 0))
        return;
    if (stmt->kind == STMT_IF && stmt->value->op == OP_INT)
        append_block(arena, out, stmt->value->integer ? stmt->body : stmt->otherwise);
    else if (stmt->kind == STMT_IF && !stmt->body.count)
        APPEND(arena, *out, if_then(arena, stmt->at, unary(arena, OP_NOT, stmt->value), stmt->otherwise));
    else if (stmt->kind == STMT_DECLARE && !vars_contain(liveness->live, stmt->var))
        APPEND(arena, *out, new_stmt(arena, (Stmt){.kind = STMT_EVAL, .at = stmt->at, .value = stmt->value}));
    else
        APPEND(arena, *out, stmt);
}

Block remove_dead_code(Arena *arena, Block body) {
    for (int size = -1; size != count_stmts(body);) {
        size = count_stmts(body);
        Liveness liveness = {.arena = arena};
        for (int known = -1; known != liveness.live.count;) {
            known = liveness.live.count;
            mark_live(&liveness, body);
        }
        body = rewrite_stmts(arena, body, drop_if_dead, &liveness);
    }
    return body;
}

Block propagate_all(Arena *arena, Block body) {
    VarList written = {0};
    collect_written(arena, body, &written);
    return propagate(arena, body, written);
}
