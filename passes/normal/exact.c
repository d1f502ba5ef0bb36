// Unsigned arithmetic and narrowing casts wrap, so polynomials cannot see through them. Where the launcher
// can check that nothing wraps, they become signed arithmetic.
//
//     unsigned i; a[i * n - 1]   =>   int i; a[i * n - 1], if 0 <= i * n - 1 <= INT_MAX for every i
//
// Code that wraps on purpose, such as a hash, would fail that check at every launch, and stays as it is.
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

static const Type *signed_like(const Type *type) {
    return type->size == 8 ? &type_llong : &type_int;
}

static const Expr *alias_of(const Exactness *exactness, const Var *param) {
    Arena *arena = exactness->arena;
    VarList *aliases = exactness->aliases;
    for (int i = 0; i < aliases->count; i += 2)
        if (aliases->items[i] == param)
            return use(arena, aliases->items[i + 1]);
    const Expr *alias = host_param(arena, param->name, use(arena, param));
    APPEND(arena, *aliases, param);
    APPEND(arena, *aliases, alias->var);
    return alias;
}

const Expr *narrowed(Arena *arena, const Expr *expr) {
    const Poly poly = poly_of(arena, expr);
    FOR_EACH (term, poly) {
        if (term->coefficient != (int32_t)term->coefficient)
            return NULL;
        for (int i = 0; i < term->degree; i++)
            if (term->atoms[i]->type != &type_int)
                return NULL;
    }
    return expr->type == &type_int ? expr : poly_expr(arena, poly, &type_int);
}

static bool is_widened_int(const Expr *expr) {
    return expr->op == OP_CAST
               ? expr->operands[0]->type == &type_int
               : expr->op == OP_INT && expr->integer == (int32_t)expr->integer && expr->integer != -1;
}

// An operation that needs its operands' true values. On two ints it is done in int, which is cheaper.
static const Expr *on_exact_operands(const Exactness *exactness, const Expr *expr) {
    Arena *arena = exactness->arena;
    const Expr *left = exact_value(exactness, expr->operands[0]),
               *right = exact_value(exactness, expr->operands[1]);
    if (!left || !right)
        return NULL;
    const Type *type = signed_like(expr->type);
    const bool is_narrow = expr->op != OP_SHR && is_widened_int(left) && is_widened_int(right);
    const Type *working = is_narrow ? &type_int : type;
    return cast(arena, type,
                binary(arena, expr->op, cast(arena, working, left), cast(arena, working, right)));
}

static const Expr *congruent_cast(const Exactness *exactness, const Expr *expr) {
    Arena *arena = exactness->arena;
    const Expr *operand = expr->operands[0];
    if (!is_integer(operand->type))
        return expr->type->is_signed ? expr : NULL;
    const Expr *value = operand->type->size < expr->type->size ? exact_value(exactness, operand)
                                                               : congruent_value(exactness, operand);
    if (value && operand->type->size > expr->type->size)
        return narrowed(arena, value);
    if (!value && operand->type->size < expr->type->size)
        value = operand;
    return value ? cast(arena, signed_like(expr->type), value) : NULL;
}

static const Expr *congruent_ring_operation(const Exactness *exactness, const Expr *expr) {
    Arena *arena = exactness->arena;
    const Expr *left = congruent_value(exactness, expr->operands[0]);
    if (!left || expr->op == OP_NEG)
        return left ? unary(arena, OP_NEG, left) : NULL;
    const Expr *right = congruent_value(exactness, expr->operands[1]);
    if (expr->op != OP_SHL)
        return right ? arithmetic(arena, expr->op, left, right) : NULL;
    const bool is_small = right && right->op == OP_INT && right->integer >= 0 && right->integer < 31;
    return is_small ? scaled(arena, left, (int64_t)1 << right->integer) : NULL;
}

const Expr *congruent_value(const Exactness *exactness, const Expr *expr) {
    Arena *arena = exactness->arena;
    const Type *type = signed_like(expr->type);
    if (expr->type->size < 4)
        return cast(arena, type, expr);
    switch (expr->op) {
    case OP_INT: return int_of(arena, type, expr->integer);
    case OP_CAST: return congruent_cast(exactness, expr);
    case OP_NEG:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
        return expr->type->is_signed ? exact_value(exactness, expr)
                                     : congruent_ring_operation(exactness, expr);
    case OP_SHL: return congruent_ring_operation(exactness, expr);
    case OP_DIV:
    case OP_REM:
    case OP_SHR:
    case OP_BIT_AND:
    case OP_MIN:
    case OP_MAX: return on_exact_operands(exactness, expr);
    default:
        if (expr->type->is_signed)
            return cast(arena, type, expr);
        return expr->op == OP_VAR && expr->var->storage == STORAGE_PARAM
                   ? cast(arena, type, alias_of(exactness, expr->var))
                   : NULL;
    }
}

// Adds the needs under which `value`, which is congruent to an expression of `type`, equals it.
static bool assume_no_wrap(const Exactness *exactness, const Expr *value, const Type *type) {
    Arena *arena = exactness->arena;
    const Expr *enclosed = enclosure(arena, exactness->ranges, value);
    if (!enclosed)
        return false;
    const Interval typical = typical_interval(enclosed);
    const double limit = type->size == 8 ? 0x1p62 : INT32_MAX;
    if (typical.most > limit || typical.least < (type->is_signed ? -limit : 0))
        return false;
    const bool is_alias =
        enclosed->op == OP_VAR && enclosed->var->definition && enclosed->var->definition->op == OP_VAR;
    if (!type->is_signed && !is_alias)
        add_need(arena, exactness->needs, (Need){.kind = NEED_AT_LEAST, .value = enclosed, .number = 0});
    if (enclosed->op != OP_VAR || enclosed->var->storage != STORAGE_PARAM ||
        enclosed->type->size > type->size)
        add_need(arena, exactness->needs, (Need){.kind = NEED_FITS, .value = enclosed, .number = type->size});
    return true;
}

static bool can_wrap(const Expr *expr) {
    if (expr->op != OP_CAST)
        return !expr->type->is_signed || expr->op == OP_SHL;
    const Type *from = expr->operands[0]->type;
    if (!is_integer(from))
        return !expr->type->is_signed;
    if (from->size == expr->type->size)
        return from->is_signed != expr->type->is_signed || !from->is_signed;
    return from->size > expr->type->size || (from->is_signed && !expr->type->is_signed);
}

const Expr *exact_value(const Exactness *exactness, const Expr *expr) {
    Arena *arena = exactness->arena;
    if (expr->type->size < 4)
        return cast(arena, &type_int, expr);
    const bool is_ring = expr->op == OP_NEG || (expr->op >= OP_ADD && expr->op <= OP_MUL);
    if (is_ring && expr->type->is_signed) {
        const Expr *left = exact_value(exactness, expr->operands[0]);
        return expr->op == OP_NEG
                   ? unary(arena, OP_NEG, left)
                   : arithmetic(arena, expr->op, left, exact_value(exactness, expr->operands[1]));
    }
    Needs needs = *exactness->needs;
    Exactness trial = *exactness;
    trial.needs = &needs;
    const Expr *value = congruent_value(&trial, expr);
    if (!value || (can_wrap(expr) && !assume_no_wrap(&trial, value, expr->type)))
        return expr->type->is_signed ? cast(arena, signed_like(expr->type), expr) : NULL;
    *exactness->needs = needs;
    return value;
}

static bool mentions_range(const Exactness *exactness, const Expr *expr) {
    FOR_EACH (range, exactness->ranges)
        if (expr_mentions(expr, range->var))
            return true;
    return false;
}

static const Expr *make_exact(Arena *arena, const Expr *expr, void *context) {
    const Exactness *exactness = context;
    const bool compares_indices =
        is_comparison(expr->op) && is_integer(expr->operands[0]->type) && mentions_range(exactness, expr);
    if (expr->op != OP_ELEMENT && !compares_indices)
        return expr;
    Needs needs = *exactness->needs;
    Exactness trial = *exactness;
    trial.needs = &needs;
    const Expr *operands[2] = {0};
    for (int i = 0; i < expr->count; i++) {
        operands[i] = exact_value(&trial, expr->operands[i]);
        if (!operands[i] && compares_indices)
            return expr;
        operands[i] = operands[i] ? operands[i] : expr->operands[i];
    }
    *exactness->needs = needs;
    return with_operands(arena, expr, operands);
}

Stmt *make_indices_exact(const Exactness *exactness, const Stmt *stmt) {
    return rewrite_header(exactness->arena, stmt, make_exact, (void *)exactness);
}
