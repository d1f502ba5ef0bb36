// Cuts counted loops into chunks of lanes, which later passes load as one, and jams the lanes of an outer
// loop into its inner loops. A loop whose inner loops all lie in branches is cut like an inner one. A short
// loop with constant bounds becomes lanes as a whole.
//
//     for (k = 0; k < n; k++) f(k);   =>   for (k = 0; k < whole; k += 4) for (u = 0; u < 4; u++) f(k + u);
//                                          for (k = whole; k < n; k++) f(k);
// Legal when:
//   (1) the loop has no jump and no barrier;
//   (2) its count of trips fits an int, by proof or by a launch-time check;
// and, to jam it:
//   (3) its trips share no memory that one of them writes;
//   (4) what they hand on in variables is touched only after the inner loops.
// It also leaves a loop alone unless:
//   (5) no trip fills a row of a thread's own table with integer minima or maxima of the last row.
#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/distribute.h"
#include "passes/transform/twin.h"

enum { MAX_WHOLE_TRIPS = 32, MAX_UNROLLED_STMTS = 256 };

static int64_t unrolled_size(Block block) {
    int64_t size = 0;
    FOR_EACH (stmt, block)
        size += (*stmt)->role == ROLE_LANES
                    ? (*stmt)->end->integer * unrolled_size((*stmt)->body)
                    : 1 + unrolled_size((*stmt)->body) + unrolled_size((*stmt)->otherwise);
    return size;
}

static bool shares_no_memory(Twin *twin, const Stmt *loop) {
    Arena *arena = twin->arena;
    const AccessList accesses = collect_accesses(arena, loop->body);
    VarList written = {0};
    collect_written(arena, loop->body, &written);
    VarList changing = written;
    collect_declared(arena, loop->body, &changing);
    Needs needs = twin->needs;
    FOR_EACH (root, written)
        if (!iterations_are_apart(arena, accesses_of(arena, accesses, *root), loop->var, changing, &needs))
            return false;
    twin->needs = needs;
    return true;
}

static Block body_of_trip(Arena *arena, const Stmt *loop, const Expr *trip) {
    const Expr *value = plus(arena, loop->begin, times(arena, trip, loop->step));
    return replace_in_block(arena, loop->body, use(arena, loop->var), value);
}

// The trips from `first` on, as a loop over lanes.
static const Stmt *lanes_of_trips(Twin *twin, const Stmt *loop, const Expr *first, int count,
                                  const char *name) {
    Arena *arena = twin->arena;
    Var *lane = new_var(arena, name, &type_int, STORAGE_LOCAL);
    lane->is_ordered = !shares_no_memory(twin, loop);
    return lane_loop(arena, loop->at, lane, count,
                     body_of_trip(arena, loop, plus(arena, first, use(arena, lane))));
}

// Where the last thread of a block starts, in a loop like `for (i = threadIdx.x; i < n; i += blockDim.x)`.
// Counting trips from there gives all threads the same chunks.
static const Expr *latest_begin(const Twin *twin, const Stmt *loop) {
    Arena *arena = twin->arena;
    const Expr *begin = loop->begin;
    FOR_EACH (axis, twin->nest->axes) {
        if (axis->end->op == OP_INT && loop->step->op == OP_INT &&
            axis->end->integer <= loop->step->integer &&
            poly_steps_by(arena, poly_of(arena, begin), axis->var, 1))
            begin = replace_in_expr(arena, begin, use(arena, axis->var), shifted(arena, axis->end, -1));
    }
    return begin;
}

static bool is_block_stride(const Twin *twin, const Stmt *loop) {
    return twin->nest->is_cooperative && loop->begin->op == OP_VAR && latest_begin(twin, loop) != loop->begin;
}

// Constant bounds can lie further apart than an int counts.
static bool has_distant_ends(const Stmt *loop) {
    const int64_t step = loop->step->op == OP_INT ? loop->step->integer : 1;
    return loop->begin->op == OP_INT && loop->end->op == OP_INT &&
           loop->end->integer - loop->begin->integer + step - 1 > INT32_MAX;
}

// How many trips every thread makes at least. NULL if that cannot be shown to fit an int.
static const Expr *trip_count(Twin *twin, const Stmt *loop, Ranges ranges) {
    Arena *arena = twin->arena;
    if (loop->var->type != &type_int || has_distant_ends(loop))
        return NULL;
    const Expr *begin = latest_begin(twin, loop);
    const Expr *length = plus(arena, minus(arena, arithmetic(arena, OP_MAX, loop->end, begin), begin),
                              shifted(arena, loop->step, -1));
    if (length->op != OP_INT && !(is_int(begin, 0) && is_int(loop->step, 1))) {
        const Expr *enclosed = enclosure(arena, ranges, length);
        if (!enclosed)
            return NULL;
        add_need(arena, &twin->needs, (Need){.kind = NEED_FITS, .value = enclosed, .number = 4});
    }
    return arithmetic(arena, OP_DIV, length, loop->step);
}

// Adds the loop over chunks, with an empty body, and the loop over the trips that are left.
static Stmt *strip_mine(Arena *arena, const Stmt *loop, const Expr *trips, int factor, Block *out) {
    const Expr *whole = scaled(arena, quotient(arena, trips, factor), factor);
    if (whole->op != OP_INT) {
        const Var *var = new_index(arena, arena_format(arena, "%s_whole", loop->var->name), factor);
        APPEND(arena, *out, declare(arena, loop->at, var, whole));
        whole = use(arena, var);
    }
    Stmt *chunks = counted_loop(arena, loop->at, new_index(arena, loop->var->name, factor),
                                int_const(arena, 0), whole, (Block){0});
    chunks->step = int_const(arena, factor);
    chunks->role = ROLE_CHUNKS;
    chunks->unroll = 1;
    APPEND(arena, *out, chunks);

    Stmt *leftover = new_stmt(arena, *fresh_copy(arena, block_of(arena, loop)).items[0]);
    leftover->begin = plus(arena, loop->begin, times(arena, whole, loop->step));
    leftover->role = ROLE_LEFTOVER;
    leftover->unroll = 0;
    if (!same_expr(whole, trips) || loop->begin->op != OP_INT)
        APPEND(arena, *out, leftover);
    return chunks;
}

// The first statement that touches what one trip hands to the next.
static int find_carrier(Arena *arena, Block body) {
    VarList written = {0}, declared = {0};
    collect_written(arena, body, &written);
    collect_declared(arena, body, &declared);
    for (int i = 0; i < body.count; i++)
        FOR_EACH (var, written)
            if ((*var)->storage == STORAGE_LOCAL && !vars_contain(declared, *var) &&
                stmt_mentions(body.items[i], *var))
                return i;
    return body.count;
}

static bool can_jam(Twin *twin, const Stmt *loop, int carrier) {
    Arena *arena = twin->arena;
    const Block parallel = block_slice(arena, loop->body, 0, carrier);
    if (!find_rolled_loop(parallel))
        return note_missed(
            twin, PASS_UNROLL, 4, loop->at,
            "the loop over `%s` is not jammed: its inner loop continues the previous trip's work",
            loop->var->name);
    return shares_no_memory(twin, loop) ||
           note_missed(twin, PASS_UNROLL, 3, loop->at,
                       "the loop over `%s` is not jammed: its trips may meet in memory", loop->var->name);
}

static Block jammed_body(Arena *arena, const Stmt *loop, const Var *chunk, int factor, int carrier) {
    LaneList lanes = {0};
    const Expr *lane = add_lane(arena, &lanes, arena_format(arena, "%s_lane", loop->var->name), factor);
    const Block body = body_of_trip(arena, loop, plus(arena, use(arena, chunk), lane));
    Block jammed = block_slice(arena, body, 0, carrier);
    if (carrier < body.count)
        APPEND(arena, jammed, serial(arena, block_slice(arena, body, carrier, body.count), lanes.items[0]));
    return distribute(arena, jammed, lanes);
}

static Block unroll_in(Twin *twin, Block block, Ranges ranges, bool may_jam);

static bool nests_loops(const Stmt *stmt, void *context) {
    (void)context;
    return is_loop(stmt) && find_rolled_loop(stmt->body);
}

static bool try_jam(Twin *twin, const Stmt *loop, const Expr *trips, Ranges ranges, Block *out) {
    Arena *arena = twin->arena;
    const int factor = twin->recipe.values[UNROLL_JAM], carrier = find_carrier(arena, loop->body);
    if (factor == 1 || (trips->op == OP_INT && trips->integer < factor) ||
        find_stmt(loop->body, nests_loops, NULL) || !can_jam(twin, loop, carrier))
        return false;
    Stmt *chunks = strip_mine(arena, loop, trips, factor, out);
    chunks->role = ROLE_NONE;
    twin->jammed_trips = factor;
    chunks->body = unroll_in(twin, jammed_body(arena, loop, chunks->var, factor, carrier),
                             ranges_inside(arena, ranges, chunks), false);
    note_applied(twin, PASS_UNROLL, loop->at, "%d trips of the loop over `%s` share its inner loop", factor,
                 loop->var->name);
    return true;
}

// The threads of a block go through the trips that only some of them make together, too.
static const Stmt *in_step(Arena *arena, const Stmt *leftover, const Expr *first) {
    const Expr *counter = use(arena, leftover->var), *value = plus(arena, counter, first);
    Stmt *loop = with_body(arena, leftover,
                           block_of(arena, if_then(arena, leftover->at, below(arena, value, leftover->end),
                                                   replace_in_block(arena, leftover->body, counter, value))));
    loop->begin = collected(arena, minus(arena, leftover->begin, first));
    return loop;
}

// Whether the loop's own loads count, since only some of its trips come to its inner loops.
static bool filters(Arena *arena, const Stmt *loop) {
    FOR_EACH (stmt, loop->body)
        if ((*stmt)->kind != STMT_IF && find_rolled_loop((Block){stmt, 1}))
            return false;
    const AccessList accesses = collect_accesses(arena, loop->body);
    FOR_EACH (load, accesses)
        if (load->kind == ACCESS_LOAD && load->root->storage == STORAGE_PARAM && !load->path.count &&
            poly_mentions(load->bytes, loop->var))
            return true;
    return false;
}

static bool try_chunks(Twin *twin, const Stmt *loop, const Expr *trips, Block *out) {
    Arena *arena = twin->arena;
    const int factor = twin->recipe.values[UNROLL_FACTOR];
    if ((trips->op == OP_INT && trips->integer < factor) || !collect_accesses(arena, loop->body).count)
        return false;
    Stmt *chunks = strip_mine(arena, loop, trips, factor, out);
    chunks->role = find_rolled_loop(loop->body) ? ROLE_NONE : ROLE_CHUNKS; // which other passes take apart
    chunks->body = block_of(arena, lanes_of_trips(twin, loop, use(arena, chunks->var), factor,
                                                  arena_format(arena, "%s_lane", loop->var->name)));
    if (is_block_stride(twin, loop))
        out->items[out->count - 1] = in_step(arena, out->items[out->count - 1], loop->begin);
    note_applied(twin, PASS_UNROLL, loop->at, "the loop over `%s` takes %d trips at a time", loop->var->name,
                 factor);
    return true;
}

static bool is_straight(const Stmt *loop) {
    return !block_jumps_out(loop->body) && !find_synchronisation(loop->body);
}

// A cell of a table of integers that is chosen from other cells, as in an edit distance.
static bool fills_table(const Stmt *stmt, void *context) {
    (void)context;
    const Expr *cell = stmt->target, *value = stmt->value;
    return cell && cell->op == OP_ELEMENT && !is_memory(cell) && is_integer(cell->type) &&
           expr_mentions(value, cell->var) &&
           (expr_has_op(value, OP_MIN) || expr_has_op(value, OP_MAX) || expr_has_op(value, OP_SELECT));
}

static bool try_unroll(Twin *twin, const Stmt *loop, Ranges ranges, bool may_jam, Block *out) {
    const bool is_outer = find_rolled_loop(loop->body) &&
                          (twin->recipe.values[UNROLL_FACTOR] == 1 || !filters(twin->arena, loop));
    if (is_outer ? !may_jam || twin->recipe.values[UNROLL_JAM] == 1
                 : twin->recipe.values[UNROLL_FACTOR] == 1 && !is_block_stride(twin, loop))
        return false;
    if (!is_straight(loop))
        return note_missed(twin, PASS_UNROLL, 1, loop->at,
                           "the loop over `%s` is not unrolled: it has a jump or a barrier", loop->var->name);
    if (!is_outer && find_kind(loop->body, STMT_FOR) && find_stmt(loop->body, fills_table, NULL))
        return note_missed(
            twin, PASS_UNROLL, 5, loop->at,
            "the loop over `%s` is not unrolled: nvcc can take minutes for many rows of its table",
            loop->var->name);
    const Expr *trips = trip_count(twin, loop, ranges);
    if (!trips)
        return note_missed(twin, PASS_UNROLL, 2, loop->at,
                           "the loop over `%s` is not unrolled: the launcher cannot bound its trips",
                           loop->var->name);
    return is_outer ? try_jam(twin, loop, trips, ranges, out) : try_chunks(twin, loop, trips, out);
}

typedef struct {
    Twin *twin;
    bool may_jam;
} Unroller;

static bool unroll_counted(const Stmt *stmt, Ranges ranges, Block *out, void *context) {
    const Unroller *unroller = context;
    return stmt->kind == STMT_FOR && stmt->role == ROLE_NONE &&
           try_unroll(unroller->twin, stmt, ranges, unroller->may_jam, out);
}

static Block unroll_in(Twin *twin, Block block, Ranges ranges, bool may_jam) {
    return replace_outermost(twin->arena, block, ranges, unroll_counted, &(Unroller){twin, may_jam});
}

static void unroll_if_short(Arena *arena, const Stmt *loop, Block *out, void *context) {
    Twin *twin = context;
    const bool is_constant = loop->kind == STMT_FOR && loop->role == ROLE_NONE &&
                             loop->var->type == &type_int && loop->begin->op == OP_INT &&
                             loop->end->op == OP_INT && loop->step->op == OP_INT && !has_distant_ends(loop);
    const int64_t trips =
        is_constant ? divide_up(loop->end->integer - loop->begin->integer, loop->step->integer) : 0;
    if (trips > 0 && trips <= MAX_WHOLE_TRIPS && trips * unrolled_size(loop->body) <= MAX_UNROLLED_STMTS &&
        is_straight(loop) && !find_rolled_loop(loop->body)) {
        note_applied(twin, PASS_UNROLL, loop->at, "the loop over `%s` is unrolled whole", loop->var->name);
        loop = lanes_of_trips(twin, loop, int_const(arena, 0), (int)trips, loop->var->name);
    }
    APPEND(arena, *out, loop);
}

void unroll(Twin *twin) {
    if (twin->settings->skipped[PASS_UNROLL])
        return;
    twin->body = rewrite_stmts(twin->arena, twin->body, unroll_if_short, twin);
    twin->body = unroll_in(twin, twin->body, nest_ranges(twin->arena, twin->nest), true);
}
