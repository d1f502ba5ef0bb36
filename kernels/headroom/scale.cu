// Multiplies an array by a number.
#include "workload.h"

__global__ void scale(float *a, const float *b, float s, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = s * b[i];
}

WORKLOAD(scale) {
    const int n = bench.size(1 << 26);
    float *a = bench.output<float>(n);
    const float *b = bench.input<float>(n);
    const dim3 block = ANY_BLOCK(256);
    scale<<<cover(n, block.x), block>>>(a, b, 3.0f, n);
}
