// A saturating addition with one byte a thread.
#include "workload.h"

__global__ void brighten(unsigned char *out, const unsigned char *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = min(in[i] + 40, 255);
}

WORKLOAD(brighten) {
    const int n = bench.size(1 << 28);
    unsigned char *out = bench.output<unsigned char>(n);
    const unsigned char *in = bench.input<unsigned char>(n);
    const dim3 block = ANY_BLOCK(256);
    brighten<<<cover(n, block.x), block>>>(out, in, n);
}
