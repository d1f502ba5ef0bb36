#include "passes/transform/interior.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"

// How far in from a boundary a test for it may lie.
enum { MAX_MARGIN = 64 };

typedef LIST(Poly) PolyList;

typedef struct {
    const Twin *twin;
    AxisRangeList ranges;
    Block lanes;       // the loops over lanes around the walk
    PolyList *assumed; // each is at least 0
} Interior;

// Replaces a variable by the end of its range at which `*slack` is least.
static bool at_worst(Arena *arena, Poly *slack, const Var *var, const Expr *first, int64_t length) {
    Poly stride, rest;
    if (!poly_split(arena, *slack, var, &stride, &rest) || !poly_is_constant(stride))
        return false;
    const int64_t factor = poly_constant_term(stride);
    *slack = poly_add(
        arena, rest,
        poly_scale(arena, poly_shift(arena, poly_of(arena, first), factor < 0 ? length - 1 : 0), factor));
    return true;
}

// What says where a point is: an axis, or the index of a block that is kept.
static bool is_position(const Interior *interior, const Var *var, const Expr **end) {
    const Nest *nest = interior->twin->nest;
    for (int d = 0; d < 3 && nest->is_cooperative; d++)
        if (var == nest->block_index[d])
            return true;
    FOR_EACH (axis, nest->axes)
        if (var == axis->var && !nest->is_cooperative) {
            *end = axis->end->var && axis->end->var->definition ? axis->end->var->definition : axis->end;
            return true;
        }
    return false;
}

static bool is_launch_extent(const Nest *nest, const Var *var) {
    for (int d = 0; d < 3; d++)
        if (var == nest->grid[d] || var == nest->block[d])
            return true;
    return false;
}

// Whether the limit is the one that ends the axis, or nothing but the launch does.
static bool is_end_of_axis(const Interior *interior, const Var *limit, const Expr *end) {
    VarList vars = {0};
    collect_expr_vars(interior->twin->arena, end, &vars);
    bool has_guard = false;
    FOR_EACH (var, vars)
        has_guard |= !is_launch_extent(interior->twin->nest, *var);
    return !has_guard || vars_contain(vars, limit);
}

// Whether `slack >= 0` fails only near an end of one axis: `i - c`, `n - i - c` or `N - i`.
static bool marks_boundary(const Interior *interior, Poly slack) {
    const Expr *end = NULL;
    const Var *limit = NULL;
    int64_t direction = 0;
    FOR_EACH (term, slack) {
        const Var *var = term->degree == 1 && term->atoms[0]->op == OP_VAR ? term->atoms[0]->var : NULL;
        bool is_ranged = false;
        FOR_EACH (range, interior->ranges)
            is_ranged |= range->axis->var == var;
        if (var && is_position(interior, var, &end)) {
            if (direction)
                return false;
            direction = term->coefficient;
        } else if (var && var->storage == STORAGE_PARAM && term->coefficient == 1 && !limit) {
            limit = var;
        } else if (term->degree && !is_ranged) {
            return false;
        }
    }
    const int64_t constant = poly_constant_term(slack);
    const bool is_short = end && (end->op == OP_INT ? end->integer <= 4 * (int64_t)MAX_MARGIN
                                                    : is_launch_extent(interior->twin->nest, end->var));
    if (is_short)
        return false;
    if (direction > 0)
        return !limit && constant >= -MAX_MARGIN;
    if (limit)
        return direction && constant >= -MAX_MARGIN && is_end_of_axis(interior, limit, end);
    const int64_t fixed_end =
        end && end->op == OP_MIN && end->operands[1]->op == OP_INT ? end->operands[1]->integer : 0;
    return direction == -1 && fixed_end > 4 * (int64_t)MAX_MARGIN && constant >= fixed_end - MAX_MARGIN;
}

// Assumes `greater - lesser >= gap`, if that holds everywhere but at a boundary.
static bool assume(const Interior *interior, const Expr *greater, const Expr *lesser, int gap) {
    Arena *arena = interior->twin->arena;
    Poly slack =
        poly_shift(arena, poly_subtract(arena, poly_of(arena, greater), poly_of(arena, lesser)), -gap);
    FOR_EACH (loop, interior->lanes)
        if (!at_worst(arena, &slack, (*loop)->var, (*loop)->begin, (*loop)->end->integer))
            return false;
    if (!marks_boundary(interior, slack))
        return false;
    FOR_EACH (range, interior->ranges)
        at_worst(arena, &slack, range->axis->var, range->first, range->length);
    FOR_EACH (old, *interior->assumed) {
        const Poly excess = poly_subtract(arena, *old, slack);
        if (poly_is_constant(excess)) {
            *old = poly_constant_term(excess) > 0 ? slack : *old;
            return true;
        }
    }
    APPEND(arena, *interior->assumed, slack);
    return true;
}

static const Expr *decide(Arena *arena, const Expr *expr, void *context) {
    const Interior *interior = context;
    const Op op = expr->op;
    if ((!is_comparison(op) && op != OP_MIN && op != OP_MAX) || !is_integer(expr->operands[0]->type) ||
        !expr->operands[0]->type->is_signed)
        return expr;
    for (int greater = 0; greater < 2; greater++) {
        const bool tie_agrees = op == OP_MIN || op == OP_MAX ||
                                (greater ? op == OP_LE || op == OP_GT : op == OP_GE || op == OP_LT);
        if (!assume(interior, expr->operands[greater], expr->operands[!greater], !tie_agrees))
            continue;
        if (op == OP_MIN || op == OP_MAX)
            return expr->operands[op == OP_MAX ? greater : !greater];
        return binary(arena, op, int_const(arena, !greater), int_const(arena, greater));
    }
    return expr;
}

static Block decide_in(Interior interior, Block block) {
    Arena *arena = interior.twin->arena;
    Block out = {0};
    FOR_EACH (stmt, block) {
        Stmt *copy = rewrite_header(arena, *stmt, decide, &interior);
        Interior inner = interior;
        if (copy->role == ROLE_LANES)
            APPEND(arena, inner.lanes, copy);
        const bool is_decided = copy->kind == STMT_IF && copy->value->op == OP_INT;
        if (is_decided) {
            append_block(arena, &out, decide_in(inner, copy->value->integer ? copy->body : copy->otherwise));
            continue;
        }
        copy->body = decide_in(inner, copy->body);
        copy->otherwise = decide_in(inner, copy->otherwise);
        APPEND(arena, out, copy);
    }
    return out;
}

Block without_boundary_tests(const Twin *twin, Block body, AxisRangeList ranges, const Expr **condition) {
    Arena *arena = twin->arena;
    PolyList assumed = {0};
    body = decide_in((Interior){.twin = twin, .ranges = ranges, .assumed = &assumed}, body);
    FOR_EACH (slack, assumed)
        *condition =
            both(arena, *condition,
                 arithmetic(arena, OP_GE, poly_expr(arena, *slack, &type_llong), int_const(arena, 0)));
    return body;
}
