#!/usr/bin/env bash
# A twin follows its original into a new context and to a new limit, whether the driver or the runtime launches it.
# shellcheck source=tests/tune/common.sh
source "$(dirname "$0")/../common.sh"

cat >contexts.cu <<'SOURCE'
#include <stdio.h>
__global__ void reverse(int *out, const int *in, char step) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = staged[63 - threadIdx.x] + step;
}
static void run(int *out, const int *in, char step, int bytes) {
    reverse<<<1, 64, bytes>>>(out, in, step);
    printf("%d:%d\n", *out, cudaGetLastError());
}
int main() {
    int *a;
    cudaMalloc((void **)&a, 128 * sizeof *a);
    cudaMemsetAsync(a, 0, 128 * sizeof *a);
    run(a + 64, a, 1, 256);
    run(a + 64, a, 2, 60000);
    cudaFuncSetAttribute((const void *)reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
    run(a + 64, a, 3, 60000);
    cudaDeviceReset();
    run(a + 64, a, 4, 256);
}
SOURCE
hone contexts.cu honed.cu --only coarsen --set coarsen.x=2 --set coarsen.blocks_x=1
emulate honed.cu honed "$FIXTURE/hooks.o"
expected="reverse:twin 1:0 reverse:shape 1:1 reverse:twin 3:0 reverse:twin 4:0"
prints "$expected" ./honed
EMULATOR_LACKS=cuLaunchKernel prints "$expected" ./honed
