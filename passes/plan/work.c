#include "passes/plan/work.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/plan/habits.h"
#include "passes/plan/traffic.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDE_ROW = (1 << 23) + 128, // an argument that keeps rows apart, whatever the size is
    UNKNOWN_TRIPS = 16,
    TRIPS_PER_RECORD = 8,
    BASE_REGISTERS = 18,
    ARITHMETIC_CYCLES = 4,
};

// A wait with nothing else to do, over one that the model discounts.
static const double IDLE_WAIT = 1.6;

typedef struct {
    const Twin *twin;
    const CuhoneDevice *device;
    bool is_original, has_loop;
    double argument;
    VarList written;
    Traffic traffic;
    Work work;
} Counter;

// Where the walk is.
typedef struct {
    Sample sample;
    LevelList loops;
    LaneScope lanes;
    const Stmt *rolled; // the innermost loop that is not over lanes
    double repeats;     // trips of all such loops
    double overlap;     // how many trips' loads are in flight together
    double *pending;    // the latency of the loads that were issued and not yet waited for
    double *chain;      // the longest run of dependent updates in the rolled loop, in cycles
    Activity activity;
    int registers;
    bool has_stores; // the rolled loop has, and they keep loads from leaving it
    bool is_edge;    // whose traffic the interior's already stands for
} Site;

// How often the average warp comes here.
static double visits(const Site *site) {
    return site->repeats * site->activity.share;
}

static void count_mix(Counter *counter, const Site *site, Instructions mix) {
    counter->work.code_size += all_instructions(&mix);
    counter->work.path_instructions += all_instructions(&mix) * site->repeats;
    mix.flops *= __builtin_popcount(site->activity.threads);
    add_instructions(&counter->work.instructions, &mix, visits(site));
}

static void count_instructions(Counter *counter, const Site *site, double count) {
    count_mix(counter, site, (Instructions){.on[UNIT_OTHER] = count});
}

// Atomics queue up unless their addresses move on with the grid.
static bool stays_put(const Site *site, const Expr *place) {
    enum { FAR_BLOCK = 1 << 20, FAR_BYTES = 1 << 20 };
    Sample far = site->sample;
    far.block[0] = FAR_BLOCK;
    return llabs(sample_address(&far, place) - sample_address(&site->sample, place)) < FAR_BYTES;
}

// L1 looks up as many as four lines a cycle for narrow accesses, and fewer where they meet in a bank or for
// wide ones that are scattered.
static double l1_cycles(WarpAccess request, int bytes, bool is_aliased) {
    const double lookups = bytes > 4    ? fmax(request.lines, 1.4 * (request.lines - bytes / 4.0))
                           : is_aliased ? (request.lines + 1) / 1.6
                                        : fmax((request.lines + 3) / 4.0, fmin(request.lines, 2));
    return fmax(lookups, fmax(request.sectors / 4.0, bytes / 8.0));
}

static void count_global(Counter *counter, const Site *site, const Expr *place, int bytes, AccessKind kind,
                         double issued) {
    const WarpAccess request = sample_warp(site->sample, counter->twin->block, site->activity, place, bytes);
    const double requests = issued * visits(site);
    const CuhoneDevice *device = counter->device;
    const Transfer transfer = {place,        kind,        bytes,        request,
                               site->sample, site->loops, site->rolled, requests};
    counter->work.lookup_cycles +=
        requests * l1_cycles(request, bytes, request.lines > 2 && aliases_in_l1(&transfer));
    if (site->is_edge) {
        *site->pending = fmax(*site->pending, device->l2_cycles);
        return;
    }
    const Origin origin = add_transfer(&counter->traffic, &transfer);
    if (kind == ACCESS_CALL && (request.has_conflicts || request.sectors > 2 * bytes) &&
        stays_put(site, place))
        counter->work.serial_atomics +=
            requests * counter->traffic.warps * counter->work.blocks * (request.sectors == 1 ? 1 : 4);
    if (kind != ACCESS_LOAD)
        return;
    const double misses = fmin(1, origin.miss_rate * issued * site->overlap);
    const double slowest = fmax(1 + issued / 128, issued / 20); // a warp has only so many loads in flight
    const double latency = device->l1_cycles +
                           misses * (origin.reaches_dram ? device->dram_cycles : device->l2_cycles) * slowest;
    *site->pending = fmax(*site->pending, latency * (1 + has_loaded_address(place)) / site->overlap);
}

static void count_access(Counter *counter, const Site *site, const Expr *place, int bytes, AccessKind kind) {
    LaneScope lanes = site->lanes;
    const double issued = kind == ACCESS_CALL ? leave_lanes(&lanes) : lane_copies(&lanes, place);
    const bool is_hoisted =
        kind == ACCESS_LOAD && !site->has_stores && !changes_with_trips(&site->lanes, place);
    if (site->repeats == 0 || is_hoisted)
        return;
    const bool is_global = place->var->storage == STORAGE_PARAM || place->var->storage == STORAGE_GLOBAL;
    count_instructions(counter, site, issued * (is_global ? 2 : 1));
    if (is_global) {
        count_global(counter, site, place, bytes, kind, issued);
    } else if (place->var->storage == STORAGE_SHARED) {
        counter->work.bank_cycles +=
            issued * visits(site) *
            sample_warp(site->sample, counter->twin->block, site->activity, place, bytes).bank_cycles;
        *site->pending =
            fmax(*site->pending, kind == ACCESS_LOAD ? counter->device->l1_cycles / site->overlap : 0);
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

static int64_t length_of(const Sample *sample, const Stmt *loop) {
    return sample_value(sample, loop->end) - sample_value(sample, loop->begin);
}

static double trips_of(const Counter *counter, const Site *site, const Stmt *loop) {
    if (loop->kind != STMT_FOR)
        return UNKNOWN_TRIPS;
    if (loop->role == ROLE_TILES)
        return site->loops.count ? 1
                                 : ceil(counter->traffic.tiles[0] * counter->traffic.tiles[1] *
                                        counter->traffic.tiles[2] / counter->work.blocks);
    Sample sample = site->sample, elsewhere = sample;
    sample.argument = elsewhere.argument = (int64_t)counter->argument;
    sample.block[0] = sample.block[1] = sample.block[2] = 0;
    elsewhere.block[0] = elsewhere.block[1] = elsewhere.block[2] = 0;
    elsewhere.thread[0] = 1;
    const int64_t step = most_of(sample_value(&sample, loop->step), 1);
    int64_t length = length_of(&sample, loop);
    if (fabs((double)(length - length_of(&elsewhere, loop))) > 64.0 * (double)step) // data decides
        return UNKNOWN_TRIPS;
    for (int d = 0; d < 3; d++) // where a loop grows along an axis, the middle of the grid stands for all
        sample.block[d] = (int64_t)counter->traffic.tiles[d] / 2;
    if (!depends_on_data(sample, loop->end) && !depends_on_data(sample, loop->begin))
        length = most_of(length, length_of(&sample, loop));
    return (double)divide_up(most_of(length, 0), step);
}

static void count_block(Counter *counter, Site site, Block block);

static void count_loop(Counter *counter, Site site, const Stmt *loop) {
    Arena *arena = counter->twin->arena;
    const double trips = trips_of(counter, &site, loop), before = counter->work.path_instructions;
    APPEND(arena, site.loops, (Level){loop, trips});
    if (loop->var)
        APPEND(arena, site.sample.definitions, (Definition){loop->var, typical_counter(arena, loop, trips)});
    const bool is_serial = !site.is_edge && rereads_its_stores(arena, loop);
    if (loop->role == ROLE_LANES && !is_serial) {
        enter_lane(arena, &site.lanes, loop);
        count_block(counter, site, loop->body);
        return;
    }
    wait_for_loads(counter, &site);
    site.rolled = loop;
    site.repeats *= trips * leave_lanes(&site.lanes);
    enter_rolled_loop(arena, &site.lanes, loop, trips);
    site.overlap = is_serial ? 1 : overlap_in(counter->twin, loop, counter->is_original);
    site.has_stores = find_synchronisation(loop->body) ||
                      (counter->is_original && find_stmt(loop->body, stores_to_global, NULL));
    const double code_before = counter->work.code_size;
    double chain = 0;
    site.chain = &chain;
    count_instructions(counter, &site, 4 / fmax(site.overlap, 1));
    if (loop->kind == STMT_LOOP)
        count_mix(counter, &site, operations_of(&site.lanes, loop));
    count_block(counter, site, loop->body);
    count_block(counter, site, loop->otherwise);
    counter->work.chain_cycles += chain;
    if (loop->role == ROLE_LANES)
        counter->work.code_size += (trips - 1) * (counter->work.code_size - code_before);
    wait_for_loads(counter, &site);
    if (loop->role == ROLE_CHUNKS && !counter->work.chunk_instructions && site.repeats > 0)
        counter->work.chunk_instructions = (counter->work.path_instructions - before) / site.repeats;
}

static void count_copy(Counter *counter, Site site, const Stmt *copy) {
    if (copy->role == ROLE_ASYNC && site.rolled && site.rolled->role != ROLE_CHUNKS)
        site.overlap = site.repeats; // nothing waits before the last
    else if (copy->role == ROLE_ASYNC && site.rolled)
        site.overlap = 0.8 * fmax(counter->twin->recipe.values[STAGE_DEPTH] - 1, 1);
    const int64_t size = copy->value->type->size;
    if (size < 4 && is_memory(copy->value) != is_memory(copy->target)) // each is unpacked, or packed
        count_mix(counter, &site,
                  (Instructions){.on[UNIT_INTEGER] =
                                     lane_copies(&site.lanes, copy->value) * copy->bytes / (double)size});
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
    // An index that starts as a load is taken to differ between threads only where that load does.
    if (stmt->value && !var->rank && (!vars_contain(counter->written, var) || is_memory(stmt->value)))
        APPEND(arena, site->sample.definitions, (Definition){var, stmt->value});
    declare_in_lanes(arena, &site->lanes, var);
    if (stmt->role == ROLE_WINDOW && site->rolled && site->rolled->role == ROLE_CHUNKS)
        counter->work.chunk_registers = (int)most_of(counter->work.chunk_registers, registers_of(var));
    // Outside loops, ptxas stores the first results before it loads the last operands.
    const int registers = counter->has_loop ? registers_of(var) : (registers_of(var) * 5 + 4) / 8;
    site->registers += var->rank || !is_integer(var->type) ? registers : 0;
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
        if (dimension->lanes > 1 && !twin->nest->is_cooperative && (d || !twin->overhangs))
            share += (is_int(dimension->axis.begin, 0) ? 0.5 : 2) * along /
                     (counter->traffic.tiles[d] * dimension->threads);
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

// nvcc drops the lanes for which a thread's index rules a branch out, and their tests too.
static double odds_of(const Counter *counter, const Site *site, const Stmt *branch, bool is_taken) {
    const Stmt *loop = site->loops.count ? site->loops.items[site->loops.count - 1].stmt : NULL;
    if (branch->kind != STMT_IF || !counter->twin->warp_lane || !loop || loop->role != ROLE_LANES)
        return 1;
    return share_of_lanes(site->activity, site->sample, counter->twin->block, loop, branch->value, is_taken);
}

static bool has_leftover(const Counter *counter, const Site *site, const Stmt *branch) {
    Sample sample = site->sample;
    sample.argument = (int64_t)counter->argument;
    return sample_value(&sample, branch->value);
}

static void count_arm(Counter *counter, Site site, const Stmt *branch, bool is_taken) {
    const Block arm = is_taken ? branch->body : branch->otherwise;
    if (arm.count && (counter->twin->nest->is_cooperative || counter->twin->staged_edge.count) &&
        branch->role != ROLE_INTERIOR &&
        (counter->twin->nest->is_cooperative || lane_copies(&site.lanes, branch->value) == 1))
        site.activity =
            activity_under(site.activity, site.sample, counter->twin->block, branch->value, is_taken);
    site.repeats *= odds_of(counter, &site, branch, is_taken);
    if (is_taken && site.rolled && keeps_record(counter->twin->arena, branch))
        site.repeats /= TRIPS_PER_RECORD;
    count_block(counter, site, arm);
}

// In a loop, nvcc keeps each lane's tests and addresses in registers.
static void count_branch(Counter *counter, Site site, const Stmt *branch) {
    enum { BRANCH_INSTRUCTIONS = 4, HOISTED_REGISTERS = 5 };
    wait_for_loads(counter, &site);
    const double lanes = take_lanes_in_turn(counter->twin->arena, &site.lanes);
    site.repeats *= lanes;
    site.overlap = 1;
    site.registers += site.rolled ? (int)(HOISTED_REGISTERS * lanes) : 0;
    counter->work.registers = (int)most_of(counter->work.registers, site.registers);
    count_instructions(counter, &site, site.rolled ? 0 : BRANCH_INSTRUCTIONS);
    const double before = counter->work.path_instructions;
    count_arm(counter, site, branch, true);
    count_arm(counter, site, branch, false);
    wait_for_loads(counter, &site);
    // No other lane's work lies between them.
    counter->work.stall_cycles += (site.rolled ? 7 : 2) * (counter->work.path_instructions - before);
}

// What one thread of the grid does takes its own time, but no share of the GPU.
static void count_solo(Counter *counter, Site site, Block block) {
    Counter solo = *counter;
    solo.work = (Work){.blocks = counter->work.blocks};
    double pending = 0;
    site = (Site){site.sample,         .repeats = 1,          .overlap = 1,
                  .pending = &pending, .activity = {0, 1, 1}, .registers = site.registers};
    count_block(&solo, site, block);
    wait_for_loads(&solo, &site);
    counter->work.solo_cycles +=
        solo.work.stall_cycles +
        fmax(ARITHMETIC_CYCLES * solo.work.path_instructions, solo.work.chain_cycles);
    counter->work.code_size += solo.work.code_size;
    counter->work.registers = (int)most_of(counter->work.registers, solo.work.registers);
}

static void count_stmt(Counter *counter, Site *site, const Stmt *stmt) {
    if (stmt->kind == STMT_COPY) {
        count_copy(counter, *site, stmt);
        return;
    }
    Site header = *site;
    header.repeats *= odds_of(counter, site, stmt, true);
    count_mix(counter, &header, operations_of(&site->lanes, stmt));
    if (site->chain && stmt->target)
        *site->chain =
            fmax(*site->chain, chained_updates(&site->lanes, stmt) * site->repeats * ARITHMETIC_CYCLES *
                                   (stmt->target->type == &type_double ? 2 : 1));
    count_loads(counter, site, stmt->value, ACCESS_LOAD);
    count_loads(counter, site, stmt->target, ACCESS_STORE);
    if (stmt->kind == STMT_DECLARE)
        count_declaration(counter, site, stmt);
    if (stmt->kind == STMT_BARRIER || (counter->is_original && stores_to_global(stmt, NULL)))
        wait_for_loads(counter, site);
    if (stmt->kind == STMT_BARRIER)
        counter->work.barriers += site->repeats;
    if (stmt->kind == STMT_IF && !site->lanes.counts.count && site->rolled && is_turning_point(stmt)) {
        *site->pending *= IDLE_WAIT;
        wait_for_loads(counter, site);
    }
    if (is_loop(stmt)) {
        count_loop(counter, *site, stmt);
    } else if (stmt->kind == STMT_IF && stmt->role == ROLE_NONE && !site->rolled &&
               find_rolled_loop(stmt->body) &&
               is_first_thread_only(site->sample, counter->twin->block, stmt->value)) {
        count_solo(counter, *site, stmt->body);
        count_block(counter, *site, stmt->otherwise);
    } else if (stmt->kind == STMT_IF && is_taken_lane_by_lane(counter->twin->arena, &site->lanes, stmt)) {
        count_branch(counter, *site, stmt);
    } else if (stmt->kind == STMT_IF && (stmt->role != ROLE_LEFTOVER || has_leftover(counter, site, stmt))) {
        count_arm(counter, *site, stmt, true);
        if (stmt->role != ROLE_INTERIOR)
            count_arm(counter, *site, stmt, false);
        else if (!site->rolled && !find_rolled_loop(stmt->body))
            count_edge(counter, *site, stmt->otherwise);
    }
}

static void count_block(Counter *counter, Site site, Block block) {
    FOR_EACH (stmt, block)
        count_stmt(counter, &site, *stmt);
}

Work count_work(const Twin *twin, const CuhoneDevice *device, Size size, bool is_original) {
    Counter counter = {.twin = twin,
                       .device = device,
                       .is_original = is_original,
                       .has_loop = find_rolled_loop(twin->body),
                       .argument = size.argument};
    Traffic *traffic = &counter.traffic;
    *traffic = (Traffic){twin, device, is_original, .warps = (double)divide_up(threads_of(twin), WARP_SIZE)};
    count_tiles(twin, size, traffic->tiles);
    counter.work.blocks = traffic->blocks = fmin(traffic->tiles[0] * traffic->tiles[1] * traffic->tiles[2],
                                                 twin->most_blocks ? (double)twin->most_blocks : HUGE_VAL);
    collect_written(twin->arena, twin->body, &counter.written);
    double pending = 0;
    const Site site = {
        .sample = {.nest = twin->held_points ? twin->held_points : twin->nest,
                   .argument = WIDE_ROW + (is_original || twin->recipe.assumes_alignment ? 0 : 1),
                   .block = {2, 2, twin->dimensions.count > 2 ? 2 : 0}},
        .repeats = 1,
        .overlap = 1,
        .pending = &pending,
        .activity = whole_block(twin->block),
        .registers = BASE_REGISTERS};
    counter.work.registers = BASE_REGISTERS;
    count_block(&counter, site, twin->body);
    wait_for_loads(&counter, &site);
    sum_traffic(traffic, &counter.work);
    const Sample sized = {.nest = site.sample.nest, .argument = (int64_t)size.argument};
    counter.work.shared_bytes = (int)least_of(
        shared_bytes(twin->arena, twin->body) + sample_value(&sized, dynamic_bytes_of(twin)), INT32_MAX / 2);
    return counter.work;
}
