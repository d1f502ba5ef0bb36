// Finds counted loops, however they are spelled, and expresses other stepped variables by the counter.
//
//     k = n; while (k > 0) { s += a[at]; at += w; k--; }   =>   for (k = 0; k < n; k++) s += a[at + k * w];
#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

typedef struct {
    Exactness exactness;
    VarList written; // anywhere in the kernel
} Context;

// A loop under examination, with its latch moved to the end of its body.
typedef struct {
    const Stmt *loop;
    Block before, after; // the rest of its block
    Block body;
    int first_certain; // statements from here on run on every trip that does not break
    VarList changing;
} Shape;

// A variable that one statement of the body steps by an invariant amount.
typedef struct {
    const Var *var;
    int position;
    const Expr *start, *step;
    bool outlives; // it is read after the loop
} Induction;

static bool is_invariant(const Context *context, const Shape *shape, const Expr *expr) {
    VarList vars = {0};
    collect_expr_vars(context->exactness.arena, expr, &vars);
    FOR_EACH (var, vars)
        if (vars_contain((*var)->storage == STORAGE_LOCAL ? shape->changing : context->written, *var))
            return false;
    return true;
}

// The variable's value on entry, if it is declared in the loop's own block.
static const Expr *start_of(const Context *context, const Shape *shape, const Var *var) {
    Arena *arena = context->exactness.arena;
    FOR_EACH (stmt, shape->before)
        if ((*stmt)->kind == STMT_DECLARE && (*stmt)->var == var) {
            const Expr *value = (*stmt)->value;
            const bool is_stable = value && !reads_memory(value) && !expr_has_op(value, OP_CALL) &&
                                   !expr_mentions_any(value, context->written) &&
                                   !block_writes(arena, shape->before, var);
            return is_stable ? value : use(arena, var);
        }
    return NULL;
}

static bool find_induction(const Context *context, const Shape *shape, int position, Induction *induction) {
    Arena *arena = context->exactness.arena;
    const Stmt *stmt = shape->body.items[position];
    if (stmt->kind != STMT_ASSIGN || stmt->target->op != OP_VAR || !is_integer(stmt->target->type) ||
        stmt->target->type->size < 4)
        return false;
    const Var *var = stmt->target->var;
    const bool is_converted =
        stmt->value->op == OP_CAST && stmt->value->operands[0]->type->size >= var->type->size;
    const Expr *sum = is_converted ? stmt->value->operands[0] : stmt->value;
    Poly stride, rest;
    if (!is_integer(sum->type) || !poly_split(arena, poly_modulo(arena, sum), var, &stride, &rest) ||
        !poly_equal(stride, poly_constant(arena, 1)))
        return false;
    *induction = (Induction){var, position, start_of(context, shape, var), poly_expr(arena, rest, sum->type),
                             block_mentions(shape->after, var)};
    // A step in memory would be read earlier, where the original may leave without reading it.
    return induction->start && is_invariant(context, shape, induction->step) &&
           !reads_memory(induction->step) &&
           !block_writes(arena, block_slice(arena, shape->body, 0, position), var) &&
           !block_writes(arena, block_slice(arena, shape->body, position + 1, shape->body.count), var);
}

// Replaces the variable by `value` up to its step and by `next` after it, and empties the step.
static Block eliminate(Arena *arena, Block body, const Induction *induction, const Expr *value,
                       const Expr *next) {
    const Expr *old = use(arena, induction->var);
    const Type *type = induction->var->type;
    Block out = replace_in_block(arena, block_slice(arena, body, 0, induction->position), old,
                                 cast(arena, type, value));
    APPEND(arena, out, if_then(arena, (Location){0}, bool_const(arena, false), (Block){0}));
    const Block rest = block_slice(arena, body, induction->position + 1, body.count);
    append_block(arena, &out, replace_in_block(arena, rest, old, cast(arena, type, next)));
    return out;
}

static const Expr *without_widening(const Expr *expr) {
    const bool widens = expr->op == OP_CAST && is_integer(expr->operands[0]->type) &&
                        expr->operands[0]->type->size <= expr->type->size;
    return widens ? expr->operands[0] : expr;
}

static bool assume(const Context *context, NeedKind kind, const Expr *value, int64_t number) {
    const Exactness *exactness = &context->exactness;
    const Expr *enclosed = enclosure(exactness->arena, exactness->ranges, value);
    if (!enclosed || (kind == NEED_AT_LEAST && typical_interval(enclosed).least < (double)number))
        return false;
    if (kind == NEED_FITS && number == 4 && enclosed->op == OP_INT)
        return enclosed->integer == (int32_t)enclosed->integer;
    add_need(exactness->arena, exactness->needs, (Need){.kind = kind, .value = enclosed, .number = number});
    return true;
}

// The value after an inclusive limit, or NULL. A loop that can stop for another reason may have a limit that
// it never reaches, and that has no value after it: `k < n && k <= INT_MAX`.
static const Expr *value_beyond(const Context *context, const Shape *shape, const Expr *limit, bool rises) {
    Arena *arena = context->exactness.arena;
    const Expr *beyond = shifted(arena, limit, rises ? 1 : -1);
    if (limit->op == OP_INT)
        return (beyond->integer > limit->integer) == rises ? beyond : NULL;
    const bool is_reached = shape->loop->value->op != OP_AND && !block_jumps_out(shape->body);
    return is_reached || assume(context, NEED_FITS, beyond, beyond->type->size) ? beyond : NULL;
}

// The bound that a comparison puts on a variable, as the first value that fails it.
static const Expr *limit_of(const Context *context, const Shape *shape, const Expr *comparison,
                            const Var *var, bool rises) {
    if (comparison->op < OP_LT || comparison->op > OP_GE || !is_integer(comparison->operands[0]->type))
        return NULL;
    const bool is_less = comparison->op == OP_LT || comparison->op == OP_LE;
    const Expr *counted = comparison->operands[is_less != rises],
               *other = comparison->operands[is_less == rises];
    const Expr *limit = is_invariant(context, shape, other) ? exact_value(&context->exactness, other) : NULL;
    if (!limit || without_widening(counted)->op != OP_VAR || without_widening(counted)->var != var)
        return NULL;
    const bool is_strict = comparison->op == OP_LT || comparison->op == OP_GT;
    return is_strict ? limit : value_beyond(context, shape, limit, rises);
}

static bool may_fault(const Expr *expr) {
    return expr_has_op(expr, OP_ELEMENT) || expr_has_op(expr, OP_DIV) || expr_has_op(expr, OP_REM);
}

static bool is_settled_on_entry(const Context *context, const Shape *shape, const Expr *test) {
    return is_invariant(context, shape, test) && !may_fault(test) && !reads_memory(test) &&
           !expr_has_op(test, OP_CALL);
}

// The values of the variable, from `begin` up or down to `limit`.
typedef struct {
    const Expr *begin, *limit, *step;
    const Expr *entry;  // the part of the loop's condition that is the same on every trip
    const Expr *others; // the rest of it
    bool rises;
} Progression;

// The difference of two constants is folded, and would wrap before any check sees it.
static bool are_distant_constants(const Expr *begin, const Expr *limit, const Type *type) {
    int64_t distance = 0;
    return begin->op == OP_INT && limit->op == OP_INT &&
           (__builtin_sub_overflow(begin->integer, limit->integer, &distance) ||
            (type->size == 4 && distance != (int32_t)distance));
}

static bool find_progression(const Context *context, const Shape *shape, const Induction *induction,
                             Progression *found) {
    Arena *arena = context->exactness.arena;
    Progression p = {.begin = exact_value(&context->exactness, induction->start),
                     .step = congruent_value(&context->exactness, induction->step),
                     .entry = bool_const(arena, true),
                     .others = bool_const(arena, true)};
    if (!p.begin || !p.step || (induction->outlives && !is_int(p.step, 1)))
        return false;
    p.rises = p.step->op != OP_INT || p.step->integer > 0;
    const Type *type = induction->var->type;
    bool may_wrap = !type->is_signed || induction->step->type != type;
    const ExprList tests = conjuncts(arena, shape->loop->value);
    FOR_EACH (test, tests) {
        // A later test is not evaluated unless the earlier ones hold.
        const bool can_be_early = test == tests.items || !may_fault(*test);
        const Expr *limit = can_be_early ? limit_of(context, shape, *test, induction->var, p.rises) : NULL;
        if (limit)
            p.limit = p.limit ? arithmetic(arena, p.rises ? OP_MIN : OP_MAX, p.limit, limit) : limit;
        else if (is_int(p.others, 1) && is_settled_on_entry(context, shape, *test))
            p.entry = both(arena, p.entry, *test);
        else
            p.others = both(arena, p.others, *test);
        may_wrap |= limit && (*test)->operands[0]->type != type;
    }
    *found = p;
    if (!p.limit || is_int(p.step, 0) || (p.step->op != OP_INT && !assume(context, NEED_AT_LEAST, p.step, 1)))
        return false;
    if (!p.rises && are_distant_constants(p.begin, p.limit, type))
        return false;
    // Unless overflow is undefined, show that the counter stays an int that is not negative.
    const Expr *beyond =
        shifted(arena, plus(arena, cast(arena, &type_llong, p.limit), p.step), p.rises ? -1 : 1);
    if (may_wrap)
        return assume(context, NEED_AT_LEAST, p.begin, 0) &&
               (p.rises || assume(context, NEED_AT_LEAST, beyond, 0)) &&
               assume(context, NEED_FITS, p.begin, 4) && assume(context, NEED_FITS, beyond, 4);
    // The new counter rises from 0, and long steps down can take it further than the type counts.
    if (!p.rises && !is_int(p.step, -1) &&
        !assume(context, NEED_FITS,
                minus(arena, minus(arena, cast(arena, &type_llong, p.begin), p.limit), p.step), type->size))
        return false;
    // A loop that leaves early may have a limit that lies further away than its type counts.
    const bool may_leave = !is_int(p.entry, 1) || !is_int(p.others, 1) || block_jumps_out(shape->body);
    const Expr *end = p.rises ? p.limit : minus(arena, p.begin, p.limit);
    return !may_leave || end->op == OP_VAR || end->op == OP_ELEMENT ||
           assume(context, NEED_FITS, end, type->size);
}

// A bound of the new loop: an int where the launcher can show that it is one, and read from memory once.
static const Expr *settle_bound(const Context *context, const Type *type, const Expr *value, const char *name,
                                Block *out) {
    Arena *arena = context->exactness.arena;
    const Expr *narrow = type == &type_int ? narrowed(arena, value) : NULL;
    if (!narrow && type == &type_int && is_host_value(value))
        return host_param(arena, name, value);
    value = narrow ? narrow : cast(arena, type, value);
    if (!reads_memory(value) && !expr_mentions_any(value, context->written))
        return value;
    const Var *var = new_var(arena, name, type, STORAGE_LOCAL);
    APPEND(arena, *out, make_indices_exact(&context->exactness, declare(arena, (Location){0}, var, value)));
    return use(arena, var);
}

// An int that starts far below zero can travel further than an int counts. An index cannot, so a distance
// that depends on data goes unchecked.
static void bound_distance(Context context, const Stmt *counted, const Expr *distance) {
    context.exactness.ranges = ranges_inside(context.exactness.arena, context.exactness.ranges, counted);
    if (distance->type == &type_int && distance->op == OP_MUL)
        assume(&context, NEED_FITS, distance, 4);
}

// A type in which the variable wraps as it did. A signed one may, if its sum is converted from another type.
static const Type *wrapping_type(const Induction *induction) {
    const Type *type = induction->var->type;
    if (!type->is_signed || induction->step->type == type)
        return type;
    return type->size == 8 ? &type_ullong : &type_uint;
}

static void eliminate_followers(const Context *context, Shape *shape, const Stmt *counted) {
    Arena *arena = context->exactness.arena;
    APPEND(arena, shape->changing, counted->var);
    for (int i = shape->first_certain; is_int(counted->step, 1) && i < shape->body.count; i++) {
        Induction follower;
        if (!find_induction(context, shape, i, &follower) || follower.outlives)
            continue;
        const Type *type = wrapping_type(&follower);
        const Expr *step = cast(arena, type, follower.step);
        const Expr *trips = cast(arena, type, minus(arena, use(arena, counted->var), counted->begin));
        const Expr *distance = binary(arena, OP_MUL, trips, step);
        const Expr *value = binary(arena, OP_ADD, cast(arena, type, follower.start), distance);
        bound_distance(*context, counted, distance);
        shape->body = eliminate(arena, shape->body, &follower, value, binary(arena, OP_ADD, value, step));
    }
}

// How far a falling counter goes. The ends of an empty loop may lie further apart than their type counts.
static const Expr *descent(const Context *context, const Progression *p) {
    Arena *arena = context->exactness.arena;
    const Expr *distance = minus(arena, p->begin, p->limit);
    if ((p->limit->op == OP_INT && p->limit->integer <= 0) ||
        assume(context, NEED_FITS, distance, distance->type->size))
        return distance;
    return minus(arena, arithmetic(arena, OP_MAX, p->begin, p->limit), p->limit);
}

// Puts a statement before each `break` of the loop that has this body.
static Block before_breaks(Arena *arena, Block body, const Stmt *added) {
    Block out = {0};
    FOR_EACH (item, body) {
        Stmt *stmt = new_stmt(arena, **item);
        if (stmt->kind == STMT_BREAK)
            APPEND(arena, out, added);
        if (!is_loop(stmt)) {
            stmt->body = before_breaks(arena, stmt->body, added);
            stmt->otherwise = before_breaks(arena, stmt->otherwise, added);
        }
        APPEND(arena, out, stmt);
    }
    return out;
}

// A variable that outlives its loop gets the value at which the loop runs out, and another at each `break`.
static void keep_last_value(Arena *arena, const Induction *induction, Stmt *loop, int step_position,
                            Block *out) {
    const Expr *var = use(arena, induction->var), *counter = use(arena, loop->var);
    APPEND(arena, *out,
           assign(arena, loop->at, var,
                  cast(arena, var->type, arithmetic(arena, OP_MAX, loop->begin, loop->end))));
    const Block body = loop->body;
    loop->body = before_breaks(arena, block_slice(arena, body, 0, step_position),
                               assign(arena, loop->at, var, cast(arena, var->type, counter)));
    append_block(
        arena, &loop->body,
        before_breaks(arena, block_slice(arena, body, step_position, body.count),
                      assign(arena, loop->at, var, cast(arena, var->type, shifted(arena, counter, 1)))));
}

static Stmt *count_by(const Context *context, Shape shape, const Induction *induction, const Progression *p,
                      Block *out) {
    Arena *arena = context->exactness.arena;
    const Expr *end = p->rises ? p->limit : descent(context, p);
    const bool is_wide =
        induction->var->type->size == 8 && !(assume(context, NEED_FITS, p->begin, 4) &&
                                             assume(context, NEED_FITS, plus(arena, end, p->step), 4));
    const Type *type = is_wide ? &type_llong : &type_int;
    const char *name = induction->var->name;
    Stmt *loop = counted_loop(
        arena, shape.loop->at, new_var(arena, name, type, STORAGE_LOCAL),
        p->rises ? settle_bound(context, type, p->begin, arena_format(arena, "%s_begin", name), out)
                 : int_of(arena, type, 0),
        settle_bound(context, type, end, arena_format(arena, "%s_end", name), out), (Block){0});
    loop->step = settle_bound(context, type, p->rises ? p->step : unary(arena, OP_NEG, p->step),
                              arena_format(arena, "%s_step", name), out);
    loop->unroll = shape.loop->unroll;

    const Expr *value = p->rises ? use(arena, loop->var) : minus(arena, p->begin, use(arena, loop->var));
    shape.body = eliminate(arena, shape.body, induction, value, plus(arena, value, p->step));
    if (is_int(p->others, 1)) {
        eliminate_followers(context, &shape, loop);
    } else {
        const Expr *others = replace_in_expr(arena, p->others, use(arena, induction->var),
                                             cast(arena, induction->var->type, value));
        const Stmt *leave = new_stmt(arena, (Stmt){.kind = STMT_BREAK, .at = loop->at});
        APPEND(arena, loop->body,
               if_then(arena, loop->at, unary(arena, OP_NOT, others), block_of(arena, leave)));
    }
    const int step_position = loop->body.count + induction->position;
    append_block(arena, &loop->body, shape.body);
    Block entered = {0};
    if (induction->outlives)
        keep_last_value(arena, induction, loop, step_position, is_int(p->entry, 1) ? out : &entered);
    loop->body = propagate(arena, loop->body, context->written);
    APPEND(arena, entered, loop);
    return is_int(p->entry, 1) ? loop : if_then(arena, loop->at, p->entry, entered);
}

// The counted form of the loop at `position`, or NULL. What must precede it is added to `out`.
static Stmt *try_count(const Context *context, Block block, int position, Block *out) {
    Arena *arena = context->exactness.arena;
    const Stmt *loop = block.items[position];
    Shape shape = {loop, *out, block_slice(arena, block, position + 1, block.count), loop->body, 0, {0}};
    append_block(arena, &shape.body, loop->otherwise);
    collect_written(arena, shape.body, &shape.changing);
    collect_declared(arena, shape.body, &shape.changing);
    if (block_continues(loop->body)) { // which would skip whatever of the latch remained in the body
        if (loop->otherwise.count != 1)
            return NULL;
        shape.first_certain = loop->body.count;
    }
    for (int i = shape.body.count - 1; i >= shape.first_certain; i--) {
        Needs needs = *context->exactness.needs;
        Context trial = *context;
        trial.exactness.needs = &needs;
        Induction induction;
        Progression progression;
        if (find_induction(&trial, &shape, i, &induction) &&
            find_progression(&trial, &shape, &induction, &progression)) {
            *context->exactness.needs = needs;
            return count_by(context, shape, &induction, &progression, out);
        }
    }
    return NULL;
}

static Block count_in(Context context, Block block) {
    Arena *arena = context.exactness.arena;
    Block out = {0};
    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i]->kind == STMT_LOOP ? try_count(&context, block, i, &out) : NULL;
        if (!stmt)
            stmt = make_indices_exact(&context.exactness, block.items[i]);
        Context inner = context;
        inner.exactness.ranges = ranges_inside(arena, context.exactness.ranges, stmt);
        stmt->body = count_in(inner, stmt->body);
        if (stmt->kind == STMT_IF)
            inner.exactness.ranges =
                ranges_assuming(arena, context.exactness.ranges, unary(arena, OP_NOT, stmt->value));
        stmt->otherwise = count_in(inner, stmt->otherwise);
        APPEND(arena, out, stmt);
    }
    return out;
}

void count_loops(Arena *arena, Nest *nest) {
    VarList aliases = {0};
    Context context = {.exactness = {arena, nest_ranges(arena, nest), &nest->needs, &aliases}};
    collect_written(arena, nest->body, &context.written);
    nest->body = count_in(context, nest->body);
}
