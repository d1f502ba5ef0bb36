// A matrix times a vector with one row a thread, so that no load is coalesced.
#include "workload.h"

__global__ void rowdot(float *y, const float *a, const float *x, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n)
        for (int column = 0; column < n; column++)
            y[row] += a[row * n + column] * x[column];
}

WORKLOAD(rowdot) {
    const int n = bench.size(16384);
    float *y = bench.updated<float>(n);
    const float *a = bench.input<float>(n * n), *x = bench.input<float>(n);
    bench.is_product({1, n, n, false, true});
    const dim3 block = ANY_BLOCK(256);
    rowdot<<<cover(n, block.x), block>>>(y, a, x, n);
}
