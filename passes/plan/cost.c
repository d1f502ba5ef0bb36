#include "passes/plan/cost.h"

#include "passes/ir/arithmetic.h"
#include "passes/plan/footprint.h"

#include <math.h>

// What no probe measures. These were fitted to timings of the benchmark's kernels, but for kernels/unseen.
static const struct {
    double sharpness;                // of the corner where two roofs meet
    double float_slots, other_slots; // of an instruction that was counted, with those that nvcc adds
    double lookup, bank;             // how much of L1's counted cycles nothing overlaps
    double loaded_byte, loaded_line; // what L2 spends, in bytes at its full rate
    double stored_byte, stored_line;
    double gap;                           // how much of DRAM's gaps other blocks leave unfilled
    double stall, staged_stall;           // how much of its counted waits a warp cannot work through
    double interval, interval_over_lanes; // cycles from one instruction of a lone warp to its next
    double chain, barrier_cycles, start_cycles;
    double tail;  // how much of a last wave counts as if it were full
    double turns; // see seconds_in_turns()
} fit = {
    .sharpness = 2.9,
    .float_slots = 1.05,
    .other_slots = 1.8,
    .lookup = 0.93,
    .bank = 0.65,
    .loaded_byte = 0.45,
    .loaded_line = 27,
    .stored_byte = 0.33,
    .stored_line = 110,
    .gap = 0.62,
    .stall = 0.6,
    .staged_stall = 0.75,
    .interval = 0.97,
    .interval_over_lanes = 1.2,
    .chain = 1.45,
    .barrier_cycles = 140,
    .start_cycles = 480,
    .tail = 0.4,
    .turns = 1.85,
};

static const double guard_seconds = 0.1e-6;

enum { SCHEDULERS = 4 };

typedef enum {
    ROOF_ISSUE,
    ROOF_L1,
    ROOF_L2,
    ROOF_DRAM,
    ROOF_LATENCY,
    ROOF_BLOCKS,
    ROOF_ATOMICS,
    ROOF_COUNT
} Roof;

static const char *const roof_names[ROOF_COUNT] = {"issue",          "L1",     "L2", "DRAM", "latency",
                                                   "block launches", "atomics"};

// A launch as its busiest SM sees it.
typedef struct {
    const Twin *twin;
    const CuhoneDevice *device;
    Work work;
    double warps;            // of a block
    double blocks, resident; // that the SM runs in all, and at once
    double waves;
} Run;

// Lanes hide the latency of arithmetic.
static double issue_interval(const Twin *twin) {
    return fit.interval + fit.interval_over_lanes / lanes_of_thread(twin);
}

// Of one warp, on the unit that it keeps busiest.
static double issue_slots(const Run *run) {
    const CuhoneDevice *device = run->device;
    const double *on = run->work.instructions.on;
    const double others = all_instructions(&run->work.instructions) - on[UNIT_FLOAT];
    // A GPU with half as many floating-point lanes as it could issue to has half the peak.
    const double float_cost = fmax(round(2 * WARP_SIZE * SCHEDULERS * device->multiprocessors *
                                         device->hertz / device->float_operations_per_second),
                                   1);
    const double busiest =
        fmax(fmax(on[UNIT_FLOAT], on[UNIT_INTEGER] * device->integer_cost),
             fmax(on[UNIT_DOUBLE] * device->double_cost, on[UNIT_SPECIAL] * device->special_cost));
    return fmax(on[UNIT_FLOAT] * fit.float_slots + others * fit.other_slots, busiest * float_cost);
}

static double l1_cycles(const Work *work) {
    return work->lookup_cycles * fit.lookup + work->bank_cycles * fit.bank;
}

static double stall_cycles(const Run *run) {
    return run->work.stall_cycles * (run->twin->staged_edge.count ? fit.staged_stall : fit.stall);
}

// What fits half of L2 is taken to be there from the launch before.
static double dram_bytes(const Run *run) {
    return run->work.dram_bytes < run->device->l2_bytes / 2 ? 0 : run->work.dram_bytes;
}

// A copy reads one byte for each that it writes, which tells what a write costs.
static double dram_seconds(const Run *run) {
    const CuhoneDevice *device = run->device;
    const double read = 1 / device->dram_read_bytes_per_second,
                 write = 2 / device->dram_bytes_per_second - read;
    return dram_bytes(run) == 0 ? 0
                                : (run->work.dram_bytes + run->work.dram_gaps * fit.gap) * read +
                                      run->work.dram_written_bytes * (write - read);
}

static double cycles_alone(const Run *run) {
    const Work *work = &run->work;
    return fit.start_cycles + stall_cycles(run) + l1_cycles(work) + work->barriers * fit.barrier_cycles +
           fmax(work->path_instructions * issue_interval(run->twin), work->chain_cycles * fit.chain);
}

static void find_roofs(const Run *run, double launched_blocks, double roofs[ROOF_COUNT]) {
    const CuhoneDevice *device = run->device;
    const Work *work = &run->work;
    const double warps = run->blocks * run->warps;
    roofs[ROOF_ISSUE] = warps * issue_slots(run) / SCHEDULERS / device->hertz;
    roofs[ROOF_L1] = warps * l1_cycles(work) / device->hertz;
    roofs[ROOF_L2] = (work->l2_bytes * fit.loaded_byte + work->l2_lines * fit.loaded_line +
                      work->stored_bytes * fit.stored_byte + work->stored_lines * fit.stored_line) /
                     device->l2_bytes_per_second;
    // In the first and the last wave, no other block fills the gaps that waiting leaves in the traffic.
    roofs[ROOF_DRAM] = hypot(dram_seconds(run), fmin(run->waves, 2) * stall_cycles(run) / device->hertz);
    roofs[ROOF_LATENCY] = (run->waves * cycles_alone(run) + work->solo_cycles) / device->hertz;
    roofs[ROOF_BLOCKS] = launched_blocks * device->block_seconds;
    roofs[ROOF_ATOMICS] = work->serial_atomics * device->atomic_seconds;
}

// The fewer blocks an SM holds, the more they load and compute in turns.
static double seconds_in_turns(const Run *run) {
    const double together = fmin(run->blocks, run->resident);
    return fit.turns * run->waves * run->work.exposed_cycles / run->device->hertz / (together * together + 1);
}

// Beyond what the GPU draws for being awake. Nothing here is fitted.
static double dynamic_joules(const Run *run) {
    const CuhoneDevice *device = run->device;
    const Work *work = &run->work;
    const double *on = work->instructions.on;
    const double of_warp =
        on[UNIT_FLOAT] * device->float_joules + (on[UNIT_INTEGER] + on[UNIT_OTHER]) * device->integer_joules +
        on[UNIT_DOUBLE] * device->double_joules + on[UNIT_SPECIAL] * device->special_joules +
        (work->lookup_cycles + work->bank_cycles) * LINE_BYTES * device->l1_joules;
    return work->blocks * run->warps * of_warp + (work->l2_bytes + work->stored_bytes) * device->l2_joules +
           dram_bytes(run) * device->dram_joules;
}

static double count_waves(double blocks, double resident) {
    const double smooth = fmax(blocks / resident, 1), stepped = smooth <= 4 ? ceil(smooth) : smooth + 0.5;
    return smooth + fit.tail * (stepped - smooth);
}

static Prediction predict_work(const Twin *twin, const CuhoneDevice *device, Work work,
                               double launched_blocks) {
    const CuhoneOccupancy occupancy =
        cuhone_occupancy(device, threads_of(twin), work.registers, work.shared_bytes);
    Prediction prediction = {INFINITY,
                             INFINITY,
                             occupancy.share,
                             "registers",
                             work.code_size,
                             occupancy.limit,
                             .registers = work.registers,
                             .shared_bytes = work.shared_bytes};
    if (!occupancy.blocks || work.registers > MAX_REGISTERS)
        return prediction;
    const double blocks = ceil(work.blocks / device->multiprocessors);
    const Run run = {twin,
                     device,
                     work,
                     (double)divide_up(threads_of(twin), WARP_SIZE),
                     blocks,
                     occupancy.blocks,
                     count_waves(blocks, occupancy.blocks)};
    double roofs[ROOF_COUNT], powers = 0;
    find_roofs(&run, launched_blocks, roofs);
    Roof highest = ROOF_ISSUE;
    for (Roof roof = ROOF_ISSUE; roof < ROOF_COUNT; roof++) { // close roofs get in each other's way
        powers += pow(roofs[roof], fit.sharpness);
        highest = roofs[roof] > roofs[highest] ? roof : highest;
    }
    prediction.limit = roof_names[highest];
    // The host prepares one launch while the GPU runs the last.
    const double running = pow(powers, 1 / fit.sharpness) + seconds_in_turns(&run);
    prediction.seconds = fmax(device->launch_seconds, device->launch_seconds / 2 + running);
    prediction.joules = device->awake_watts * prediction.seconds + dynamic_joules(&run);
    prediction.flops = work.blocks * run.warps * work.instructions.flops;
    prediction.dram_bytes = work.dram_bytes;
    prediction.compute_share = roofs[ROOF_ISSUE] / prediction.seconds;
    prediction.memory_share =
        fmax(fmax(roofs[ROOF_L1], roofs[ROOF_L2]), dram_seconds(&run)) / prediction.seconds;
    return prediction;
}

Prediction predict(const Twin *twin, const CuhoneDevice *device, Size size, int registers) {
    Work work = count_work(twin, device, size, false);
    work.registers = registers ? registers : work.registers;
    Prediction prediction = predict_work(twin, device, work, work.blocks);
    prediction.seconds += guard_seconds;
    prediction.joules += guard_seconds * device->idle_watts;
    return prediction;
}

// The plain twin of a kernel whose threads do not cooperate has no depth to its blocks.
int original_threads(const Twin *plain) {
    const Nest *nest = plain->nest;
    return threads_of(plain) * (nest->is_cooperative ? 1 : (int)most_of(nest->hints.block[2], 1));
}

// nvcc keeps a plain kernel within 32 registers if it can. One that is launched at all fits an SM.
static int original_registers(const Twin *plain, const CuhoneDevice *device, Work work) {
    int registers =
        (int)least_of(least_of(work.registers, MAX_REGISTERS), most_of(32, 2 * (int64_t)work.registers / 3));
    while (registers > 32 && !cuhone_occupancy(device, threads_of(plain), registers, 0).blocks)
        registers--;
    return registers;
}

Prediction predict_original(const Twin *plain, const CuhoneDevice *device, Size size) {
    Work work = count_work(plain, device, size, true);
    work.registers =
        plain->known_registers ? plain->known_registers : original_registers(plain, device, work);
    const double launched = work.blocks * threads_of(plain) / original_threads(plain);
    return predict_work(plain, device, work, plain->nest->strides_over_grid ? 0 : launched);
}

double score_of(Prediction prediction, Objective objective) {
    return objective == OBJECTIVE_TIME     ? prediction.seconds
           : objective == OBJECTIVE_ENERGY ? prediction.joules
                                           : prediction.joules * prediction.seconds;
}

// Much of a launch's energy is the same whatever the recipe.
double leeway_of(Objective objective) {
    return objective == OBJECTIVE_ENERGY ? 0.3 : 1;
}

// Son and Kandemir's d = ceil(Td / (s + Tpf)). A chunk's instructions include those that load it.
int prefetch_distance(const Twin *twin, const CuhoneDevice *device, Size size) {
    enum { RING_REGISTERS = 96, FARTHEST = 6 }; // a warp has few scoreboards to wait on
    const Work work = count_work(twin, device, size, false);
    if (!work.chunk_registers || work.chunk_instructions == 0)
        return 0;
    const double distance =
        fmin(ceil(device->dram_cycles / (work.chunk_instructions * issue_interval(twin))), FARTHEST);
    return (int)fmax(fmin(distance, floor((double)RING_REGISTERS / work.chunk_registers) - 1), 0);
}

// Below 64 registers ptxas needs no urging. Above, no GPU is asked for more threads than it holds.
int wanted_residency(const Twin *twin, const CuhoneDevice *device, Size size) {
    const Work work = count_work(twin, device, size, false);
    const int registers = (int)least_of(work.registers, MAX_REGISTERS);
    const int blocks = cuhone_occupancy(device, threads_of(twin), registers, work.shared_bytes).blocks;
    return registers > 64 ? (int)least_of(blocks, 16) : 0;
}
