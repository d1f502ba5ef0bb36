// Comparing two builds proves little if the emulator computes nonsense in both, or overlooks a fault.
// The first scenario checks known answers. Each of the others must end in a report.
//
// RECIPE:
#include "scenario.h"
#include <stdlib.h>

constexpr int THREADS = 64, BLOCKS = 3;

__global__ void count_right_answers(int *right) {
    extern __shared__ int ranks[];
    const int rank = threadIdx.y * blockDim.x + threadIdx.x, lane = rank % 32;
    ranks[rank] = rank + blockIdx.x;
    const bool answers[] = {
        __syncthreads_count(rank % 4 == 0) == THREADS / 4,
        ranks[THREADS - 1 - rank] == THREADS - 1 - rank + (int)blockIdx.x,
        __shfl_down_sync(~0u, rank, 3, 8) == (lane % 8 < 5 ? rank + 3 : rank),
        __shfl_up_sync(~0u, rank, 1) == (lane > 0 ? rank - 1 : rank),
        __shfl_xor_sync(~0u, 0.5 * rank, 5) == 0.5 * (rank ^ 5),
        __shfl_sync(~0u, rank, 2, 16) == rank / 16 * 16 + 2,
        __ballot_sync(~0u, lane < 4) == 0xf,
        __match_any_sync(~0u, lane % 2) == 0x55555555u << lane % 2,
        __reduce_add_sync(lane < 16 ? 0xffff : 0xffff0000, lane) == (lane < 16 ? 120 : 376),
    };
    bool all = true;
    for (const bool answer : answers)
        all &= answer;
    atomicAdd(right, all);
}

SCENARIO(known_answers) {
    int *counter = zeros<int>(1), right = 0;
    count_right_answers<<<BLOCKS, dim3(16, THREADS / 16), THREADS * sizeof(int)>>>(counter);
    cudaMemcpy(&right, counter, sizeof right, cudaMemcpyDeviceToHost);
    if (right != BLOCKS * THREADS)
        abort();
    EXPECT(EITHER);
}

__global__ void clear(unsigned char *bytes) {
    bytes[threadIdx.x] = 0;
}

SCENARIO(global_overrun) {
    clear<<<1, 34>>>(output<unsigned char>(33));
    EXPECT(EITHER);
}

template <int Count> __global__ void overrun_static_shared() {
    __shared__ int slots[Count];
    slots[threadIdx.x] = 0;
}

SCENARIO(static_shared_overrun) {
    overrun_static_shared<32><<<1, 33>>>();
    EXPECT(EITHER);
}

SCENARIO(dynamic_shared_overrun) {
    count_right_answers<<<1, THREADS, (THREADS - 1) * sizeof(int)>>>(zeros<int>(1));
    EXPECT(EITHER);
}

__global__ void copy_vector(uint4 *target, const uint4 *source) {
    *target = *source;
}

SCENARIO(misaligned_vector) {
    const unsigned *words = input<unsigned>(5);
    copy_vector<<<1, 1>>>(output<uint4>(1), (const uint4 *)(words + 1));
    EXPECT(EITHER);
}

__global__ void wait_for_absent_lanes() {
    if (threadIdx.x < 16)
        __syncwarp();
    __syncthreads();
}

SCENARIO(deadlock) {
    wait_for_absent_lanes<<<1, 32>>>();
    EXPECT(EITHER);
}
