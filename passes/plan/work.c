#include "passes/plan/work.h"

#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/plan/footprint.h"
#include "passes/plan/operations.h"

#include <math.h>

enum {
    WIDE_ROW = (1 << 23) + 128, // an argument that keeps rows apart, whatever the size is
    L1_SHARE = 48 << 10,        // what one block can count on finding again
    NVCC_UNROLL = 4,
    UNKNOWN_TRIPS = 16,
    BASE_REGISTERS = 18,
    BARRIER_CYCLES = 40,
    BLOCKS_IN_STEP = 4,  // neighbours that reach memory at about the same time
    HALF_SPEED_RUN = 48, // DRAM moves runs of this many bytes at half its speed
};

typedef struct {
    const Stmt *stmt;
    double trips;
} Level;

// The accesses to one array in one loop share what they bring into the caches.
typedef struct {
    const Var *root;
    const Stmt *loop;
    bool is_store;
    double requested, block_bytes, grid_bytes;
    double run;              // of neighbouring bytes that are touched at about the same time
    LIST(int64_t) addresses; // one for each access
} Stream;

typedef struct {
    const Twin *twin;
    const CuhoneDevice *device;
    bool is_original;
    double grid[3], warps, argument;
    VarList written;
    LIST(Stream) streams;
    Work work;
} Counter;

// Where the walk is.
typedef struct {
    Sample sample;
    LIST(Level) loops;
    LaneScope lanes;
    const Stmt *rolled; // the innermost loop that is not over lanes
    double repeats;     // trips of all such loops
    double overlap;     // how many trips' loads are in flight together
    double *pending;    // the latency of the loads that were issued and not yet waited for
    int registers;
    bool is_edge; // whose traffic the interior's already stands for
} Site;

static double difference(Sample from, Sample to, const Expr *place) {
    return (double)sample_address(&to, place) - (double)sample_address(&from, place);
}

// Sweeps `*index`, a field of `moved`, over `count` steps. An index that is taken apart by / and % goes along
// a row for a power of two of steps, and then from row to row. Returns whether the address moves at all.
static bool sweep_index(Box *box, const Site *site, const Expr *place, Sample *moved, int64_t *index,
                        int64_t step, double count) {
    *index = step;
    const double stride = difference(site->sample, *moved, place);
    int64_t near = 1;
    while ((double)near < count && near <= 1024 &&
           difference(site->sample, *moved, place) == stride * (double)near) {
        near *= 2;
        *index = near * step;
    }
    const double along = near > 1024 ? count : fmin((double)near, count),
                 across = difference(site->sample, *moved, place);
    add_sweep(box, stride, along);
    add_sweep(box, across, count / along);
    return stride != 0 || across != 0;
}

// What one block touches, counting again what an outer loop comes back to after it has left the cache.
static double block_footprint(const Counter *counter, const Site *site, const Expr *place, int bytes,
                              Box *box, double *run) {
    for (int d = 0; d < 3; d++) {
        Sample moved = site->sample;
        sweep_index(box, site, place, &moved, &moved.thread[d], 1, counter->twin->block[d]);
    }
    double rounds = 1;
    Box at_once = *box;
    bool is_at_once = true;
    for (int i = site->loops.count - 1; i >= 0; i--) {
        const Level *level = &site->loops.items[i];
        is_at_once &= level->stmt->role == ROLE_LANES;
        Sample moved = site->sample;
        moved.stepped = level->stmt->var;
        const int64_t step = level->stmt->step ? sample_value(&site->sample, level->stmt->step) : 0;
        if (!sweep_index(box, site, place, &moved, &moved.step, step, level->trips) &&
            level->stmt->role != ROLE_LANES && box_bytes(box, bytes) > L1_SHARE)
            rounds *= level->trips;
        at_once = is_at_once ? *box : at_once;
    }
    Sample next = site->sample;
    next.block[0]++;
    add_sweep(&at_once, difference(site->sample, next, place), fmin(counter->grid[0], BLOCKS_IN_STEP));
    *run = fmax(*run, box_run(&at_once, bytes));
    return rounds * box_bytes(box, bytes);
}

static Stream *stream_of(Counter *counter, const Site *site, const Expr *place, bool is_store) {
    FOR_EACH (stream, counter->streams)
        if (stream->root == place->var && stream->loop == site->rolled && stream->is_store == is_store)
            return stream;
    APPEND(counter->twin->arena, counter->streams,
           (Stream){place->var, site->rolled, is_store, 0, 0, 0, 0, {0}});
    return &counter->streams.items[counter->streams.count - 1];
}

// The stream's accesses so far that lie close to this one, as if they were evenly spaced.
static void sweep_neighbours(Arena *arena, Stream *stream, int64_t address, Box *box) {
    enum { CLOSE = 1 << 16 };
    double least = 0, most = 0, count = 1;
    FOR_EACH (other, stream->addresses) {
        const double distance = (double)*other - (double)address;
        if (distance == 0 || fabs(distance) > CLOSE)
            continue;
        least = fmin(least, distance);
        most = fmax(most, distance);
        count++;
    }
    add_sweep(box, (most - least) / fmax(count - 1, 1), count);
    APPEND(arena, stream->addresses, address);
}

static void count_global(Counter *counter, const Site *site, const Expr *place, int bytes, AccessKind kind,
                         double issued) {
    const WarpAccess request = sample_warp(site->sample, counter->twin->block, place, bytes);
    const double requests = issued * site->repeats,
                 requested = requests * request.sectors * SECTOR_BYTES * counter->warps;
    counter->work.memory_cycles +=
        requests *
        fmax(bytes > 4 ? fmax(request.lines, 1.4 * (request.lines - bytes / 4.0)) : (request.lines + 1) / 2.0,
             fmax(request.sectors / 4.0, bytes / 8.0));
    if (site->is_edge) {
        *site->pending = fmax(*site->pending, L2_LATENCY);
        return;
    }

    // L2 spends as long on a request as on a sector of it.
    const double l2_weight = (1 + (double)request.lines / request.sectors) / 1.25;
    Box box = {0};
    Stream *stream = stream_of(counter, site, place, kind != ACCESS_LOAD);
    sweep_neighbours(counter->twin->arena, stream, sample_address(&site->sample, place), &box);
    stream->requested += requested;
    double fetched =
        fmin(stream->requested, block_footprint(counter, site, place, bytes, &box, &stream->run));
    for (int d = 0; d < 3; d++) {
        Sample next = site->sample;
        next.block[d]++;
        add_sweep(&box, difference(site->sample, next, place), counter->grid[d]);
    }
    stream->grid_bytes =
        fmax(stream->grid_bytes, fmin(box_bytes(&box, bytes), stream->requested * counter->work.blocks));
    if (kind != ACCESS_LOAD) { // stores go straight through to L2, and slower than loads
        stream->block_bytes += requested * (1 + 3.0 * request.lines / request.sectors);
        if (kind == ACCESS_CALL && (request.has_conflicts || request.sectors > 8 * bytes / 4))
            counter->work.serial_atomics +=
                requests * counter->warps * counter->work.blocks * (request.sectors == 1 ? 1 : 4);
        return;
    }
    // Lines that many warps each take a little of at a time push each other out.
    if (request.lines > 8 && counter->work.blocks * counter->warps > 16.0 * counter->device->multiprocessors)
        fetched = fmax(fetched, requested / 2);
    stream->block_bytes = fmax(stream->block_bytes, fetched * l2_weight);
    const bool is_streamed = 4 * stream->grid_bytes > fetched * counter->work.blocks &&
                             stream->grid_bytes > counter->device->l2_bytes / 2;
    const double misses = fmin(1, fetched / stream->requested * issued * site->overlap);
    const double slowest = 1 + fmin(issued, 64) / 128; // a warp waits for the last of its loads
    const double latency = L1_LATENCY + misses * (is_streamed ? DRAM_LATENCY : L2_LATENCY) * slowest;
    *site->pending = fmax(*site->pending, latency * (1 + has_loaded_address(place)) / site->overlap);
}

static void count_instructions(Counter *counter, const Site *site, double count) {
    counter->work.code_size += count;
    counter->work.instructions += count * site->repeats;
}

static void count_access(Counter *counter, const Site *site, const Expr *place, int bytes, AccessKind kind) {
    LaneScope lanes = site->lanes;
    const double issued = kind == ACCESS_CALL ? leave_lanes(&lanes) : lane_copies(&lanes, place);
    if (site->repeats == 0)
        return;
    const bool is_global = place->var->storage == STORAGE_PARAM || place->var->storage == STORAGE_GLOBAL;
    count_instructions(counter, site, issued * (is_global ? 2 : 1));
    if (is_global) {
        count_global(counter, site, place, bytes, kind, issued);
    } else if (place->var->storage == STORAGE_SHARED) {
        counter->work.memory_cycles +=
            issued * site->repeats *
            sample_warp(site->sample, counter->twin->block, place, bytes).bank_cycles;
        *site->pending = fmax(*site->pending, kind == ACCESS_LOAD ? L1_LATENCY / site->overlap : 0);
    }
}

static void count_loads(Counter *counter, const Site *site, const Expr *expr, AccessKind kind) {
    for (int i = 0; expr && i < expr->count; i++)
        count_loads(counter, site, expr->operands[i], expr->op == OP_ADDRESS ? ACCESS_CALL : ACCESS_LOAD);
    if (expr && is_memory(expr))
        count_access(counter, site, expr, (int)expr->type->size, kind);
}

static void wait_for_loads(Counter *counter, const Site *site) {
    const Stmt *loop = site->rolled;
    const bool is_pipelined =
        loop && (loop->role == ROLE_RING || (loop->role == ROLE_CHUNKS && find_synchronisation(loop->body)));
    counter->work.stall_cycles += *site->pending * site->repeats;
    counter->work.exposed_cycles += is_pipelined ? 0 : *site->pending * site->repeats;
    *site->pending = 0;
}

static double trips_of(const Counter *counter, const Site *site, const Stmt *loop) {
    if (loop->kind != STMT_FOR)
        return UNKNOWN_TRIPS;
    if (loop->role == ROLE_TILES)
        return site->loops.count
                   ? 1
                   : ceil(counter->grid[0] * counter->grid[1] * counter->grid[2] / counter->work.blocks);
    Sample sample = site->sample, elsewhere = sample;
    sample.argument = elsewhere.argument = (int64_t)counter->argument;
    sample.block[0] = sample.block[1] = sample.block[2] = 0;
    elsewhere.block[0] = elsewhere.block[1] = elsewhere.block[2] = 0;
    elsewhere.thread[0] = 1;
    const int64_t step = most_of(sample_value(&sample, loop->step), 1);
    const int64_t length = sample_value(&sample, loop->end) - sample_value(&sample, loop->begin);
    const int64_t other = sample_value(&elsewhere, loop->end) - sample_value(&elsewhere, loop->begin);
    const bool depends_on_data = fabs((double)(length - other)) > 64.0 * (double)step;
    return depends_on_data ? UNKNOWN_TRIPS : (double)divide_up(most_of(length, 0), step);
}

static bool stores_to_global(const Stmt *stmt, void *context) {
    (void)context;
    return stmt->target && is_memory(stmt->target) && stmt->target->var->storage != STORAGE_SHARED;
}

static double overlap_in(const Counter *counter, const Stmt *loop) {
    const int ring = counter->twin->recipe.values[PREFETCH_DISTANCE];
    if (loop->role ==
        ROLE_RING) // a warp has few scoreboards, so it also waits for loads that it does not need yet
        return 0.45 * ring / (ring + 1.0);
    const bool is_rolled = loop->unroll == 1 || find_rolled_loop(loop->body) || block_jumps_out(loop->body) ||
                           find_synchronisation(loop->body) ||
                           (counter->is_original && find_stmt(loop->body, stores_to_global, NULL));
    return is_rolled ? 1 : NVCC_UNROLL;
}

static void count_block(Counter *counter, Site site, Block block);

static void count_loop(Counter *counter, Site site, const Stmt *loop) {
    Arena *arena = counter->twin->arena;
    const double trips = trips_of(counter, &site, loop), before = counter->work.instructions;
    APPEND(arena, site.loops, (Level){loop, trips});
    if (loop->var)
        APPEND(arena, site.sample.definitions, (Definition){loop->var, loop->begin});
    if (loop->role == ROLE_LANES) {
        enter_lane(arena, &site.lanes, loop);
        count_block(counter, site, loop->body);
        return;
    }
    wait_for_loads(counter, &site);
    site.rolled = loop;
    site.repeats *= trips * leave_lanes(&site.lanes);
    site.overlap = overlap_in(counter, loop);
    counter->work.instructions += 4 * site.repeats / fmax(site.overlap, 1);
    count_block(counter, site, loop->body);
    count_block(counter, site, loop->otherwise);
    wait_for_loads(counter, &site);
    if (loop->role == ROLE_CHUNKS && !counter->work.chunk_instructions && site.repeats > 0)
        counter->work.chunk_instructions = (counter->work.instructions - before) / site.repeats;
}

static void count_copy(Counter *counter, Site site, const Stmt *copy) {
    if (copy->role == ROLE_ASYNC && site.rolled)
        site.overlap = 0.8 * fmax(counter->twin->recipe.values[STAGE_DEPTH] - 1, 1);
    if (is_memory(copy->value))
        count_access(counter, &site, copy->value, copy->bytes, ACCESS_LOAD);
    if (is_memory(copy->target))
        count_access(counter, &site, copy->target, copy->bytes, ACCESS_STORE);
}

static int registers_of(const Var *var) {
    int64_t bytes = var->type->size;
    for (int i = 0; i < var->rank; i++)
        bytes *= var->extents[i];
    return (int)divide_up(bytes, 4);
}

static void count_declaration(Counter *counter, Site *site, const Stmt *stmt) {
    Arena *arena = counter->twin->arena;
    const Var *var = stmt->var;
    if (stmt->value && !var->rank && !vars_contain(counter->written, var))
        APPEND(arena, site->sample.definitions, (Definition){var, stmt->value});
    declare_in_lanes(arena, &site->lanes, var);
    if (stmt->role == ROLE_WINDOW && site->rolled && site->rolled->role == ROLE_CHUNKS)
        counter->work.chunk_registers = (int)most_of(counter->work.chunk_registers, registers_of(var));
    site->registers += var->rank || !is_integer(var->type) ? registers_of(var) : 0;
    counter->work.registers = (int)most_of(counter->work.registers, site->registers);
}

// A warp with one thread at an end of an axis runs the edge as well as the interior.
static void count_edge(Counter *counter, Site site, Block edge) {
    const Twin *twin = counter->twin;
    double share = 0, pending = 0;
    for (int d = 0; d < twin->dimensions.count && d < 3; d++) {
        const Dimension *dimension = &twin->dimensions.items[d];
        const double along = d == 0 ? fmin(dimension->threads, WARP_SIZE)
                                    : fmax(fmin(dimension->threads, (double)WARP_SIZE / twin->block[0]), 1);
        if (dimension->lanes > 1 && !twin->nest->is_cooperative)
            share += (is_int(dimension->axis.begin, 0) ? 0.5 : 2) * along /
                     (counter->grid[d] * dimension->threads);
    }
    const Work before = counter->work;
    site.is_edge = true;
    site.repeats *= fmin(share, 1);
    site.pending = &pending;
    count_block(counter, site, edge);
    wait_for_loads(counter, &site);
    counter->work.registers = before.registers;
    counter->work.code_size = before.code_size;
}

static void count_stmt(Counter *counter, Site *site, const Stmt *stmt) {
    if (stmt->kind == STMT_COPY) {
        count_copy(counter, *site, stmt);
        return;
    }
    count_instructions(counter, site, operation_cost(&site->lanes, counter->device, stmt));
    count_loads(counter, site, stmt->value, ACCESS_LOAD);
    count_loads(counter, site, stmt->target, ACCESS_STORE);
    if (stmt->kind == STMT_DECLARE)
        count_declaration(counter, site, stmt);
    if (stmt->kind == STMT_BARRIER || (counter->is_original && stores_to_global(stmt, NULL)))
        wait_for_loads(counter, site);
    if (stmt->kind == STMT_BARRIER)
        counter->work.stall_cycles += site->repeats * BARRIER_CYCLES;
    if (is_loop(stmt)) {
        count_loop(counter, *site, stmt);
    } else if (stmt->kind == STMT_IF) {
        count_block(counter, *site, stmt->body);
        if (stmt->role != ROLE_INTERIOR)
            count_block(counter, *site, stmt->otherwise);
        else if (!site->rolled && !find_rolled_loop(stmt->body))
            count_edge(counter, *site, stmt->otherwise);
    }
}

static void count_block(Counter *counter, Site site, Block block) {
    FOR_EACH (stmt, block)
        count_stmt(counter, &site, *stmt);
}

// Extents that the host code leaves open share the rest of the points evenly. Returns their product.
static double spread_points(double *extents, int count, double points) {
    double known = 1;
    int open = 0;
    for (int i = 0; i < count; i++) {
        known *= extents[i] < 0 ? 1 : extents[i];
        open += extents[i] < 0;
    }
    const double side = open ? ceil(pow(points / fmax(known, 1), 1.0 / open) - 0.01) : 1;
    for (int i = 0; i < count; i++)
        extents[i] = extents[i] < 0 ? side : extents[i];
    return known * pow(side, open);
}

enum { MAX_EXTENTS = 9 };

// Those of the axes, and then of the grid if the kernel keeps its blocks.
static double find_extents(const Nest *nest, Size size, double extents[MAX_EXTENTS]) {
    int count = 0;
    FOR_EACH (axis, nest->axes) {
        const int64_t end = hinted_value(nest, axis->end);
        extents[count++] =
            end < 0 ? -1 : (double)most_of(end - most_of(hinted_value(nest, axis->begin), 0), 1);
    }
    for (int d = 0; d < 3 && nest->is_cooperative; d++)
        extents[count++] = nest->hints.grid[d]                                ? (double)nest->hints.grid[d]
                           : block_mentions(nest->body, nest->block_index[d]) ? -1
                                                                              : 1;
    return spread_points(extents, count, size.points);
}

double count_points(const Nest *nest, Size size) {
    double extents[MAX_EXTENTS];
    return find_extents(nest, size, extents);
}

static void find_grid(Counter *counter, Size size) {
    const Twin *twin = counter->twin;
    const Nest *nest = twin->nest;
    double extents[MAX_EXTENTS] = {0}, *grid = counter->grid;
    size.points *= twin->threads_per_point;
    find_extents(nest, size, extents);
    for (int d = 0; d < 3; d++)
        grid[d] = nest->is_cooperative ? extents[nest->axes.count + d] : 1;
    FOR_EACH (dimension, twin->dimensions)
        for (int d = 0; d < 3; d++)
            if (dimension->axis.var == nest->block_index[d])
                grid[d] = ceil(grid[d] / dimension->lanes);
    if (twin->warp_lane)
        grid[0] = ceil(grid[0] / twin->block[1]);
    for (int d = 0; d < twin->dimensions.count && !nest->is_cooperative; d++)
        for (int i = 0; i < nest->axes.count; i++)
            if (nest->axes.items[i].var == twin->dimensions.items[d].axis.var)
                grid[d < 2 ? d : 2] *= ceil(extents[i] / tile_size(&twin->dimensions.items[d]));
    counter->work.blocks =
        fmin(grid[0] * grid[1] * grid[2], twin->most_blocks ? (double)twin->most_blocks : HUGE_VAL);
}

// An array that fits L2 comes from DRAM once, however many loops go over it.
static void sum_streams(Counter *counter) {
    FOR_EACH (stream, counter->streams) {
        double fresh = stream->grid_bytes;
        for (const Stream *earlier = counter->streams.items; earlier != stream; earlier++)
            if (earlier->root == stream->root && earlier->is_store == stream->is_store &&
                stream->grid_bytes < counter->device->l2_bytes)
                fresh = fmin(fresh, fmax(stream->grid_bytes - earlier->grid_bytes, 0));
        counter->work.dram_bytes += fresh;
        counter->work.dram_gaps +=
            fresh *
            pow(HALF_SPEED_RUN / fmax(stream->run, counter->is_original ? 2 * SECTOR_BYTES : SECTOR_BYTES),
                1.3);
        counter->work.l2_bytes += stream->block_bytes * counter->work.blocks;
    }
}

Work count_work(const Twin *twin, const CuhoneDevice *device, Size size, bool is_original) {
    Counter counter = {.twin = twin,
                       .device = device,
                       .is_original = is_original,
                       .argument = size.argument,
                       .warps = (double)divide_up(threads_of(twin), WARP_SIZE)};
    collect_written(twin->arena, twin->body, &counter.written);
    find_grid(&counter, size);
    double pending = 0;
    const Site site = {
        .sample = {.nest = twin->nest,
                   .argument = WIDE_ROW + (is_original || twin->recipe.assumes_alignment ? 0 : 1),
                   .block = {2, 2, twin->dimensions.count > 2 ? 2 : 0}},
        .repeats = 1,
        .overlap = 1,
        .pending = &pending,
        .registers = BASE_REGISTERS};
    counter.work.registers = BASE_REGISTERS;
    count_block(&counter, site, twin->body);
    wait_for_loads(&counter, &site);
    sum_streams(&counter);
    return counter.work;
}
