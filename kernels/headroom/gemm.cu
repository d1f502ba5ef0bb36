// A matrix product that accumulates in global memory.
#include "workload.h"

__global__ void gemm(float *c, const float *a, const float *b, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column < n) {
        c[row * n + column] = 0;
        for (int k = 0; k < n; k++)
            c[row * n + column] += a[row * n + k] * b[k * n + column];
    }
}

WORKLOAD(gemm) {
    const int n = bench.size(4096);
    float *c = bench.output<float>(n * n);
    const float *a = bench.input<float>(n * n), *b = bench.input<float>(n * n);
    bench.is_product({n, n, n});
    const dim3 block = ANY_BLOCK(32, 8);
    gemm<<<dim3(cover(n, block.x), cover(n, block.y)), block>>>(c, a, b, n);
}
