// Integer atomics may be combined, as long as every update still counts once.
//
// RECIPE:
// RECIPE: --set coarsen.x=4 => coarsen
// RECIPE: --set warp.blocks=1 => warp
// RECIPE: --set combine.blocks=3 --set combine.cells=10 --set remap.x=32 --set coarsen.x=2 => combine
// RECIPE: --set combine.blocks=2 --set stage.depth=2 --set remap.x=8 --set remap.y=4 => combine stage
#include "scenario.h"

static const int SIZES[] = {1, 31, 32, 33, 1000, 2051};

__global__ void histogram(unsigned *bins, const unsigned char *bytes, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[bytes[i] / 16], 1u);
}

__global__ void count_positive(int *count, const float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] > 0)
        atomicAdd(count, 1);
}

__global__ void summarise(int *summary, unsigned long long *wide, const int *values, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicSub(summary, values[i]);
        atomicMin(summary + 1, values[i] - 300);
        atomicMax(summary + 2, values[i] - 100);
        atomicXor(summary + 3, values[i]);
        atomicAdd(wide, (unsigned long long)values[i] << 30);
    }
}

SCENARIO(commuting_updates) {
    for (const int n : SIZES)
        for (const int threads : {50, 128}) {
            const unsigned char *bytes = input<unsigned char>(n);
            histogram<<<cover(n, threads), threads>>>(input<unsigned>(16), bytes, n);
            EXPECT(TWIN);
            const float *values = input<float>(n);
            count_positive<<<cover(n, threads), threads>>>(input<int>(1), values, n);
            EXPECT(TWIN);
            int *summary = input<int>(4), *numbers = input<int>(n);
            summarise<<<3, threads>>>(summary, zeros<unsigned long long>(1), numbers, n);
            EXPECT(TWIN);
        }
}

// With an atomic, work along an ignored axis is no race, and has to be repeated.
SCENARIO(repeated_along_an_ignored_axis) {
    const float *values = input<float>(200);
    count_positive<<<dim3(4, 3), dim3(64, 2)>>>(zeros<int>(1), values, 200);
    EXPECT(EITHER);
}

SCENARIO(no_update_touches_no_counter) {
    count_positive<<<4, 64>>>(nullptr, zeros<float>(200), 200);
    EXPECT(EITHER);
}

// Which thread gets which ticket may vary, but every ticket is given out once.
__global__ void take_tickets(int *taken, int *next, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&taken[atomicAdd(next, 1)], 1);
}

__global__ void block_histogram(unsigned *bins, const int *values, int n) {
    __shared__ unsigned local[64];
    local[threadIdx.x] = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&local[values[i] % 64], 1u);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

SCENARIO(used_results_and_shared_counters) {
    for (const int n : SIZES) {
        int *taken = zeros<int>(n), *values = input<int>(n);
        take_tickets<<<cover(n, 64), 64>>>(taken, zeros<int>(1), n);
        block_histogram<<<cover(n, 64), 64>>>(zeros<unsigned>(64), values, n);
        EXPECT(EITHER);
    }
}

__global__ void racing_total(int *total, const int *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        *total += values[i];
}

__global__ void flag_any(int *flag, const float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] > 0.9f)
        *flag = 1;
}

SCENARIO(without_atomics) {
    const int *values = input<int>(300);
    racing_total<<<3, 128>>>(zeros<int>(1), values, 300);
    EXPECT_DESPITE_RACE(ORIGINAL);
    const float *reals = input<float>(300);
    flag_any<<<3, 128>>>(zeros<int>(1), reals, 300);
    EXPECT(EITHER);
}

__global__ void extremes(int *fixed, unsigned *bins, const int *values, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int value = values[y * width + x];
    atomicMin(&fixed[0], value - 300);
    atomicMax(&fixed[1], -value - 1);
    atomicSub(&fixed[2], value);
    atomicXor(&bins[value], x);
    atomicXor(&bins[3], y);
}

__global__ void centred_histogram(int *middle, const int *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&middle[values[i] - 128], 1);
}

SCENARIO(other_operations_and_negative_bins) {
    const int *values = input<int>(77 * 59);
    int *fixed = zeros<int>(3);
    extremes<<<dim3(5, 4), dim3(16, 16)>>>(fixed, zeros<unsigned>(256), values, 77, 59);
    centred_histogram<<<4, 256>>>(zeros<int>(256) + 128, values, 1000);
    EXPECT(TWIN);
}

#define GRID_STRIDE(i, n)                                                                                    \
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)

// With as many cells as threads, each cell has the updates of one thread, in their order.
__global__ void latest(int *cells, const int *values, int n, int threads) {
    GRID_STRIDE(i, n)
    atomicExch(&cells[i % threads], values[i]);
}

__global__ void saturating(int *cells, const int *values, int n, int threads) {
    GRID_STRIDE(i, n) {
        atomicAdd(&cells[i % threads], values[i] - 128);
        atomicMax(&cells[i % threads], 0);
    }
}

SCENARIO(order_within_a_thread) {
    const int *values = input<int>(500);
    latest<<<2, 20>>>(zeros<int>(40), values, 500, 40);
    saturating<<<2, 20>>>(zeros<int>(40), values, 500, 40);
    EXPECT(TWIN);
}

// A block that strides over tiles fills the same shared memory for each.
__global__ void transpose_and_total(int *out, int *total, const int *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    out[y * width + x] = in[x * height + y];
    atomicAdd(total, in[x * height + y]);
}

SCENARIO(beside_a_transpose) {
    const int *in = input<int>(70 * 45);
    int *total = zeros<int>(1);
    transpose_and_total<<<dim3(5, 3), dim3(16, 16)>>>(output<int>(70 * 45), total, in, 70, 45);
    EXPECT(TWIN);
}
