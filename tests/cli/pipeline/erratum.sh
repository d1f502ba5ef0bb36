#!/usr/bin/env bash
# A twin that ptxas would compile wrongly is dropped, and one that only looks like it is kept.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >clamps.cu <<'CUDA'
__global__ void nested(int *out, int a, int b) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = max(max(out[i], -a), b);
}
__global__ void symmetric(int *out, int limit) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = min(max(out[i], -limit), limit);
}
void launch(int *out, int blocks, int a, int b) {
    nested<<<blocks, 256>>>(out, a, b);
    symmetric<<<blocks, 256>>>(out, a);
}
CUDA
exits 0 cuhone opt --strict --arch sm_90 --set coarsen.x=4 clamps.cu --report -
has out "nested: unchanged"
has out "ptxas can lose the sign"
has out "symmetric: rewritten"
