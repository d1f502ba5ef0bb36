// Kernels whose threads exchange tiles through shared memory.
//
// RECIPE:
// RECIPE: --set coarsen.y=4 => coarsen
// RECIPE: --set coarsen.x=2 --set coarsen.y=1 --set coarsen.blocks_x=2 --set coarsen.blocks_y=3 --set warp.blocks=0 => coarsen
// RECIPE: --set coarsen.x=2 --set coarsen.y=2 => coarsen
#include "scenario.h"

constexpr int TILE = 16;

__global__ void tiled_product(float *c, const float *a, const float *b, int n) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[ty][tx] = row < n && start + tx < n ? a[row * n + start + tx] : 0;
        right[ty][tx] = column < n && start + ty < n ? b[(start + ty) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

__global__ void tiled_transpose(double *out, const double *in, int width, int height) {
    __shared__ double tile[TILE][TILE + 1];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x < width && y < height)
        tile[threadIdx.y][threadIdx.x] = in[y * width + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    if (x < height && y < width)
        out[y * height + x] = tile[threadIdx.x][threadIdx.y];
}

SCENARIO(products) {
    for (const int n : {1, 15, 16, 17, 48, 52}) {
        const float *a = input<float>(n * n), *b = input<float>(n * n);
        tiled_product<<<dim3(cover(n, TILE), cover(n, TILE)), dim3(TILE, TILE)>>>(output<float>(n * n), a, b,
                                                                                  n);
        EXPECT(TWIN);
    }
}

SCENARIO(transposes) {
    for (const dim3 extent : {dim3(1, 1), dim3(32, 48), dim3(33, 15), dim3(7, 70)}) {
        const double *in = input<double>(extent.x * extent.y);
        double *out = output<double>(extent.x * extent.y);
        tiled_transpose<<<cover(extent, dim3(TILE, TILE)), dim3(TILE, TILE)>>>(out, in, extent.x, extent.y);
        EXPECT(TWIN);
    }
}

__global__ void window_sum(float *out, const float *signal) {
    extern __shared__ float window[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    window[threadIdx.x] = signal[i];
    if (threadIdx.x < 2)
        window[blockDim.x + threadIdx.x] = signal[i + blockDim.x];
    __syncthreads();
    out[i] = window[threadIdx.x] + window[threadIdx.x + 1] + window[threadIdx.x + 2];
}

// Some threads return before the barrier.
__global__ void reverse_blocks(int *values, int n) {
    __shared__ int staged[128];
    int first = blockIdx.x * blockDim.x, count = min(n - first, (int)blockDim.x);
    if ((int)threadIdx.x >= count)
        return;
    staged[threadIdx.x] = values[first + threadIdx.x];
    __syncthreads();
    values[first + threadIdx.x] = staged[count - 1 - threadIdx.x];
}

// The exchange goes through global memory, which is therefore not `__restrict__`.
__global__ void rotate_through_global(float *out, float *scratch, const float *in) {
    int first = blockIdx.x * blockDim.x, next = (threadIdx.x + 1) % blockDim.x;
    float before = scratch[first + next];
    __syncthreads();
    scratch[first + threadIdx.x] = in[first + threadIdx.x];
    __syncthreads();
    out[first + threadIdx.x] = scratch[first + next] - before;
}

__global__ void count_positive(int *counts, const float *in) {
    int count = __syncthreads_count(in[blockIdx.x * blockDim.x + threadIdx.x] > 0);
    if (threadIdx.x == 0)
        counts[blockIdx.x] = count;
}

static void launch_exchanges(int threads) {
    const int n = 5 * threads;
    const float *in = input<float>(n + 2);
    window_sum<<<5, threads, (threads + 2) * sizeof(float)>>>(output<float>(n), in);
    reverse_blocks<<<5, threads>>>(input<int>(n - 1), n - 1);
    float *scratch = input<float>(n);
    rotate_through_global<<<5, threads>>>(output<float>(n), scratch, in);
    count_positive<<<5, threads>>>(output<int>(5), in);
}

SCENARIO(exchanges_at_any_block_size) {
    for (const int threads : {2, 33, 64, 128}) {
        launch_exchanges(threads);
        EXPECT(EITHER);
    }
}

__global__ void rotate_rows(float *out, float *scratch, const float *in) {
    int row = blockIdx.x * TILE * TILE + threadIdx.y * TILE, next = (threadIdx.x + 1) % TILE;
    float before = scratch[row + next];
    __syncthreads();
    scratch[row + threadIdx.x] = in[row + threadIdx.x];
    __syncthreads();
    out[row + threadIdx.x] = scratch[row + next] - before;
}

SCENARIO(exchange_through_global_at_a_known_block_size) {
    float *scratch = input<float>(3 * TILE * TILE);
    const float *in = input<float>(3 * TILE * TILE);
    rotate_rows<<<3, dim3(TILE, TILE)>>>(output<float>(3 * TILE * TILE), scratch, in);
    EXPECT(EITHER);
}
