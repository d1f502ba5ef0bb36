// Finds a kernel's axes. Each built-in index starts as an axis of its own; two merge into one when the
// body only ever uses them as `outer * (extent of inner) + inner`.
//
//     a[blockIdx.x * blockDim.x + threadIdx.x]   =>   a[i], for i below gridDim.x * blockDim.x
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

typedef struct {
    const Expr *values[OP_GRID_DIM - OP_THREAD_IDX + 1][3];
} Builtins;

static bool is_builtin(const Expr *expr) {
    return expr->op >= OP_THREAD_IDX && expr->op <= OP_GRID_DIM;
}

static const Expr *value_of(const Builtins *builtins, const Expr *builtin) {
    return builtins->values[builtin->op - OP_THREAD_IDX][builtin->integer];
}

// A built-in fits an int, so a cast of it need not go by way of unsigned.
static const Expr *replace_cast_builtin(Arena *arena, const Expr *expr, void *builtins) {
    const bool matches = expr->op == OP_CAST && is_builtin(expr->operands[0]);
    return matches ? cast(arena, expr->type, value_of(builtins, expr->operands[0])) : expr;
}

static const Expr *replace_builtin(Arena *arena, const Expr *expr, void *builtins) {
    return is_builtin(expr) ? cast(arena, expr->type, value_of(builtins, expr)) : expr;
}

static const Expr *add_axis(Arena *arena, Nest *nest, Op op, int dimension, const Expr *extent) {
    const Var *var =
        new_index(arena, arena_format(arena, "%c%c", op == OP_THREAD_IDX ? 't' : 'b', "xyz"[dimension]), 0);
    const Expr *original = cast(arena, &type_int, builtin(arena, op, dimension));
    APPEND(arena, nest->axes, (Axis){var, int_const(arena, 0), extent, extent, original});
    return use(arena, var);
}

static void replace_builtins(Arena *arena, Nest *nest) {
    Builtins builtins = {0};
    for (int d = 0; d < 3; d++) {
        const Expr *threads =
            nest->is_cooperative ? int_const(arena, nest->hints.block[d]) : use(arena, nest->block[d]);
        const Expr *blocks = use(arena, nest->grid[d]);
        builtins.values[0][d] =
            is_int(threads, 1) ? int_const(arena, 0) : add_axis(arena, nest, OP_THREAD_IDX, d, threads);
        builtins.values[OP_BLOCK_DIM - OP_THREAD_IDX][d] = threads;
        builtins.values[OP_GRID_DIM - OP_THREAD_IDX][d] = blocks;
    }
    for (int d = 0; d < 3; d++) {
        if (nest->is_cooperative)
            nest->block_index[d] = new_index(arena, arena_format(arena, "b%c", "xyz"[d]), 0);
        builtins.values[OP_BLOCK_IDX - OP_THREAD_IDX][d] =
            nest->is_cooperative ? use(arena, nest->block_index[d])
                                 : add_axis(arena, nest, OP_BLOCK_IDX, d, use(arena, nest->grid[d]));
    }
    nest->body = rewrite_exprs(arena, nest->body, replace_cast_builtin, &builtins);
    nest->body = rewrite_exprs(arena, nest->body, replace_builtin, &builtins);
}

typedef struct {
    const Var *inner, *outer;
    Poly inner_value; // the inner axis in terms of the merged and the outer one
} Merge;

static const Expr *merge_in_expr(Arena *arena, const Expr *expr, void *context) {
    const Merge *merge = context;
    Poly stride, rest, product;
    if ((expr->op != OP_ADD && expr->op != OP_SUB) || !is_integer(expr->type) ||
        !expr_mentions(expr, merge->outer) ||
        !poly_split(arena, poly_modulo(arena, expr), merge->inner, &stride, &rest) || !stride.count ||
        !poly_multiply(arena, stride, merge->inner_value, &product))
        return expr;
    const Poly merged = poly_add(arena, product, rest);
    return poly_mentions(merged, merge->outer) ? expr : poly_expr(arena, merged, expr->type);
}

// Merges two axes if the body, which may assume the inner extent to be `width`, needs only the result.
static bool try_merge(Arena *arena, Nest *nest, int inner, int outer, const Expr *width) {
    const Axis *in = &nest->axes.items[inner], *out = &nest->axes.items[outer];
    const Var *merged = new_index(arena, "i", 0);
    const Merge merge = {
        in->var, out->var,
        poly_of(arena, minus(arena, use(arena, merged), times(arena, use(arena, out->var), width)))};
    const Block body = rewrite_exprs(arena, nest->body, merge_in_expr, (void *)&merge);
    const Block live = remove_dead_code(arena, body);
    if (!block_mentions(live, merged) || block_mentions(live, in->var) || block_mentions(live, out->var))
        return false;

    const Expr *extent = times(arena, out->extent, width);
    const Axis axis = {merged, in->begin, extent, extent,
                       plus(arena, times(arena, out->original, width), in->original)};
    AxisList axes = {0};
    for (int i = 0; i < nest->axes.count; i++)
        if (i != outer)
            APPEND(arena, axes, i == inner ? axis : nest->axes.items[i]);
    nest->axes = axes;
    nest->body = body;
    return true;
}

// Code often writes the block's size as a constant, which the guard then has to check.
static bool try_merge_as_sized(Arena *arena, Nest *nest, int inner, int outer) {
    const Expr *extent = nest->axes.items[inner].extent;
    for (int d = 0; d < 3; d++) {
        const int64_t hinted = nest->hints.block[d];
        for (int64_t size = hinted ? hinted : 8;
             extent->var == nest->block[d] && size <= (hinted ? hinted : 1024); size *= 2)
            if (try_merge(arena, nest, inner, outer, int_const(arena, size))) {
                add_need(arena, &nest->needs, (Need){.kind = NEED_SHAPE, .value = extent, .number = size});
                return true;
            }
    }
    return false;
}

static bool merge_any(Arena *arena, Nest *nest) {
    for (int inner = 0; inner < nest->axes.count; inner++)
        for (int outer = 0; outer < nest->axes.count; outer++)
            if (inner != outer && block_mentions(nest->body, nest->axes.items[inner].var) &&
                block_mentions(nest->body, nest->axes.items[outer].var) &&
                (try_merge(arena, nest, inner, outer, nest->axes.items[inner].extent) ||
                 try_merge_as_sized(arena, nest, inner, outer)))
                return true;
    return false;
}

typedef struct {
    Arena *arena;
    const Var *axis;
} Naming;

static bool names_axis(const Stmt *stmt, void *context) {
    const Naming *naming = context;
    return stmt->kind == STMT_DECLARE && stmt->value && is_integer(stmt->var->type) &&
           poly_equal(poly_modulo(naming->arena, stmt->value),
                      poly_of(naming->arena, use(naming->arena, naming->axis)));
}

// An axis takes the name of the first variable that the user gave its value.
static void name_axis(Arena *arena, Nest *nest, Axis *axis) {
    const Stmt *declaration = find_stmt(nest->body, names_axis, &(Naming){arena, axis->var});
    if (!declaration)
        return;
    const Var *named = new_index(arena, declaration->var->name, 0);
    nest->body = rename_var(arena, nest->body, axis->var, named);
    axis->var = named;
}

void find_axes(Arena *arena, Nest *nest) {
    replace_builtins(arena, nest);
    while (!nest->is_cooperative && merge_any(arena, nest)) {
    }
    FOR_EACH (axis, nest->axes) {
        name_axis(arena, nest, axis);
        if (axis->extent->op == OP_MUL)
            add_need(arena, &nest->needs, (Need){.kind = NEED_FITS, .value = axis->extent, .number = 4});
    }
    nest->body = remove_dead_code(arena, nest->body);
}
