// Keeps whole rows in shared memory while their points pass over them, so that each crosses DRAM once. One
// thread still runs a row's sums, in their order. A pass that carries nothing from trip to trip is spread
// over a warp.
//
//     for (i...) sum += a[row][i];
//     for (i...) b[row][i] = a[row][i] / sum;
//         =>   copy a's rows in;
//              in one thread:  for (i...) sum += held[row][i];
//              in a warp:      for (i = lane...) b[row][i] = held[row][i] / sum;
//
// Legal when:
//   (1) the points lie along one axis and do not cooperate, and blocks are whole warps;
//   (2) some pass reads or writes every element of the row; if the kernel writes the array, it uses it only
//       there, at the trip's own element;
//   (3) the rows fit in 48 KB, which the guard checks;
//   (4) nvcc merges no fast division with an earlier statement (see fast_math.h).
#include "passes/analysis/access.h"
#include "passes/analysis/fast_math.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/alignment.h"
#include "passes/transform/crew.h"
#include "passes/transform/distribute.h"
#include "passes/transform/rows.h"
#include "passes/transform/tile.h"

typedef struct {
    Twin *twin;
    RowPlan plan;
    int rows, warps;
    const Var *axis, *held;
    const Expr *warp, *lane;
    const Expr *first, *count; // of this block's points
    const Expr *pitch;
    Block body;
} Holder;

static const Expr *held_element(const Holder *holder, const Row *row, const Expr *place, const Expr *column) {
    Arena *arena = holder->twin->arena;
    const Expr *line = shifted(arena, place, (int64_t)row->buffer * holder->rows);
    return element(arena, row->like->type, holder->held,
                   plus(arena, times(arena, line, holder->pitch), column), NULL);
}

typedef struct {
    const Holder *holder;
    const Stmt *loop;
    const Expr *place; // of the point in the block
} Visit;

static const Expr *use_held(Arena *arena, const Expr *expr, void *context) {
    const Visit *visit = context;
    const Row *row = row_of(arena, &visit->holder->plan, visit->loop, expr);
    return row && row->buffer >= 0
               ? held_element(visit->holder, row, visit->place, use(arena, visit->loop->var))
               : expr;
}

static Block at_place(const Holder *holder, Block block, const Expr *place) {
    Arena *arena = holder->twin->arena;
    return replace_in_block(arena, block, use(arena, holder->axis), plus(arena, holder->first, place));
}

static void add_barrier(Holder *holder) {
    Block *body = &holder->body;
    if (body->count && body->items[body->count - 1]->kind != STMT_BARRIER)
        APPEND(holder->twin->arena, *body, new_stmt(holder->twin->arena, (Stmt){.kind = STMT_BARRIER}));
}

// Each warp takes whole rows, and its threads `run` neighbouring columns at a time.
static void add_spread(Holder *holder, const Var *place, Block setup, const Var *column, int run,
                       Block work) {
    Arena *arena = holder->twin->arena;
    const Location at = work.items[0]->at;
    Stmt *columns =
        counted_loop(arena, at, column, scaled(arena, holder->lane, run), holder->plan.length, work);
    columns->step = int_const(arena, (int64_t)run * WARP_SIZE);
    columns->role = ROLE_SPREAD;
    APPEND(arena, setup, columns);
    Stmt *places = counted_loop(arena, at, place, holder->warp, holder->count,
                                at_place(holder, setup, use(arena, place)));
    places->step = int_const(arena, holder->warps);
    places->unroll = 1;
    places->role = ROLE_SPREAD;
    APPEND(arena, holder->body, places);
}

// How many elements one access can move, if the row's length is a multiple of that too.
static int run_along(Holder *holder, const Row *row) {
    Twin *twin = holder->twin;
    Arena *arena = twin->arena;
    const int size = (int)row->like->type->size;
    int most = twin->recipe.assumes_alignment ? twin->recipe.values[VECTORIZE_BYTES] : size;
    const Poly start =
        byte_offset(arena, replace_in_expr(arena, row->like, use(arena, row->counter), int_const(arena, 0)));
    const int64_t length = holder->plan.length->op == OP_INT ? holder->plan.length->integer * size : 0;
    while (poly_constant_term(start) % most || length % most)
        most /= 2;
    const int run = aligned_width(twin, row->root, start, size, most) / size;
    if (run > 1)
        add_need(arena, &twin->needs,
                 (Need){.kind = NEED_MULTIPLE, .value = holder->plan.length, .number = run});
    return run;
}

static void copy_rows(Holder *holder, const Row *row, Direction direction) {
    Arena *arena = holder->twin->arena;
    const int run = run_along(holder, row);
    const Var *place = new_index(arena, "place", 0), *column = new_index(arena, row->counter->name, run);
    const Expr *shared = held_element(holder, row, use(arena, place), use(arena, column)),
               *global = replace_in_expr(arena, row->like, use(arena, row->counter), use(arena, column));
    add_spread(
        holder, place, (Block){0}, column, run,
        block_of(arena, tile_copy(arena, holder->twin->nest->kernel->at, direction, shared, global, run)));
}

// The workers leave in shared memory the scalars that a spread pass takes from them.
static Block hand_over(Holder *holder, const Stmt *loop, const Var *place, Block *work) {
    Arena *arena = holder->twin->arena;
    VarList used = {0}, at_hand = constants_in(arena, holder->twin->body);
    collect_vars(arena, loop->body, &used);
    collect_declared(arena, block_of(arena, loop), &at_hand);
    APPEND(arena, at_hand, holder->axis);
    Block setup = {0};
    FOR_EACH (item, used) {
        const Var *var = *item;
        if (var->storage != STORAGE_LOCAL || vars_contain(at_hand, var))
            continue;
        const Var *own = copy_var(arena, var),
                  *array = new_var(arena, arena_format(arena, "%s_of", var->name),
                                   array_of(arena, var->type, holder->rows), STORAGE_SHARED);
        APPEND(
            arena, holder->body,
            assign(arena, loop->at, element(arena, var->type, array, holder->lane, NULL), use(arena, var)));
        APPEND(arena, setup,
               declare(arena, loop->at, own, element(arena, var->type, array, use(arena, place), NULL)));
        *work = rename_var(arena, *work, var, own);
    }
    return setup;
}

static void add_spread_pass(Holder *holder, const Stmt *loop, int run) {
    Arena *arena = holder->twin->arena;
    const Var *place = new_index(arena, "place", 0), *column = new_index(arena, loop->var->name, run);
    Block work = rewrite_exprs(arena, loop->body, use_held, &(Visit){holder, loop, use(arena, place)});
    const Block setup = hand_over(holder, loop, place, &work);
    LaneList lanes = {0};
    const Expr *lane = add_lane(arena, &lanes, arena_format(arena, "%s_lane", column->name), run);
    work = replace_in_block(arena, work, use(arena, loop->var), plus(arena, use(arena, column), lane));
    add_barrier(holder);
    add_spread(holder, place, setup, column, run, distribute(arena, work, lanes));
    add_barrier(holder);
    note_applied(holder->twin, PASS_HOLD, loop->at, "a warp shares the trips of the loop over `%s`",
                 loop->var->name);
}

static void add_work(Holder *holder, const Stmt *stmt) {
    Arena *arena = holder->twin->arena;
    const Block work =
        rewrite_exprs(arena, block_of(arena, stmt), use_held, &(Visit){holder, stmt, holder->lane});
    append_block(arena, &holder->body, at_place(holder, work, holder->lane));
}

static void add_phases(Holder *holder) {
    Arena *arena = holder->twin->arena;
    int run = 1;
    FOR_EACH (row, holder->plan.rows) {
        if (row->buffer < 0)
            continue;
        run = run_along(holder, row);
        if (row->is_loaded)
            copy_rows(holder, row, COPY_IN);
        note_applied(holder->twin, PASS_HOLD, (Location){0}, "%d rows of `%s` stay in shared memory",
                     holder->rows, row->root->name);
    }
    APPEND(arena, holder->body, commit_copies(arena));
    APPEND(arena, holder->body, await_copies(arena, 0));
    add_barrier(holder);
    FOR_EACH (phase, holder->plan.phases) {
        if (phase->is_spread)
            add_spread_pass(holder, phase->stmt, run);
        else
            add_work(holder, phase->stmt);
    }
    FOR_EACH (row, holder->plan.rows)
        if (row->buffer >= 0 && row->is_stored) {
            add_barrier(holder);
            copy_rows(holder, row, COPY_OUT);
        }
    holder->body.count -= holder->body.items[holder->body.count - 1]->kind == STMT_BARRIER;
}

static const Var *launchers_value(Arena *arena, const char *name, const Expr *value) {
    Var *var = new_var(arena, name, value->type, STORAGE_PARAM);
    var->definition = value;
    return var;
}

// Rows are padded to an odd count of 16 bytes, so that the workers read different banks.
static void lay_out_rows(Holder *holder) {
    Arena *arena = holder->twin->arena;
    const Type *type = NULL;
    FOR_EACH (row, holder->plan.rows)
        type = row->buffer < 0 ? type : row->like->type;
    if (!type)
        internal_fault("hold has no row of %s", holder->twin->nest->kernel->name);
    const int64_t vector = WIDEST_ACCESS / type->size;
    const Expr *pairs =
        host_param(arena, "held_pairs", quotient_rounded_up(arena, holder->plan.length, 2 * vector));
    holder->pitch = shifted(arena, scaled(arena, pairs, 2 * vector), vector);
    Var *held = new_var(arena, "held", array_of(arena, type, 0), STORAGE_SHARED);
    held->align = WIDEST_ACCESS;
    holder->held = held;
    const Expr *bytes = scaled(arena, cast(arena, &type_llong, holder->pitch),
                               type->size * holder->rows * holder->plan.buffers);
    holder->twin->dynamic_bytes = use(arena, launchers_value(arena, "held_bytes", bytes));
}

static const Expr *named(Holder *holder, Block *prologue, const char *name, const Expr *value) {
    Arena *arena = holder->twin->arena;
    const Var *var = new_var(arena, name, value->type, STORAGE_LOCAL);
    APPEND(arena, *prologue, declare(arena, holder->twin->nest->kernel->at, var, value));
    return use(arena, var);
}

// To the later passes, the result is a kernel whose threads cooperate.
static Nest *nest_of_blocks(const Holder *holder) {
    Arena *arena = holder->twin->arena;
    Nest *nest = NEW(arena, Nest);
    *nest = *holder->twin->nest;
    const Expr *threads = int_const(arena, (int64_t)holder->warps * WARP_SIZE);
    const Axis points = nest->axes.items[0];
    nest->axes = (AxisList){0};
    APPEND(arena, nest->axes,
           (Axis){new_index(arena, "thread", 0), int_const(arena, 0), threads, threads, NULL});
    nest->is_cooperative = true;
    const Expr *blocks = quotient_rounded_up(arena, minus(arena, points.end, points.begin), holder->rows);
    for (int d = 0; d < 3; d++) {
        nest->grid[d] = launchers_value(arena, "blocks", d ? int_const(arena, 1) : blocks);
        nest->block_index[d] = new_index(arena, "block", 0);
    }
    return nest;
}

void hold(Twin *twin) {
    Arena *arena = twin->arena;
    int *values = twin->recipe.values;
    if (!values[HOLD_ROWS])
        return;
    if (twin->nest->is_cooperative || twin->nest->axes.count != 1 || values[REMAP_X] % WARP_SIZE) {
        note_missed(twin, PASS_HOLD, 1, (Location){0},
                    "no row is held: that takes one thread for each row, and blocks of whole warps");
        return;
    }
    const Stmt *division = find_merging_division(arena, twin->nest->kernel, twin->body);
    if (division) {
        note_missed(
            twin, PASS_HOLD, 4, division->at,
            "no row is held: nvcc may merge this fast division with the root or reciprocal before it");
        return;
    }
    const Axis points = twin->nest->axes.items[0];
    Holder holder = {twin, .rows = values[HOLD_ROWS], .warps = values[REMAP_X] / WARP_SIZE,
                     .axis = points.var};
    if (!plan_rows(twin, &holder.plan))
        return;
    lay_out_rows(&holder);
    Nest *nest = nest_of_blocks(&holder);
    const Expr *thread = use(arena, nest->axes.items[0].var), *block = use(arena, nest->block_index[0]);
    Block body = {0};
    holder.warp = quotient(arena, thread, WARP_SIZE);
    holder.lane = remainder_of(arena, thread, WARP_SIZE);
    holder.first = named(&holder, &body, arena_format(arena, "%s_first", points.var->name),
                         plus(arena, points.begin, scaled(arena, block, holder.rows)));
    holder.count = named(
        &holder, &body, "places",
        arithmetic(arena, OP_MIN, minus(arena, points.end, holder.first), int_const(arena, holder.rows)));
    // The working warp changes from block to block, lest all of them share one of an SM's schedulers.
    const Expr *is_worker =
        named(&holder, &body, "is_worker",
              both(arena, arithmetic(arena, OP_EQ, holder.warp, remainder_of(arena, block, holder.warps)),
                   below(arena, holder.lane, holder.count)));
    add_phases(&holder);
    if (!leave_to_workers(arena, &holder.body, is_worker))
        internal_fault("a spread pass of %s needs a worker's variable", nest->kernel->name);
    append_block(arena, &body, holder.body);

    add_need(arena, &twin->needs, (Need){.kind = NEED_FITS, .value = nest->grid[0]->definition, .number = 4});
    add_need(arena, &twin->needs, (Need){.kind = NEED_AT_LEAST, .value = holder.plan.length, .number = 1});
    twin->held_points = twin->nest;
    twin->body = nest->body = body;
    twin->nest = nest;
    values[COARSEN_X] = values[COARSEN_BLOCKS_X] = values[COARSEN_BLOCKS_Y] = 1;
    values[WARP_BLOCKS] = values[STAGE_DEPTH] = values[PREFETCH_DISTANCE] = values[COMBINE_BLOCKS] = 0;
}
