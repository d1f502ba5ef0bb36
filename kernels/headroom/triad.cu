// The STREAM triad: two arrays in, one out.
#include "workload.h"

__global__ void triad(float *a, const float *b, const float *c, float s, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = b[i] + s * c[i];
}

WORKLOAD(triad) {
    const int n = bench.size(1 << 26);
    float *a = bench.output<float>(n);
    const float *b = bench.input<float>(n), *c = bench.input<float>(n);
    const dim3 block = ANY_BLOCK(256);
    triad<<<cover(n, block.x), block>>>(a, b, c, 3.0f, n);
}
