// Gives each thread several points, its lanes, along up to three axes. Work that is the same for all lanes
// is done once, and their loads are in flight together.
//
//     c[i] = a[i] * s;   =>   if (all four lanes exist) for (x = 0; x < 4; x++) c[i + x] = a[i + x] * s;
//                             else the same for those that do
// Legal when:
//   (1) no barrier is under a condition that differs between threads;
//   (2) the lanes' copies of a thread's own arrays stay small;
// and, for lanes that are whole blocks:
//   (3) the blocks reach the same barriers, and lanes beyond the grid can keep in step (see edge.h);
//   (4) their copies of the shared arrays fit in 48 KB.
#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/blocks.h"
#include "passes/transform/distribute.h"
#include "passes/transform/edge.h"
#include "passes/transform/interior.h"
#include "passes/transform/overhang.h"

enum { MAX_OWN_ARRAY_BYTES = 256 };

// A thread's lanes along one dimension.
typedef struct {
    const Dimension *dimension;
    const Expr *first; // the point of its first lane
    const Expr *point, *place;
    int length; // from its first lane to its last
} Share;

typedef struct {
    LIST(Share) shares;
    LaneList lanes;
    int points;
} Layout;

static void add_share(Twin *twin, Layout *layout, const Dimension *dimension) {
    Arena *arena = twin->arena;
    const char *name = dimension->axis.var->name;
    const int runs = dimension->lanes / dimension->run, gap = dimension->threads * dimension->run;
    const Expr *run = NULL;
    if (twin->warp_lane) {
        APPEND(arena, layout->lanes, (Lane){twin->warp_lane, runs});
        run = use(arena, twin->warp_lane);
    } else {
        run = add_lane(arena, &layout->lanes, arena_format(arena, "%s_run", name), runs);
    }
    const Expr *lane = add_lane(arena, &layout->lanes, arena_format(arena, "%s_lane", name), dimension->run);
    const Expr *offset = plus(arena, scaled(arena, run, gap), lane);
    const Expr *start = scaled(arena, dimension->thread, dimension->run);
    const Var *first = new_index(arena, name, dimension->run);
    APPEND(arena, twin->prologue,
           declare(arena, twin->nest->kernel->at, first, plus(arena, dimension->origin, start)));
    APPEND(arena, layout->shares,
           (Share){dimension, use(arena, first), plus(arena, use(arena, first), offset),
                   plus(arena, start, offset), (runs - 1) * gap + dimension->run});
    layout->points *= dimension->lanes;
}

// Whether a tile can cross an end of the axis.
static bool has_edge(const Dimension *dimension) {
    const Axis *axis = &dimension->axis;
    const int size = tile_size(dimension);
    const bool is_tiled_exactly = axis->begin->op == OP_INT && axis->end->op == OP_INT &&
                                  axis->begin->integer % size == 0 && axis->end->integer % size == 0;
    return size > 1 && !is_tiled_exactly;
}

static Block at_points(const Twin *twin, const Layout *layout, Block body, bool clamps) {
    Arena *arena = twin->arena;
    FOR_EACH (share, layout->shares) {
        const Dimension *dimension = share->dimension;
        const Expr *point =
            clamps && has_edge(dimension) ? clamped(arena, dimension, share->point) : share->point;
        body = replace_in_block(arena, body, use(arena, dimension->axis.var), point);
        body = replace_in_block(arena, body, use(arena, dimension->place), share->place);
    }
    return body;
}

typedef enum { THIS_LANE, ANY_LANE, EVERY_LANE, WHOLE_TILE } Extent;

static const Expr *is_within(const Twin *twin, const Layout *layout, Extent extent) {
    Arena *arena = twin->arena;
    const Expr *condition = bool_const(arena, true);
    FOR_EACH (share, layout->shares) {
        const Dimension *dimension = share->dimension;
        const Axis *axis = &dimension->axis;
        if (has_edge(dimension))
            condition = both(arena, condition,
                             extent == THIS_LANE  ? all_within(arena, axis, share->point, 1)
                             : extent == ANY_LANE ? any_within(arena, axis, share->first, share->length)
                             : extent == EVERY_LANE
                                 ? all_within(arena, axis, share->first, share->length)
                                 : all_within(arena, axis, dimension->origin, tile_size(dimension)));
    }
    return condition;
}

// Where a point's work is long, the edge is as slow as the whole launch unless it keeps all of its lanes
// in flight. Elsewhere it should above all be small.
static Block edge_of(const Twin *twin, const Layout *layout) {
    Arena *arena = twin->arena;
    const Expr *exists = is_within(twin, layout, THIS_LANE);
    const LaneList lanes = layout->lanes;
    if (twin->staged_edge.count || twin->nest->is_cooperative) { // every thread must reach the barriers
        const Block body = twin->staged_edge.count ? twin->staged_edge : twin->body;
        return distribute(arena, masked(arena, at_points(twin, layout, body, true), exists), lanes);
    }

    Block edge = {0};
    if (can_clamp(twin)) {
        const int outer = find_rolled_loop(twin->body) ? 0 : lanes.count - 1;
        edge = masked(arena, at_points(twin, layout, twin->body, true), exists);
        edge = distribute(arena, edge, (LaneList){lanes.items + outer, lanes.count - outer});
        edge = in_rolled_loops(arena, edge, (LaneList){lanes.items, outer});
    } else {
        edge = block_of(arena,
                        if_then(arena, (Location){0}, exists, at_points(twin, layout, twin->body, false)));
        edge = in_rolled_loops(arena, edge, lanes);
    }
    return block_of(arena, if_then(arena, (Location){0}, is_within(twin, layout, ANY_LANE), edge));
}

static bool can_coarsen(Twin *twin, int points) {
    Arena *arena = twin->arena;
    VarList varying = {0}, declared = {0};
    FOR_EACH (axis, twin->nest->axes)
        APPEND(arena, varying, axis->var);
    const Stmt *stmt = find_divergent_barrier(arena, twin->nest->body, varying);
    if (stmt)
        return note_missed(twin, PASS_COARSEN, 1, stmt->at,
                           "only some threads may reach a barrier in here; let all of them reach it");
    collect_declared(arena, twin->body, &declared);
    FOR_EACH (var, declared)
        if (points > 1 && (*var)->type->kind == TYPE_ARRAY &&
            (*var)->type->size * points > MAX_OWN_ARRAY_BYTES)
            return note_missed(twin, PASS_COARSEN, 2, (Location){0},
                               "%d copies of `%s` would not fit in registers", points, (*var)->name);
    return true;
}

static AxisRangeList ranges_of(Arena *arena, const Layout *layout, bool of_tile) {
    AxisRangeList ranges = {0};
    FOR_EACH (share, layout->shares) {
        const Dimension *dimension = share->dimension;
        APPEND(arena, ranges,
               of_tile ? (AxisRange){&dimension->axis, dimension->origin, tile_size(dimension)}
                       : (AxisRange){&dimension->axis, share->first, share->length});
    }
    return ranges;
}

// The interior's test is loosened along x and tightened along y.
static Block overhanging(Twin *twin, const Layout *layout, const Expr **is_inside) {
    Arena *arena = twin->arena;
    const Share *x = &layout->shares.items[layout->shares.count - 1],
                *y = &layout->shares.items[layout->shares.count - 2];
    const Axis *along = &x->dimension->axis;
    const Layout others = {{layout->shares.items, layout->shares.count - 2}, layout->lanes, layout->points};
    *is_inside =
        both(arena, is_within(twin, &others, EVERY_LANE),
             both(arena, all_within(arena, &y->dimension->axis, shifted(arena, y->first, -1), y->length + 2),
                  any_within(arena, along, x->first, x->length)));
    twin->overhangs = true;
    return with_overhanging_stores(arena, twin->body, all_within(arena, along, x->first, x->length),
                                   all_within(arena, along, x->point, 1));
}

static const Stmt *interior_or_edge(Twin *twin, const Layout *layout) {
    Arena *arena = twin->arena;
    const bool has_lanes = layout->points > 1, is_staged = twin->staged_edge.count;
    if (is_staged && !has_lanes && !twin->edge_is_slower) // then it can serve all tiles
        return if_then(arena, (Location){0}, bool_const(arena, true), edge_of(twin, layout));

    const bool goes_by_tile =
        is_staged || twin->nest->is_cooperative || (has_lanes && find_rolled_loop(twin->body));
    const Expr *is_whole = is_within(twin, layout, goes_by_tile ? WHOLE_TILE : EVERY_LANE),
               *is_inside = is_whole;
    Block body = twin->body;
    if (has_lanes && !is_staged)
        body = without_boundary_tests(twin, body, ranges_of(arena, layout, goes_by_tile), &is_inside);
    if (layout->shares.count > 1 && !goes_by_tile && is_inside == is_whole && can_overhang(twin))
        body = overhanging(twin, layout, &is_inside);

    Stmt *choice = if_then(arena, (Location){0}, is_inside,
                           distribute(arena, at_points(twin, layout, body, false), layout->lanes));
    choice->role = ROLE_INTERIOR;
    if ((has_lanes || is_staged) && !is_int(is_inside, 1))
        choice->otherwise = edge_of(twin, layout);
    return choice;
}

void coarsen(Twin *twin) {
    Arena *arena = twin->arena;
    Layout layout = {.points = 1};
    for (int d = twin->dimensions.count - 1; d >= 0; d--)
        add_share(twin, &layout, &twin->dimensions.items[d]);
    twin->is_refused = !can_coarsen(twin, layout.points) || !copy_shared_arrays(twin);
    if (twin->is_refused)
        return;

    const Stmt *choice = interior_or_edge(twin, &layout);
    twin->body = twin->prologue;
    append_block(arena, &twin->body, twin->warp_registers);
    APPEND(arena, twin->body, if_then(arena, (Location){0}, twin->has_points, block_of(arena, choice)));
    FOR_EACH (dimension, twin->dimensions)
        if (dimension->lanes > 1)
            note_applied(twin, PASS_COARSEN, (Location){0}, "each thread takes %d values of `%s`",
                         dimension->lanes, dimension->axis.var->name);
}
