// A step of Gaussian elimination whose x axis runs across memory instead of along it.
#include "workload.h"

__global__ void eliminate(float *a, const float *multiplier, const float *pivot, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column < n)
        a[row * n + column] -= multiplier[row] * pivot[column];
}

WORKLOAD(eliminate) {
    const int n = bench.size(8192);
    float *a = bench.updated<float>(n * n);
    const float *multiplier = bench.input<float>(n), *pivot = bench.input<float>(n);
    const dim3 block = ANY_BLOCK(16, 16);
    eliminate<<<dim3(cover(n, block.x), cover(n, block.y)), block>>>(a, multiplier, pivot, n);
}
