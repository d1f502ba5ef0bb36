// Moves what only says *which* points exist out of the body and into the axes.
//
//     if (i > 0 && i < n) body                         =>   i from 1 to min(extent, n)
//     for (k = i; k < n; k += extent of i) body        =>   k from 0 to n, if its trips are independent
//     row = i / w, column = i % w                      =>   two axes, if the rows are whole
#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

// The body's last statement, if only declarations without effects precede it.
static const Stmt *enclosing_stmt(Block body) {
    for (int i = 0; i + 1 < body.count; i++) {
        const Stmt *stmt = body.items[i];
        if (stmt->kind != STMT_DECLARE || (stmt->value && stmt->value->effect != EFFECT_PURE))
            return NULL;
    }
    return body.count ? body.items[body.count - 1] : NULL;
}

static void replace_last(Arena *arena, Nest *nest, Block replacement) {
    nest->body = block_slice(arena, nest->body, 0, nest->body.count - 1);
    append_block(arena, &nest->body, replacement);
}

static bool absorb_comparison(Arena *arena, Nest *nest, const Expr *comparison) {
    FOR_EACH (axis, nest->axes) {
        const Bound bound = bound_on(arena, axis->var, comparison);
        if (!bound.limit || !is_host_value(bound.limit))
            continue;
        if (bound.is_lower)
            axis->begin = arithmetic(arena, OP_MAX, axis->begin, bound.limit);
        else
            axis->end = arithmetic(arena, OP_MIN, axis->end, bound.limit);
        return true;
    }
    return false;
}

static bool absorb_guard(Arena *arena, Nest *nest, const Stmt *guard) {
    if (guard->kind != STMT_IF || guard->otherwise.count)
        return false;
    const ExprList tests = conjuncts(arena, guard->value);
    const Expr *remaining = bool_const(arena, true);
    FOR_EACH (test, tests)
        if (!absorb_comparison(arena, nest, *test))
            remaining = both(arena, remaining, *test);
    const bool is_gone = is_int(remaining, 1);
    replace_last(arena, nest,
                 is_gone ? guard->body : block_of(arena, if_then(arena, guard->at, remaining, guard->body)));
    return is_gone;
}

static const Expr *defined_value(const Expr *expr) {
    return expr->op == OP_VAR && expr->var->definition ? expr->var->definition : expr;
}

// What precedes the loop will run for each of its trips, so it must come out the same each time.
static bool is_repeatable(Arena *arena, Block prelude, const Stmt *loop, const Var *axis) {
    VarList written = {0};
    collect_written(arena, loop->body, &written);
    FOR_EACH (var, written)
        if (block_mentions(prelude, *var))
            return false;
    return !block_mentions(prelude, axis);
}

static bool absorb_stride_loop(Arena *arena, Nest *nest, const Stmt *loop) {
    if (loop->kind != STMT_FOR || loop->var->type != &type_int || !is_host_value(loop->end) ||
        block_jumps_out(loop->body))
        return false;
    FOR_EACH (axis, nest->axes) {
        Poly stride, first;
        if (axis->end != axis->extent || !is_int(axis->begin, 0) ||
            !poly_equal(poly_of(arena, defined_value(loop->step)), poly_of(arena, axis->extent)) ||
            !poly_split(arena, poly_of(arena, loop->begin), axis->var, &stride, &first) ||
            !poly_equal(stride, poly_constant(arena, 1)) || !poly_is_constant(first) ||
            poly_constant_term(first) < 0 || block_mentions(loop->body, axis->var) ||
            !is_repeatable(arena, block_slice(arena, nest->body, 0, nest->body.count - 1), loop, axis->var) ||
            !iterations_are_independent(arena, loop, &nest->needs))
            continue;
        nest->strides_over_grid = true;
        axis->var = loop->var;
        axis->begin = int_const(arena, poly_constant_term(first));
        axis->end = loop->end;
        replace_last(arena, nest, loop->body);
        return true;
    }
    return false;
}

static const Expr *named_bound(Arena *arena, const Var *axis, const char *which, const Expr *value) {
    return host_param(arena, arena_format(arena, "%s_%s", axis->name, which), value);
}

void find_domain(Arena *arena, Nest *nest) {
    for (const Stmt *stmt = enclosing_stmt(nest->body); stmt; stmt = enclosing_stmt(nest->body))
        if (!absorb_guard(arena, nest, stmt) && !absorb_stride_loop(arena, nest, stmt))
            break;
    FOR_EACH (axis, nest->axes) {
        axis->begin = named_bound(arena, axis->var, "begin", axis->begin);
        axis->end = named_bound(arena, axis->var, "end", axis->end);
    }
}

typedef struct {
    Arena *arena;
    Poly axis;
    const Expr *width;
    const Expr *row, *column;
} Split;

static bool divides_axis(const Expr *expr, void *context) {
    const Split *split = context;
    if ((expr->op != OP_DIV && expr->op != OP_REM) || !is_integer(expr->type))
        return false;
    const Expr *width = narrowed(split->arena, expr->operands[1]);
    return width && is_host_value(width) &&
           poly_equal(poly_of(split->arena, expr->operands[0]), split->axis) &&
           (!split->width || same_expr(width, split->width));
}

static const Expr *replace_division(Arena *arena, const Expr *expr, void *context) {
    const Split *split = context;
    return divides_axis(expr, context)
               ? cast(arena, expr->type, expr->op == OP_DIV ? split->row : split->column)
               : expr;
}

static void split_axis(Arena *arena, Nest *nest, int index) {
    const Axis flat = nest->axes.items[index];
    Split split = {.arena = arena, .axis = poly_of(arena, use(arena, flat.var))};
    const Expr *division = find_in_block(nest->body, divides_axis, &split);
    if (!division || !is_int(flat.begin, 0))
        return;
    split.width = narrowed(arena, division->operands[1]);
    split.row = use(arena, new_index(arena, "row", 0));
    split.column = use(arena, new_index(arena, "column", 0));
    nest->body = rewrite_exprs(arena, nest->body, replace_division, &split);
    nest->body = replace_in_block(arena, nest->body, use(arena, flat.var),
                                  plus(arena, times(arena, split.row, split.width), split.column));
    add_need(arena, &nest->needs, (Need){.kind = NEED_AT_LEAST, .value = split.width, .number = 1});
    add_need(arena, &nest->needs, (Need){.kind = NEED_DIVISIBLE, .value = flat.end, .other = split.width});

    const Axis columns = {split.column->var, flat.begin,
                          named_bound(arena, split.column->var, "end", split.width), NULL, NULL};
    const Axis rows = {
        split.row->var, flat.begin,
        named_bound(arena, split.row->var, "end", arithmetic(arena, OP_DIV, flat.end, split.width)), NULL,
        NULL};
    AxisList axes = {0};
    for (int i = 0; i < nest->axes.count; i++)
        APPEND(arena, axes, i == index ? columns : nest->axes.items[i]);
    APPEND(arena, axes, rows);
    nest->axes = axes;
}

const Nest *split_flat_axes(Arena *arena, const Nest *nest) {
    enum { MAX_AXES = 6 };
    Nest *split = NEW(arena, Nest);
    *split = *nest;
    for (int i = 0; !nest->is_cooperative && i < split->axes.count && split->axes.count < MAX_AXES; i++)
        split_axis(arena, split, i);
    return split->axes.count > nest->axes.count ? split : NULL;
}
