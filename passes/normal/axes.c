// Finds a kernel's axes. Each built-in index starts as an axis of its own; two merge into one when the
// body only ever uses them as `outer * (extent of inner) + inner`.
//
//     a[blockIdx.x * blockDim.x + threadIdx.x]   =>   a[i], for i below gridDim.x * blockDim.x
//
// A flat block that the body takes apart, by `threadIdx.x / 32` and `% 32`, counts as one of two dimensions.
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
             extent->var == nest->block[d] && size <= (hinted ? hinted : MAX_THREADS); size *= 2)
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

static void merge_all(Arena *arena, Nest *nest) {
    while (merge_any(arena, nest)) {
    }
}

// A flat block as rows of threads.
typedef struct {
    const Var *flat;
    int64_t width; // 0 while it is not known
    const Var *row, *column;
} Fold;

static bool is_flat_index(const Fold *fold, const Expr *expr) {
    if (expr->op == OP_CAST)
        return is_integer(expr->type) && expr->type->size >= 4 && is_flat_index(fold, expr->operands[0]);
    return expr->op == OP_VAR && expr->var == fold->flat;
}

// The width of the rows of which the expression picks one, or a place in one; else 0.
static int64_t width_in(const Fold *fold, const Expr *expr) {
    if (expr->count != 2 || expr->operands[1]->op != OP_INT || !is_flat_index(fold, expr->operands[0]))
        return 0;
    const int64_t number = expr->operands[1]->integer;
    if (number < 1 || number >= MAX_THREADS)
        return 0;
    switch (expr->op) {
    case OP_DIV:
    case OP_REM: return number;
    case OP_SHR: return number < 10 ? INT64_C(1) << number : 0;
    case OP_BIT_AND: return number & (number + 1) ? 0 : number + 1;
    default: return 0;
    }
}

static bool shows_width(const Expr *expr, void *fold) {
    return width_in(fold, expr) > 1;
}

static const Expr *fold_in_expr(Arena *arena, const Expr *expr, void *context) {
    const Fold *fold = context;
    if (width_in(fold, expr) != fold->width)
        return expr;
    return cast(arena, expr->type,
                use(arena, expr->op == OP_DIV || expr->op == OP_SHR ? fold->row : fold->column));
}

// Folds the first axis, in a block of `threads`, if its rows and columns then both merge with other axes.
static bool try_fold(Arena *arena, Nest *nest, const Fold *fold, int64_t threads) {
    const Axis flat = nest->axes.items[0];
    const Expr *width = int_const(arena, fold->width), *height = int_const(arena, threads / fold->width);
    Nest folded = *nest;
    folded.body = rewrite_exprs(arena, nest->body, fold_in_expr, (void *)fold);
    const Block live = remove_dead_code(arena, folded.body);
    if (threads % fold->width || block_mentions(live, fold->flat) || !block_mentions(live, fold->row) ||
        !block_mentions(live, fold->column))
        return false;
    folded.axes = (AxisList){0};
    APPEND(arena, folded.axes,
           (Axis){fold->column, flat.begin, width, width, arithmetic(arena, OP_REM, flat.original, width)});
    APPEND(arena, folded.axes,
           (Axis){fold->row, flat.begin, height, height, arithmetic(arena, OP_DIV, flat.original, width)});
    for (int i = 1; i < nest->axes.count; i++)
        APPEND(arena, folded.axes, nest->axes.items[i]);
    add_need(arena, &folded.needs, (Need){.kind = NEED_SHAPE, .value = flat.extent, .number = threads});
    merge_all(arena, &folded);
    FOR_EACH (axis, folded.axes)
        if (axis->var == fold->row || axis->var == fold->column)
            return false;
    *nest = folded;
    return true;
}

static void fold_flat_block(Arena *arena, Nest *nest) {
    Fold fold = {nest->axes.items[0].var, 0, new_index(arena, "row", 0), new_index(arena, "column", 0)};
    const Expr *part = find_in_block(nest->body, shows_width, &fold);
    fold.width = part ? width_in(&fold, part) : 0;
    if (!fold.width || nest->axes.items[0].extent->var != nest->block[0])
        return;
    const int64_t hinted = nest->hints.block[0];
    for (int64_t threads = hinted ? hinted : 2 * fold.width; threads <= (hinted ? hinted : MAX_THREADS);
         threads *= 2)
        if (try_fold(arena, nest, &fold, threads))
            return;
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
    if (!nest->is_cooperative) {
        merge_all(arena, nest);
        fold_flat_block(arena, nest);
    }
    FOR_EACH (axis, nest->axes) {
        name_axis(arena, nest, axis);
        if (axis->extent->op == OP_MUL)
            add_need(arena, &nest->needs, (Need){.kind = NEED_FITS, .value = axis->extent, .number = 4});
    }
    nest->body = remove_dead_code(arena, nest->body);
}
