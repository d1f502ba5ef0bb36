// Kernels whose threads work together through shared memory.
#include "workload.h"

constexpr int BLOCK = 256;

__global__ void scan_blocks(int *out, const int *in, int n) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    sums[t] = i < n ? in[i] : 0;
    for (int distance = 1; distance < BLOCK; distance *= 2) {
        __syncthreads();
        int left = t >= distance ? sums[t - distance] : 0;
        __syncthreads();
        sums[t] += left;
    }
    if (i < n)
        out[i] = sums[t];
}

WORKLOAD(scan_blocks) {
    const int n = bench.size(1 << 25);
    int *out = bench.output<int>(n);
    scan_blocks<<<cover(n, BLOCK), BLOCK>>>(out, bench.input<int>(n), n);
}

__global__ void block_per_row(float *y, const float *a, const float *x, int columns) {
    __shared__ float partial[BLOCK];
    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += BLOCK)
        sum += a[blockIdx.x * columns + i] * x[i];
    partial[threadIdx.x] = sum;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        y[blockIdx.x] = partial[0];
}

WORKLOAD(block_per_row) {
    const int rows = bench.size(30000), columns = bench.size(2048);
    float *y = bench.output<float>(rows);
    const float *a = bench.input<float>(rows * columns), *x = bench.input<float>(columns);
    block_per_row<<<rows, BLOCK>>>(y, a, x, columns);
}

__global__ void smooth(float *out, const float *in) {
    __shared__ float window[BLOCK + 8];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    window[t] = in[i];
    if (t < 8)
        window[BLOCK + t] = in[i + BLOCK];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 8; k++)
        sum += window[t + k];
    out[i] = sum * (1.0f / 9);
}

WORKLOAD(smooth) {
    const int n = bench.size(3 << 24);
    float *out = bench.output<float>(n);
    smooth<<<n / BLOCK, BLOCK>>>(out, bench.input<float>(n + 8));
}
