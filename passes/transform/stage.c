// Moves what a block reads in a loop through shared memory, a chunk of trips at a time and several chunks
// ahead. All threads copy each tile together, along memory, however they go on to read it.
//
//     for (k...) s += a[row * n + k];   =>   for (chunks) { copy a later tile; for (k...) s += tile[row][k];
//     }
//
// Legal when:
//   (1) every thread of the block runs the loop, as often as the others;
//   (2) nothing writes the array, and every trip reads it;
//   (3) the address depends on the counter and on one axis at most, and one of them runs along memory;
//   (4) lanes beyond the edge of the domain can keep in step (see edge.h);
//   (5) the tiles fit in 48 KB.
#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/alignment.h"
#include "passes/transform/distribute.h"
#include "passes/transform/edge.h"

// Laid out as memory is. A row is padded to an odd count of 16 bytes, which spreads a column over the banks.
typedef struct {
    Access load;
    const Dimension *dimension; // or NULL, if all threads read the same
    bool follows_counter;       // the counter runs along a row
    int rows, columns, pitch;
    const Var *array;
} Tile;

typedef LIST(Tile) TileList;

typedef struct {
    Twin *twin;
    VarList varying; // between the threads of a block
    VarList arrays;  // which one loop after another may use
    int depth;
} Stager;

typedef struct {
    const Stager *stager;
    const Stmt *chunks;
    const Var *lane;
    TileList tiles;
    bool at_edge;
} Pipeline;

static bool steps_by(Arena *arena, Poly bytes, const Var *var, int64_t size) {
    Poly stride, rest;
    return poly_split(arena, bytes, var, &stride, &rest) && poly_equal(stride, poly_constant(arena, size));
}

static bool shape_tile(const Pipeline *pipeline, Tile *tile) {
    const Stager *stager = pipeline->stager;
    Arena *arena = stager->twin->arena;
    const Poly bytes = tile->load.bytes;
    VarList changing = {0};
    collect_declared(arena, pipeline->chunks->body.items[0]->body, &changing);
    collect_written(arena, pipeline->chunks->body, &changing);
    int varying = 0;
    FOR_EACH (var, stager->varying)
        varying += poly_mentions(bytes, *var);
    FOR_EACH (dimension, stager->twin->dimensions)
        if (tile_size(dimension) > 1 && poly_mentions(bytes, dimension->axis.var))
            tile->dimension = dimension;
    if (varying != (tile->dimension != NULL) || poly_mentions_any(bytes, changing) ||
        reads_memory(tile->load.place->operands[0]))
        return false;

    const int size = (int)tile->load.place->type->size, trips = (int)pipeline->chunks->step->integer;
    const int points = tile->dimension ? tile_size(tile->dimension) : 1;
    tile->follows_counter = steps_by(arena, bytes, pipeline->lane, size);
    tile->rows = tile->follows_counter ? points : trips;
    tile->columns = tile->follows_counter ? trips : points;
    const int64_t vectors = divide_up((int64_t)tile->columns * size, WIDEST_ACCESS);
    tile->pitch = (int)(vectors | (tile->follows_counter && tile->rows > 1)) * WIDEST_ACCESS / size;
    return tile->follows_counter ||
           (tile->dimension && steps_by(arena, bytes, tile->dimension->axis.var, size));
}

static const Tile *tile_for(Arena *arena, TileList tiles, const Expr *place) {
    FOR_EACH (tile, tiles)
        if (place->op == OP_ELEMENT && place->var == tile->load.root &&
            place->type == tile->load.place->type && poly_equal(byte_offset(arena, place), tile->load.bytes))
            return tile;
    return NULL;
}

static bool find_array(Stager *stager, TileList others, Tile *tile) {
    Arena *arena = stager->twin->arena;
    const Type *type =
        array_of(arena, tile->load.place->type, (int64_t)stager->depth * tile->rows * tile->pitch);
    int64_t bytes = type->size;
    FOR_EACH (array, stager->arrays) {
        bool is_free = (*array)->type->element == type->element && (*array)->type->length == type->length;
        FOR_EACH (other, others)
            is_free &= other->array != *array;
        if (is_free) {
            tile->array = *array;
            return true;
        }
        bytes += (*array)->type->size;
    }
    if (bytes > MAX_STATIC_SHARED)
        return false;
    Var *array = new_var(arena, arena_format(arena, "%s_tile", tile->load.root->name), type, STORAGE_SHARED);
    array->align = WIDEST_ACCESS;
    APPEND(arena, stager->arrays, array);
    tile->array = array;
    return true;
}

static void find_tiles(Stager *stager, Pipeline *pipeline) {
    Twin *twin = stager->twin;
    const AccessList accesses = collect_accesses(twin->arena, pipeline->chunks->body);
    FOR_EACH (load, accesses) {
        Tile tile = {.load = *load};
        const char *name = load->root->name;
        if (load->kind != ACCESS_LOAD || load->root->storage == STORAGE_CONSTANT ||
            !poly_mentions(load->bytes, pipeline->lane) ||
            tile_for(twin->arena, pipeline->tiles, load->place))
            continue;
        if (may_change(twin, load->root) || !is_unconditional(load))
            note_missed(twin, PASS_STAGE, 2, load->stmt->at,
                        "`%s` is not staged: it is written, or read under a condition", name);
        else if (!shape_tile(pipeline, &tile))
            note_missed(twin, PASS_STAGE, 3, load->stmt->at,
                        "`%s` is not staged: a block reads no tile of it", name);
        else if (!find_array(stager, pipeline->tiles, &tile))
            note_missed(twin, PASS_STAGE, 5, load->stmt->at, "`%s` is not staged: shared memory is full",
                        name);
        else
            APPEND(twin->arena, pipeline->tiles, tile);
    }
}

static const Expr *in_tile(const Pipeline *pipeline, const Tile *tile, const Expr *slot, const Expr *row,
                           const Expr *column) {
    Arena *arena = pipeline->stager->twin->arena;
    const Expr *line = plus(arena, scaled(arena, slot, tile->rows), row);
    return element(arena, tile->load.place->type, tile->array,
                   plus(arena, scaled(arena, line, tile->pitch), column), NULL);
}

static const Expr *in_memory(const Pipeline *pipeline, const Tile *tile, const Expr *start, const Expr *row,
                             const Expr *column) {
    Arena *arena = pipeline->stager->twin->arena;
    const Dimension *dimension = tile->dimension;
    const Expr *place = replace_in_expr(arena, tile->load.place, use(arena, pipeline->chunks->var), start);
    place = replace_in_expr(arena, place, use(arena, pipeline->lane), tile->follows_counter ? column : row);
    if (!dimension)
        return place;
    const Expr *point = plus(arena, dimension->origin, tile->follows_counter ? row : column);
    return replace_in_expr(arena, place, use(arena, dimension->axis.var),
                           pipeline->at_edge ? clamped(arena, &dimension->axis, point) : point);
}

// How many elements one copy can move.
static int copy_length(const Pipeline *pipeline, const Tile *tile) {
    Twin *twin = pipeline->stager->twin;
    Arena *arena = twin->arena;
    const int size = (int)tile->load.place->type->size, row_bytes = tile->columns * size;
    int most = (int)least_of(twin->recipe.values[VECTORIZE_BYTES], row_bytes & -row_bytes);
    const Expr *row = use(arena, new_index(arena, "row", 0)),
               *column = use(arena, new_index(arena, "column", most));
    const Poly bytes = byte_offset(arena, in_memory(pipeline, tile, use(arena, pipeline->chunks->var),
                                                    tile->rows > 1 ? row : int_const(arena, 0), column));
    while (poly_constant_term(bytes) % most)
        most /= 2;
    const bool is_clamped = pipeline->at_edge && !tile->follows_counter;
    return is_clamped ? 1 : aligned_width(twin, tile->load.root, bytes, size, most) / size;
}

static const Expr *thread_in_block(const Twin *twin) {
    const Dimension *dimensions = twin->dimensions.items;
    const Expr *y = twin->dimensions.count > 1 ? dimensions[1].thread : int_const(twin->arena, 0);
    return plus(twin->arena, scaled(twin->arena, y, dimensions[0].threads), dimensions[0].thread);
}

static Block copy_tile(const Pipeline *pipeline, const Tile *tile, const Expr *slot, const Expr *start) {
    const Twin *twin = pipeline->stager->twin;
    Arena *arena = twin->arena;
    const int length = copy_length(pipeline, tile), threads = threads_of(twin);
    const int across = tile->columns / length, copies = across * tile->rows;
    LaneList lanes = {0};
    const Expr *part = add_lane(arena, &lanes, "part", (int)divide_up(copies, threads));
    const Expr *thread = thread_in_block(twin), *copy = plus(arena, scaled(arena, part, threads), thread);
    const bool keeps_column = threads % across == 0;
    const Expr *row =
        tile->rows == 1 ? int_const(arena, 0)
        : keeps_column  ? plus(arena, quotient(arena, thread, across), scaled(arena, part, threads / across))
                        : quotient(arena, copy, across);
    const Expr *column = scaled(arena, remainder_of(arena, keeps_column ? thread : copy, across), length);
    const Location at = tile->load.stmt->at;
    const Stmt *stmt = new_stmt(arena, (Stmt){.kind = STMT_COPY,
                                              .role = ROLE_ASYNC,
                                              .at = at,
                                              .target = in_tile(pipeline, tile, slot, row, column),
                                              .value = in_memory(pipeline, tile, start, row, column),
                                              .bytes = length * (int)tile->load.place->type->size});
    if (copies % threads)
        stmt = if_then(arena, at, below(arena, copy, int_const(arena, copies)), block_of(arena, stmt));
    return in_lane_loops(arena, block_of(arena, stmt), lanes);
}

static const Stmt *helper_call(Arena *arena, const char *callee) {
    return new_stmt(arena, (Stmt){.kind = STMT_EVAL,
                                  .value = call(arena, &type_void, callee, EFFECT_FENCE, (ExprList){0})});
}

static const Expr *slot_of(const Pipeline *pipeline, const Expr *start) {
    Arena *arena = pipeline->stager->twin->arena;
    return remainder_of(arena, quotient(arena, start, pipeline->chunks->step->integer),
                        pipeline->stager->depth);
}

// Starts the copies for the chunk `ahead` trips after `start`, if there is one.
static void request(const Pipeline *pipeline, const Expr *start, int64_t ahead, Block *out) {
    Arena *arena = pipeline->stager->twin->arena;
    const Expr *later = shifted(arena, start, ahead);
    Block copies = {0};
    FOR_EACH (tile, pipeline->tiles)
        append_block(arena, &copies, copy_tile(pipeline, tile, slot_of(pipeline, later), later));
    APPEND(arena, *out,
           if_then(arena, pipeline->chunks->at,
                   below(arena, start, shifted(arena, pipeline->chunks->end, -ahead)), copies));
    APPEND(arena, *out, helper_call(arena, "cuhone::commit_copies"));
}

typedef struct {
    const Pipeline *pipeline;
    const Expr *slot;
} Reader;

static const Expr *read_tile(Arena *arena, const Expr *expr, void *context) {
    const Reader *reader = context;
    const Tile *tile = tile_for(arena, reader->pipeline->tiles, expr);
    if (!tile)
        return expr;
    const Expr *trip = use(arena, reader->pipeline->lane);
    const Expr *place = tile->dimension ? use(arena, tile->dimension->place) : int_const(arena, 0);
    return tile->follows_counter ? in_tile(reader->pipeline, tile, reader->slot, place, trip)
                                 : in_tile(reader->pipeline, tile, reader->slot, trip, place);
}

// One barrier a chunk is enough: it tells that this chunk has arrived, and that the last one's slot is free.
static void add_pipeline(const Pipeline *pipeline, Block *out) {
    Arena *arena = pipeline->stager->twin->arena;
    const Stmt *chunks = pipeline->chunks, *barrier = new_stmt(arena, (Stmt){.kind = STMT_BARRIER});
    const int ahead = pipeline->stager->depth - 1;
    const int64_t trips = chunks->step->integer;
    const Var *early = new_index(arena, "early", 0), *slot = new_index(arena, "slot", 0);
    Block prolog = {0}, steady = {0};
    request(pipeline, scaled(arena, use(arena, early), trips), 0, &prolog);
    APPEND(arena, *out, lane_loop(arena, chunks->at, early, ahead, prolog));

    APPEND(arena, steady, helper_call(arena, arena_format(arena, "cuhone::await_copies<%d>", ahead - 1)));
    APPEND(arena, steady, barrier);
    request(pipeline, use(arena, chunks->var), ahead * trips, &steady);
    APPEND(arena, steady, declare(arena, chunks->at, slot, slot_of(pipeline, use(arena, chunks->var))));
    append_block(arena, &steady,
                 rewrite_exprs(arena, chunks->body, read_tile, &(Reader){pipeline, use(arena, slot)}));
    APPEND(arena, *out, with_body(arena, chunks, steady));
    APPEND(arena, *out, barrier);
}

static bool is_uniform(const Stager *stager, const Stmt *stmt) {
    if (stmt->kind == STMT_FOR)
        return !steers_loop(stmt, stager->varying) && !block_jumps_out(stmt->body);
    return stmt->kind == STMT_IF && !expr_mentions_any(stmt->value, stager->varying) &&
           !reads_memory(stmt->value);
}

static bool is_chunked(const Stmt *stmt, void *context) {
    (void)context;
    return stmt->role == ROLE_CHUNKS;
}

static Block stage_in(Stager *stager, Block block, bool at_edge) {
    Twin *twin = stager->twin;
    Block out = {0};
    FOR_EACH (item, block) {
        const Stmt *stmt = *item, *chunks = find_stmt((Block){item, 1}, is_chunked, NULL);
        Pipeline pipeline = {.stager = stager, .chunks = stmt, .at_edge = at_edge};
        if (chunks && !is_uniform(stager, stmt)) {
            note_missed(twin, PASS_STAGE, 1, chunks->at,
                        "the loop is not staged: threads differ in how they run it");
        } else if (stmt == chunks) {
            pipeline.lane = stmt->body.items[0]->var;
            find_tiles(stager, &pipeline);
        } else if (chunks) {
            Stmt *copy = with_body(twin->arena, stmt, stage_in(stager, stmt->body, at_edge));
            copy->otherwise = stage_in(stager, stmt->otherwise, at_edge);
            stmt = copy;
        }
        FOR_EACH (tile, pipeline.tiles)
            note_applied(twin, PASS_STAGE, tile->load.stmt->at,
                         "`%s` goes through shared memory in tiles of %d x %d, %d deep",
                         tile->load.root->name, tile->rows, tile->columns, stager->depth);
        if (pipeline.tiles.count)
            add_pipeline(&pipeline, &out);
        else
            APPEND(twin->arena, out, stmt);
    }
    return out;
}

void stage(Twin *twin) {
    const int depth = twin->recipe.values[STAGE_DEPTH];
    if (!depth || twin->nest->is_cooperative || !find_stmt(twin->body, is_chunked, NULL))
        return;
    if (!can_clamp(twin)) {
        note_missed(twin, PASS_STAGE, 4, (Location){0},
                    "nothing is staged: memory that the kernel writes decides its addresses or its loops");
        return;
    }
    Stager stager = {.twin = twin, .depth = depth < 2 ? 2 : depth};
    FOR_EACH (dimension, twin->dimensions)
        if (tile_size(dimension) > 1)
            APPEND(twin->arena, stager.varying, dimension->axis.var);
    stager.varying = influenced_by(twin->arena, twin->body, stager.varying);
    const Block interior = stage_in(&stager, twin->body, false);
    if (stager.arrays.count)
        twin->staged_edge = stage_in(&stager, twin->body, true);
    twin->body = interior;
}
