// The textbook matrix product, with square tiles in shared memory.
#include "workload.h"

constexpr int TILE = 32;

__global__ void tiled(float *c, const float *a, const float *b, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[ty][tx] = a[row * n + start + tx];
        b_tile[ty][tx] = b[(start + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[ty][k] * b_tile[k][tx];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

WORKLOAD(tiled) {
    const int n = bench.size(4096);
    float *c = bench.output<float>(n * n);
    const float *a = bench.input<float>(n * n), *b = bench.input<float>(n * n);
    bench.is_product({n, n, n});
    tiled<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(c, a, b, n);
}
