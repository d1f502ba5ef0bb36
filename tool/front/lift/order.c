#include "tool/front/lift/order.h"

#include "passes/ir/walk.h"

typedef struct {
    Lifter *lifter;
    const char *name;
    bool is_forever;
    VarList written; // by the later statements, unless `is_forever`
} Hold;

static bool is_perishable(const Expr *expr, void *context) {
    const Hold *const hold = context;
    if (expr->op == OP_VAR && expr->var->storage == STORAGE_LOCAL)
        return hold->is_forever ? !vars_contain(hold->lifter->frozen, expr->var)
                                : vars_contain(hold->written, expr->var);
    return expr->op == OP_ELEMENT || (expr->count && expr->type->kind == TYPE_FLOAT);
}

static bool may_fault(const Expr *expr, void *context) {
    (void)context;
    return expr->op == OP_ELEMENT || expr->op == OP_DIV || expr->op == OP_REM;
}

// `guard` says when the source computes `expr` at all.
static const Expr *keep_expr(Hold *hold, const Expr *expr, const char *suffix, const Expr *guard) {
    Lifter *const lifter = hold->lifter;
    Arena *const arena = lifter->arena;
    if (!find_in_expr(expr, is_perishable, hold))
        return expr;
    if (guard && find_in_expr(expr, may_fault, NULL))
        expr = choose(arena, guard, expr, int_of(arena, expr->type, 0));
    return emit_constant(lifter, arena_format(arena, "%s%s", hold->name, suffix), expr);
}

static const Expr *guarded(Arena *arena, const Expr *guard, const Expr *condition) {
    return guard ? binary(arena, OP_AND, guard, condition) : condition;
}

static const Place *keep_place(Hold *hold, const Place *place, const Expr *guard) {
    Arena *const arena = hold->lifter->arena;
    Place kept = *place;
    if (place->kind == PLACE_MEMORY) {
        kept.index = keep_expr(hold, place->index, "_index", guard);
        kept.offset = keep_expr(hold, place->offset, "_offset", guard);
    } else if (place->kind == PLACE_CHOICE) {
        kept.condition = keep_expr(hold, place->condition, "_choice", guard);
        kept.then = keep_place(hold, place->then, guarded(arena, guard, kept.condition));
        kept.otherwise =
            keep_place(hold, place->otherwise, guarded(arena, guard, unary(arena, OP_NOT, kept.condition)));
    }
    return new_place(hold->lifter, kept);
}

static const Value *keep_value(Hold *hold, const Value *value) {
    Value kept = *value;
    if (value->scalar)
        kept.scalar = keep_expr(hold, value->scalar, "", NULL);
    if (value->target)
        kept.target = keep_place(hold, value->target, NULL);
    kept.parts = (ValueList){0};
    for (int i = 0; i < value->parts.count; i++)
        APPEND(hold->lifter->arena, kept.parts, keep_value(hold, value->parts.items[i]));
    return new_value(hold->lifter, kept);
}

const Place *hold_place(Lifter *lifter, const Place *place, VarList written) {
    return keep_place(&(Hold){lifter, "held", .written = written}, place, NULL);
}

const Value *hold_value(Lifter *lifter, const Value *value, VarList written) {
    return keep_value(&(Hold){lifter, "held", .written = written}, value);
}

const Value *value_across(Lifter *lifter, const Value *value, Block later) {
    if (!later.count)
        return value;
    VarList written = {0};
    collect_written(lifter->arena, later, &written);
    const Value *const held = hold_value(lifter, value, written);
    resume_block(lifter, later);
    return held;
}

const Place *place_across(Lifter *lifter, const Place *place, Block later) {
    return value_across(lifter, pointer_value(lifter, place), later)->target;
}

const Place *freeze_place(Lifter *lifter, const Place *place, const char *name) {
    return keep_place(&(Hold){lifter, name, .is_forever = true}, place, NULL);
}

const Value *freeze_value(Lifter *lifter, const Value *value, const char *name) {
    return keep_value(&(Hold){lifter, name, .is_forever = true}, value);
}

static int count_uses(const Expr *expr, const Var *var) {
    int count = expr->var == var;
    for (int i = 0; i < expr->count; i++)
        count += count_uses(expr->operands[i], var);
    return count;
}

const Expr *absorb_block(Arena *arena, Block block, const Expr *expr) {
    for (int i = block.count - 1; i >= 0; i--) {
        const Stmt *const stmt = block.items[i];
        if (stmt->kind != STMT_DECLARE || !stmt->value || stmt->value->effect != EFFECT_PURE ||
            (stmt->value->count && count_uses(expr, stmt->var) > 1))
            return NULL;
        expr = replace_in_expr(arena, expr, use(arena, stmt->var), stmt->value);
    }
    return expr;
}
