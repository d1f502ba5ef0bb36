# shellcheck shell=bash
# The report tells kernels of different kinds apart, and gives each twin its runners-up.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"
write_scale kinds.cu
cat >>kinds.cu <<'SOURCE'
__global__ void iterate(float *a, int steps) {
    float x = a[blockIdx.x * blockDim.x + threadIdx.x];
    for (int step = 0; step < steps; step++)
        x = x * x - 1.9f;
    a[blockIdx.x * blockDim.x + threadIdx.x] = x;
}
void run(float *a, int blocks, int steps) { iterate<<<blocks, 256>>>(a, 4096); }
#define FOUR(step) step step step step
__global__ void crowded(double *a) {
    double *own = &a[blockIdx.x * blockDim.x + threadIdx.x], x[256];
    int k = 0;
    FOUR(FOUR(FOUR(FOUR(x[k] = own[k << 20]; k++;))))
    __syncthreads();
    FOUR(FOUR(FOUR(FOUR(k--; own[k << 20] = x[255 - k];))))
}
void run(double *a, int blocks) { crowded<<<blocks, 1024>>>(a); }
__global__ void update_corner(float *a, const float *factors, int n, int k) {
    int row = k + 1 + blockIdx.y * blockDim.y + threadIdx.y, column = k + blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n && column < n)
        a[row * n + column] -= factors[row];
}
void run(float *a, dim3 grid, int n, int k) { update_corner<<<grid, dim3(32, 8)>>>(a, a + n * n, n, k); }
__global__ void recur(float *x, const float *factors, int n, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    for (int step = 1; step < steps; step++)
        x[step * n + i] += factors[step * n + i] * x[(step - 1) * n + i];
}
void run(float *x, float *factors, int n) { recur<<<(n + 127) / 128, 128>>>(x, factors, n, 256); }
__global__ void gather_rows(float *out, const float *in, const int *rows, int width, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = in[rows[i / width] * width + i % width];
}
void run(float *a, int *rows, int width, int n) { gather_rows<<<(n + 255) / 256, 256>>>(a, a + n, rows, width, n); }
SOURCE
exits 0 cuhone opt kinds.cu --arch sm_90 --strict -o honed.cu --report kinds.json
holds() { jq -e "$1" kinds.json >/dev/null || fail "not true: $1"$'\n'"$(cat kinds.json)"; }
holds '.kernels[0].twins[0] | .before.class == "latency-bound" and .after.class == "memory-bound"'
holds '.kernels[0].twins[0] | .after.seconds < .before.seconds and .after.joules < .before.joules'
holds '.kernels[0].twins[0] | .after.registers == .registers and .after.occupancy_limit == "threads"'
holds '.kernels[0].twins[0].runners_up | length == 3 and all(.reason | test("predicted"))'
holds '.kernels[1].forecast | .class == "compute-bound" and .bound == "issue"'
holds '.kernels[2].remarks[0].message | test("[0-9]x at best")'
# `n - k` is no constant, so the rows are long and a warp should lie along them.
holds '.kernels[3].twins | map(select(.when | test("short rows") | not)) | length > 0 and all(.recipe | test("remap.x=(32|64|128|256) "))'
# Each trip waits for the last one's store, so threads that only copy would take the place of those that work.
holds '.kernels[4].twins | all(.recipe | test("stage.crew") | not)'
# Rows that would leave the first twin's tile mostly empty get a tile of 32 columns.
holds '.kernels[5].twins[1] | (.when | test("short rows")) and (.recipe | test("remap.x=(8 .*coarsen.x=4|16 .*coarsen.x=2) "))'
