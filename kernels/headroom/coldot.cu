// A vector times a matrix with one column a thread: coalesced, but too few threads to hide latency.
#include "workload.h"

__global__ void coldot(float *y, const float *a, const float *x, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < n)
        for (int row = 0; row < n; row++)
            y[column] += a[row * n + column] * x[row];
}

WORKLOAD(coldot) {
    const int n = bench.size(16384);
    float *y = bench.updated<float>(n);
    const float *a = bench.input<float>(n * n), *x = bench.input<float>(n);
    bench.is_product({1, n, n});
    const dim3 block = ANY_BLOCK(256);
    coldot<<<cover(n, block.x), block>>>(y, a, x, n);
}
