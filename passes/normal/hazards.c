// What makes a kernel depend on more than the work of its points. A kernel is left alone unless:
//   (1) it uses no warp operation, fence or opaque call, whose meaning depends on which threads run together;
//   (2) it does not use the result of an atomic, which is how locks and spin-waits are built;
//   (3) with shared memory or barriers, a launch has a constant block shape, or one can be guessed;
//   (4) it computes no library function or floating-point division of values that only specialising
//       or unrolling would make constant, since nvcc folds those differently from the hardware,
//       and no fast division that they could merge with an earlier root or reciprocal, nor an
//       operation whose flush of subnormal numbers they could remove;
//   (5) its work depends on the thread's index;
//   (6) its threads do not provably race.
#include "passes/normal/hazards.h"

#include "passes/analysis/dependence.h"
#include "passes/analysis/fast_math.h"
#include "passes/analysis/opaque.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

static bool refuse(Arena *arena, RemarkList *remarks, int rule, Location at, const char *message) {
    const Remark remark = {
        .kind = rule == 6 ? REMARK_WARNING : REMARK_MISSED, .pass = "normal", .rule = rule, .at = at};
    add_remark(arena, remarks, remark, "%s", message);
    return false;
}

static bool is_collective(const Stmt *stmt, void *context) {
    (void)context;
    return stmt->value && (stmt->value->effect == EFFECT_WARP || stmt->value->effect == EFFECT_FENCE);
}

// NULL unless the call is opaque.
static const char *opacity_reason(const Expr *call) {
    static const char *const reasons[] = {
        [OPAQUE_VOLATILE] =
            "a volatile access may depend on the timing of other threads; use barriers instead",
        [OPAQUE_TEXTURE] =
            "the launch cannot check which memory a texture or surface reaches; use a pointer instead",
        [OPAQUE_PRINT] = "the output of `printf` depends on the order of the threads; remove it",
        [OPAQUE_ASSERTION] = "an assertion reports which thread failed; compile with -DNDEBUG",
        [OPAQUE_CLOCK] = "the kernel reads a clock or sleeps, so its work depends on its speed",
        [OPAQUE_GROUP] =
            "a cooperative group's operation depends on which threads run together, so their shape must stay",
        [OPAQUE_MATRIX] = "a warp's threads share each matrix fragment, so their shape must stay",
        [OPAQUE_GRAPH] = "the kernel steers the graph that it is part of, and a graph runs the original",
    };
    return call->effect == EFFECT_FENCE ? reasons[call->integer] : NULL;
}

static bool uses_atomic_result(const Stmt *stmt, void *context) {
    (void)context;
    return stmt->kind == STMT_DECLARE && stmt->value && stmt->value->effect == EFFECT_ATOMIC;
}

bool is_free_of_collectives(Arena *arena, Block body, RemarkList *remarks) {
    const Stmt *stmt = find_stmt(body, is_collective, NULL);
    if (stmt && opacity_reason(stmt->value))
        return refuse(arena, remarks, 1, stmt->at, opacity_reason(stmt->value));
    if (stmt)
        return refuse(arena, remarks, 1, stmt->at,
                      arena_format(arena,
                                   "`%s` depends on which threads run together, so their shape must stay",
                                   stmt->value->callee));
    return true;
}

bool is_free_of_identity(Arena *arena, const Nest *nest, RemarkList *remarks) {
    if (!is_free_of_collectives(arena, nest->body, remarks))
        return false;
    const Stmt *stmt = find_stmt(nest->body, uses_atomic_result, NULL);
    if (stmt)
        return refuse(
            arena, remarks, 2, stmt->at,
            arena_format(
                arena,
                "the result of `%s` is used, so threads may wait for each other or depend on their order",
                stmt->value->callee));
    stmt = find_fragile_folding(arena, nest);
    if (stmt)
        return refuse(
            arena, remarks, 4, stmt->at,
            "nvcc may work out this operation at compile time in only one of original and twin, and "
            "round it differently from the GPU; pass its operand as a parameter");
    stmt = find_uncertain_merge(arena, nest->kernel, nest->body);
    if (stmt)
        return refuse(arena, remarks, 4, stmt->at,
                      "nvcc may merge this fast division with an earlier root or reciprocal in only one of "
                      "original and twin; write it as `rsqrtf`, as a product or as `__fdiv_rn`");
    stmt = find_uncertain_negation(arena, nest->kernel, nest->body);
    if (stmt)
        return refuse(
            arena, remarks, 4, stmt->at,
            "nvcc may cancel this negation against an earlier one in only one of original and twin, "
            "and so keep a subnormal number; write it as `__fmul_rn(x, -1)`");
    if (!nest->is_cooperative)
        return true;
    if (!nest->hints.block[0] || !nest->hints.block[1] || !nest->hints.block[2])
        return refuse(arena, remarks, 3, nest->kernel->at,
                      "the kernel's threads cooperate, and no launch has a constant block shape; "
                      "launch it with a constant block size");
    return true;
}

// A load of what another point along the axis stores unconditionally, or NULL.
static const Access *find_racing_load(Arena *arena, AccessList accesses, const Access *store,
                                      const Var *axis) {
    Poly stride, rest;
    if (store->kind != ACCESS_STORE || !is_unconditional(store) ||
        !poly_split(arena, store->bytes, axis, &stride, &rest))
        return NULL;
    FOR_EACH (load, accesses) {
        if (load->kind != ACCESS_LOAD || load->root != store->root || !is_unconditional(load))
            continue;
        const Poly gap = poly_subtract(arena, load->bytes, store->bytes);
        if (poly_equal(gap, stride) || poly_equal(gap, poly_scale(arena, stride, -1)))
            return load;
    }
    return NULL;
}

// The extent that every launch has along an axis, or 0 if it is not known.
static int64_t hinted_extent(Arena *arena, const Nest *nest, const Expr *extent) {
    for (int d = 0; d < 3; d++) {
        extent =
            replace_in_expr(arena, extent, use(arena, nest->grid[d]), int_const(arena, nest->hints.grid[d]));
        extent = replace_in_expr(arena, extent, use(arena, nest->block[d]),
                                 int_const(arena, nest->hints.block[d]));
    }
    return extent->integer;
}

// Whether the store's address can vary with the axis in a way that its polynomial does not show.
static bool has_hidden_stride(Arena *arena, const Nest *nest, const Access *store, const Var *axis) {
    VarList varying = {0};
    APPEND(arena, varying, axis);
    varying = influenced_by(arena, nest->body, varying);
    FOR_EACH (var, varying)
        if (*var != axis && poly_mentions(store->bytes, *var))
            return true;
    return false;
}

static bool check_axis(Arena *arena, const Nest *nest, AccessList accesses, const Axis *axis,
                       RemarkList *remarks) {
    const bool is_used = block_mentions(nest->body, axis->var);
    if (!is_used && (axis->end != axis->extent || !is_int(axis->begin, 0) ||
                     hinted_extent(arena, nest, axis->extent) <= 1))
        return true;
    FOR_EACH (store, accesses) {
        const Access *load = store->root->storage == STORAGE_SHARED
                                 ? NULL
                                 : find_racing_load(arena, accesses, store, axis->var);
        if (load && !has_hidden_stride(arena, nest, store, axis->var))
            return refuse(
                arena, remarks, 6, store->stmt->at,
                is_used ? arena_format(
                              arena, "threads race: one reads `%s` where its neighbour along `%s` writes it",
                              store->root->name, axis->var->name)
                        : arena_format(
                              arena,
                              "threads race: the kernel ignores %s.%c, so several update the same element of "
                              "`%s`; launch with that extent 1",
                              expr_has_op(axis->original, OP_THREAD_IDX) ? "threadIdx" : "blockIdx",
                              "xyz"[axis->original->count == 1 ? axis->original->operands[0]->integer : 0],
                              store->root->name));
    }
    return true;
}

// Whether running a point twice leaves memory as running it once does.
static bool is_idempotent(Arena *arena, AccessList accesses, Block body) {
    VarList written = {0};
    collect_written(arena, body, &written);
    FOR_EACH (access, accesses)
        if (access->kind != ACCESS_STORE && vars_contain(written, access->root))
            return false;
    return true;
}

static bool is_undefined(const Expr *expr, void *context) {
    (void)context;
    const Expr *right = expr->count == 2 ? expr->operands[1] : NULL;
    if (!right || right->op != OP_INT)
        return false;
    if (expr->op == OP_SHL || expr->op == OP_SHR)
        return (uint64_t)right->integer >= (uint64_t)expr->type->size * 8;
    return (expr->op == OP_DIV || expr->op == OP_REM) && !right->integer;
}

// nvcc warns of such an operation, which fails a build that makes errors of warnings.
bool suits_its_shape(Arena *arena, const Nest *nest, RemarkList *remarks) {
    return !nest->is_shape_guessed || !find_in_block(nest->body, is_undefined, NULL) ||
           refuse(arena, remarks, 3, nest->kernel->at,
                  "no launch has a constant block shape, and with the usual one the kernel would divide by "
                  "zero or shift too far; launch it with a constant block size");
}

bool settle_races(Arena *arena, Nest *nest, RemarkList *remarks) {
    const AccessList accesses = collect_accesses(arena, nest->body);
    if (nest->is_cooperative)
        return nest->axes.count ||
               refuse(arena, remarks, 5, nest->kernel->at, "the kernel's blocks have one thread");
    AxisList used = {0};
    FOR_EACH (axis, nest->axes) {
        if (!check_axis(arena, nest, accesses, axis, remarks))
            return false;
        if (block_mentions(nest->body, axis->var) || axis->end != axis->extent || !is_int(axis->begin, 0))
            APPEND(arena, used, *axis);
        else if (hinted_extent(arena, nest, axis->extent) > 1 && is_idempotent(arena, accesses, nest->body))
            nest->repeats_points = true;
        else
            add_need(arena, &nest->needs, (Need){.kind = NEED_SHAPE, .value = axis->extent, .number = 1});
    }
    nest->axes = used;
    return used.count || refuse(arena, remarks, 5, nest->kernel->at,
                                "the kernel's work does not depend on the thread's index");
}
