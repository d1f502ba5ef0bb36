// Blocks run one after the other. Within a block, each warp runs as far as it can before the next starts,
// and each lane likewise. That is the schedule in which a missing barrier does the most harm.
// With EMULATOR_ORDER=backwards, the last warp and the last lane go first, which shows the opposite races.
#include "grid.h"
#include "fiber.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sanitizer/asan_interface.h>
#include <vector>

uint3 threadIdx, blockIdx;
dim3 blockDim, gridDim;

namespace emulator {

alignas(256) unsigned char dynamic_shared[MOST_DYNAMIC_SHARED];

namespace {

enum class State { Ready, InWarpOperation, AtBarrier, Returned };

struct Thread {
    uint3 index;
    int lane;
    State state = State::Ready;
    Fiber *fiber = nullptr;
    unsigned mask = 0;
    uint64_t value = 0; // brought to a warp operation or a barrier
};

struct Warp {
    std::vector<Thread> lanes;
    Meeting meeting;
};

const Body *current_body;
Warp *current_warp;
Thread *current_thread;
int barrier_votes;
std::vector<Fiber *> idle_fibers; // a kernel that never waits runs on a single one

[[noreturn]] void fail(const char *message) {
    fprintf(stderr, "emulator: block (%u, %u, %u): %s\n", blockIdx.x, blockIdx.y, blockIdx.z, message);
    exit(1);
}

void wait_in(State state) {
    current_thread->state = state;
    Fiber::suspend();
}

void serve_threads() {
    for (;;) {
        current_body->run_thread();
        idle_fibers.push_back(current_thread->fiber);
        wait_in(State::Returned);
    }
}

Fiber *take_fiber() {
    if (idle_fibers.empty())
        return new Fiber(serve_threads);
    Fiber *const fiber = idle_fibers.back();
    idle_fibers.pop_back();
    return fiber;
}

void run_lanes(Warp &warp, unsigned lanes) {
    for (Thread &thread : warp.lanes) {
        if (!(lanes >> thread.lane & 1))
            continue;
        if (!thread.fiber)
            thread.fiber = take_fiber();
        current_warp = &warp;
        current_thread = &thread;
        threadIdx = thread.index;
        thread.fiber->resume();
    }
}

template <class Predicate> unsigned lanes_where(const Warp &warp, Predicate holds) {
    unsigned lanes = 0;
    for (const Thread &thread : warp.lanes)
        lanes |= unsigned(holds(thread)) << thread.lane;
    return lanes;
}

unsigned live_lanes(const Warp &warp) {
    return lanes_where(warp, [](const Thread &thread) { return thread.state != State::Returned; });
}

// The lanes of a warp operation that can complete, or 0.
unsigned next_meeting(const Warp &warp) {
    for (const Thread &first : warp.lanes) {
        if (first.state != State::InWarpOperation)
            continue;
        const unsigned arrived = lanes_where(warp, [&](const Thread &thread) {
            return thread.state == State::InWarpOperation && thread.mask == first.mask &&
                   (first.mask != 0 || thread.value == first.value);
        });
        if ((first.mask & live_lanes(warp) & ~arrived) == 0)
            return arrived;
    }
    return 0;
}

// Returns whether any lane has stopped at a barrier.
bool run_to_barrier(Warp &warp) {
    run_lanes(warp, live_lanes(warp));
    while (const unsigned lanes = next_meeting(warp)) {
        warp.meeting.lanes = lanes;
        for (const Thread &thread : warp.lanes)
            warp.meeting.values[thread.lane] = thread.value;
        run_lanes(warp, lanes);
    }
    if (lanes_where(warp, [](const Thread &thread) { return thread.state == State::InWarpOperation; }))
        fail("a warp operation waits for a lane that never comes");
    return live_lanes(warp) != 0;
}

int count_votes(const std::vector<Warp> &warps) {
    int votes = 0;
    for (const Warp &warp : warps)
        votes += __builtin_popcount(lanes_where(warp, [](const Thread &thread) {
            return thread.state == State::AtBarrier && thread.value != 0;
        }));
    return votes;
}

void run_block(std::vector<Warp> warps) {
    for (bool waiting = true; waiting; barrier_votes = count_votes(warps)) {
        waiting = false;
        for (Warp &warp : warps)
            waiting |= run_to_barrier(warp);
    }
}

std::vector<Warp> form_warps(dim3 block) {
    const unsigned threads = block.x * block.y * block.z;
    std::vector<Warp> warps((threads + warpSize - 1) / warpSize);
    for (unsigned rank = 0; rank < threads; rank++) {
        const uint3 index = {rank % block.x, rank / block.x % block.y, rank / block.x / block.y};
        warps[rank / warpSize].lanes.push_back({index, int(rank % warpSize)});
    }
    const char *const order = getenv("EMULATOR_ORDER");
    if (order && !strcmp(order, "backwards")) {
        std::reverse(warps.begin(), warps.end());
        for (Warp &warp : warps)
            std::reverse(warp.lanes.begin(), warp.lanes.end());
    }
    return warps;
}

} // namespace

int lane() {
    return current_thread->lane;
}

const Meeting &meet(unsigned mask, uint64_t value) {
    if (mask != 0 && !(mask >> lane() & 1))
        fail("a lane is missing from the mask of its own warp operation");
    current_thread->mask = mask;
    current_thread->value = value;
    wait_in(State::InWarpOperation);
    return current_warp->meeting;
}

int barrier(bool vote) {
    current_thread->value = vote;
    wait_in(State::AtBarrier);
    return barrier_votes;
}

void run_grid(const Body &body, dim3 grid, dim3 block, size_t shared_bytes) {
    current_body = &body;
    gridDim = grid;
    blockDim = block;
    __asan_poison_memory_region(dynamic_shared, sizeof dynamic_shared);
    __asan_unpoison_memory_region(dynamic_shared, shared_bytes);
    const std::vector<Warp> warps = form_warps(block);
    for (blockIdx.z = 0; blockIdx.z < grid.z; blockIdx.z++)
        for (blockIdx.y = 0; blockIdx.y < grid.y; blockIdx.y++)
            for (blockIdx.x = 0; blockIdx.x < grid.x; blockIdx.x++) {
                std::fill_n(dynamic_shared, shared_bytes, 0xff);
                run_block(warps);
            }
}

} // namespace emulator
