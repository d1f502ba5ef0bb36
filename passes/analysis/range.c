#include "passes/analysis/range.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"

#include <math.h>
#include <string.h>

static bool is_span_arithmetic(const Expr *expr) {
    if (!is_integer(expr->type) || !expr->type->is_signed)
        return false;
    switch (expr->op) {
    case OP_NEG:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_REM:
    case OP_SHR:
    case OP_MIN:
    case OP_MAX: return true;
    case OP_CAST: {
        const Type *from = expr->operands[0]->type;
        return is_integer(from) &&
               (from->size < expr->type->size || (from->is_signed && from->size == expr->type->size));
    }
    default: return false;
    }
}

static bool is_host_leaf(const Expr *expr) {
    if (expr->op == OP_INT)
        return expr->type->is_signed || expr->integer >= 0;
    return expr->op == OP_VAR && expr->var->storage == STORAGE_PARAM && is_integer(expr->type);
}

static bool is_beyond_host(const Expr *expr, void *context) {
    (void)context;
    return !is_host_leaf(expr) && !is_span_arithmetic(expr);
}

bool is_host_value(const Expr *expr) {
    return !find_in_expr(expr, is_beyond_host, NULL);
}

bool is_host_poly(Poly poly) {
    FOR_EACH (term, poly)
        for (int i = 0; i < term->degree; i++)
            if (!is_host_value(term->atoms[i]))
                return false;
    return true;
}

const Expr *host_param(Arena *arena, const char *name, const Expr *value) {
    if (value->op == OP_INT ? value->integer == (int32_t)value->integer
                            : value->op == OP_VAR && value->type == &type_int)
        return cast(arena, &type_int, value);
    Var *param = new_var(arena, name, &type_int, STORAGE_PARAM);
    param->definition = value;
    return use(arena, param);
}

const Expr *span_between(Arena *arena, const Expr *least, const Expr *most) {
    return call(arena, &type_llong, "cuhone::Span", EFFECT_PURE,
                (ExprList){(const Expr *[]){least, most}, 2});
}

static const Var *span_for(Ranges ranges, const Var *var) {
    for (int i = ranges.count - 1; i >= 0; i--)
        if (ranges.items[i].var == var)
            return ranges.items[i].span;
    return NULL;
}

static void add_span(Arena *arena, Ranges *ranges, const Var *var, const Expr *values) {
    Var *span = new_var(arena, var->name, &type_llong, STORAGE_LOCAL);
    span->definition = values;
    APPEND(arena, *ranges, (Range){var, span});
}

void add_range(Arena *arena, Ranges *ranges, const Var *var, const Expr *begin, const Expr *end) {
    const Expr *least = enclosure(arena, *ranges, begin), *limit = enclosure(arena, *ranges, end);
    if (least && limit)
        add_span(arena, ranges, var, span_between(arena, least, shifted(arena, limit, -1)));
}

Bound bound_on(Arena *arena, const Var *var, const Expr *comparison) {
    const Op op = comparison->op;
    if (op < OP_LT || op > OP_GE || !is_integer(comparison->operands[0]->type) ||
        !comparison->operands[0]->type->is_signed)
        return (Bound){0};
    // First as `stride * var + rest >= 0`.
    const int greater = op == OP_LT || op == OP_LE;
    Poly slack = poly_subtract(arena, poly_of(arena, comparison->operands[greater]),
                               poly_of(arena, comparison->operands[!greater]));
    slack = poly_shift(arena, slack, op == OP_LT || op == OP_GT ? -1 : 0);
    Poly stride, rest;
    if (!poly_split(arena, slack, var, &stride, &rest) || !stride.count || !poly_is_constant(stride))
        return (Bound){0};
    const int64_t factor = poly_constant_term(stride);
    if (factor == 1)
        return (Bound){poly_expr(arena, poly_scale(arena, rest, -1), &type_llong), true};
    if (factor > 0)
        return (Bound){0};
    // Division truncates: where this limit is not exact, it is too high and at most 0.
    return (Bound){quotient(arena, poly_expr(arena, poly_shift(arena, rest, -factor), &type_llong), -factor),
                   false};
}

static void narrow(Arena *arena, Ranges *ranges, const Var *var, const Expr *comparison) {
    const Bound bound = bound_on(arena, var, comparison);
    const Expr *limit = bound.limit ? enclosure(arena, *ranges, bound.limit) : NULL;
    if (!limit)
        return;
    const Expr *operands[] = {use(arena, span_for(*ranges, var)), limit};
    add_span(arena, ranges, var,
             call(arena, &type_llong, bound.is_lower ? "cuhone::from" : "cuhone::below", EFFECT_PURE,
                  (ExprList){operands, 2}));
}

Ranges ranges_assuming(Arena *arena, Ranges ranges, const Expr *condition) {
    const ExprList comparisons = conjuncts(arena, condition);
    FOR_EACH (comparison, comparisons) {
        VarList vars = {0};
        collect_expr_vars(arena, *comparison, &vars);
        FOR_EACH (var, vars)
            if (span_for(ranges, *var))
                narrow(arena, &ranges, *var, *comparison);
    }
    return ranges;
}

Ranges ranges_inside(Arena *arena, Ranges ranges, const Stmt *stmt) {
    if (stmt->kind == STMT_IF)
        return ranges_assuming(arena, ranges, stmt->value);
    if (stmt->kind == STMT_FOR)
        add_range(arena, &ranges, stmt->var, stmt->begin, stmt->end);
    return ranges;
}

static const Expr *values_up_to(Arena *arena, int64_t most) {
    return span_between(arena, int_const(arena, 0), int_of(arena, &type_llong, most));
}

// What holds whatever the operands are.
static const Expr *enclosure_by_form(Arena *arena, const Expr *expr) {
    const Expr *right = expr->count == 2 ? expr->operands[1] : NULL;
    const bool by_positive = right && right->op == OP_INT && right->integer > 0;
    if (expr->op == OP_BIT_AND && by_positive)
        return values_up_to(arena, right->integer);
    if (expr->op == OP_REM && by_positive && !expr->type->is_signed)
        return values_up_to(arena, right->integer - 1);
    if (expr->type == &type_bool)
        return values_up_to(arena, 1);
    if (is_integer(expr->type) && !expr->type->is_signed && expr->type->size < 4)
        return values_up_to(arena, wrap_to(expr->type, -1));
    return NULL;
}

static const Expr *enclosure_of_select(Arena *arena, Ranges ranges, const Expr *select) {
    const Expr *condition = select->operands[0];
    const Expr *arms[] = {
        enclosure(arena, ranges_assuming(arena, ranges, condition), select->operands[1]),
        enclosure(arena, ranges_assuming(arena, ranges, unary(arena, OP_NOT, condition)),
                  select->operands[2]),
    };
    return arms[0] && arms[1] ? call(arena, &type_llong, "cuhone::hull", EFFECT_PURE, (ExprList){arms, 2})
                              : NULL;
}

const Expr *enclosure(Arena *arena, Ranges ranges, const Expr *expr) {
    if (is_host_leaf(expr))
        return expr;
    if (expr->op == OP_VAR && span_for(ranges, expr->var))
        return use(arena, span_for(ranges, expr->var));
    if (expr->op == OP_SELECT && is_integer(expr->type))
        return enclosure_of_select(arena, ranges, expr);
    if (!is_span_arithmetic(expr))
        return enclosure_by_form(arena, expr);
    const Expr *left = enclosure(arena, ranges, expr->operands[0]);
    if (!left || expr->op == OP_CAST)
        return left;
    if (expr->op == OP_NEG)
        return minus(arena, int_const(arena, 0), left);
    const Expr *right = enclosure(arena, ranges, expr->operands[1]);
    return right ? binary(arena, expr->op, cast(arena, &type_llong, left), cast(arena, &type_llong, right))
                 : NULL;
}

static Interval corners(double a, double b, double c, double d) {
    return (Interval){fmin(fmin(a, b), fmin(c, d)), fmax(fmax(a, b), fmax(c, d))};
}

static Interval typical_call(const char *callee, Interval a, Interval b) {
    if (!strcmp(callee, "cuhone::Span"))
        return (Interval){a.least, b.most};
    if (!strcmp(callee, "cuhone::from"))
        return (Interval){fmax(a.least, b.least), a.most};
    if (!strcmp(callee, "cuhone::below"))
        return (Interval){a.least, fmin(a.most, b.most - 1)};
    return corners(a.least, a.most, b.least, b.most);
}

Interval typical_interval(const Expr *enclosed) {
    enum { TYPICAL_ARGUMENT = 32 };
    if (enclosed->op == OP_INT)
        return (Interval){(double)enclosed->integer, (double)enclosed->integer};
    if (enclosed->op == OP_VAR)
        return enclosed->var->definition ? typical_interval(enclosed->var->definition)
                                         : (Interval){TYPICAL_ARGUMENT, TYPICAL_ARGUMENT};
    const Interval a = typical_interval(enclosed->operands[0]);
    const Interval b = enclosed->count > 1 ? typical_interval(enclosed->operands[1]) : a;
    switch (enclosed->op) {
    case OP_CALL: return typical_call(enclosed->callee, a, b);
    case OP_NEG: return (Interval){-a.most, -a.least};
    case OP_ADD: return (Interval){a.least + b.least, a.most + b.most};
    case OP_SUB: return (Interval){a.least - b.most, a.most - b.least};
    case OP_MUL: return corners(a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most);
    case OP_DIV: return (Interval){trunc(a.least / fmax(b.most, 1)), trunc(a.most / fmax(b.least, 1))};
    case OP_REM: return (Interval){fmin(a.least, 0), b.most - 1};
    case OP_SHR: return (Interval){fmin(a.least, 0), a.most};
    case OP_MIN: return (Interval){fmin(a.least, b.least), fmin(a.most, b.most)};
    case OP_MAX: return (Interval){fmax(a.least, b.least), fmax(a.most, b.most)};
    default: return a;
    }
}

Block replace_outermost(Arena *arena, Block block, Ranges ranges, RangedRule *rule, void *context) {
    Block out = {0};
    FOR_EACH (item, block) {
        const Stmt *stmt = *item;
        if (rule(stmt, ranges, &out, context))
            continue;
        Stmt *copy = new_stmt(arena, *stmt);
        copy->body = replace_outermost(arena, stmt->body, ranges_inside(arena, ranges, stmt), rule, context);
        copy->otherwise = replace_outermost(arena, stmt->otherwise, ranges, rule, context);
        APPEND(arena, out, copy);
    }
    return out;
}
