// A 3 by 3 convolution over the interior of an image.
#include "workload.h"

__global__ void stencil(float *b, const float *a, int n) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    int i = blockIdx.y * blockDim.y + threadIdx.y;
    if (i > 0 && i < n - 1 && j > 0 && j < n - 1)
        b[i * n + j] = 0.2f * a[(i - 1) * n + j - 1] + 0.5f * a[(i - 1) * n + j] -
                       0.8f * a[(i - 1) * n + j + 1] - 0.3f * a[i * n + j - 1] + 0.6f * a[i * n + j] -
                       0.9f * a[i * n + j + 1] + 0.4f * a[(i + 1) * n + j - 1] + 0.7f * a[(i + 1) * n + j] +
                       0.1f * a[(i + 1) * n + j + 1];
}

WORKLOAD(stencil) {
    const int n = bench.size(8192);
    float *b = bench.output<float>(n * n);
    const float *a = bench.input<float>(n * n);
    const dim3 block = ANY_BLOCK(32, 8);
    stencil<<<dim3(cover(n, block.x), cover(n, block.y)), block>>>(b, a, n);
}
