// One sum for each block, by a tree in shared memory.
#include "workload.h"

constexpr int THREADS = 256;

__global__ void treesum(float *out, const float *in) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x;
    partial[t] = in[blockIdx.x * THREADS + t];
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half >>= 1) {
        if (t < half)
            partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = partial[0];
}

WORKLOAD(treesum) {
    const int n = bench.size(1 << 26);
    float *out = bench.output<float>(n / THREADS);
    const float *in = bench.input<float>(n);
    treesum<<<n / THREADS, THREADS>>>(out, in);
}
