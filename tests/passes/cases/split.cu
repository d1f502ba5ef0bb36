// The pass `split`. Rule numbers are those of passes/transform/split.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// RUN: row_sums split split.points=4 --reorder-sums
// CHECK-LABEL: == row_sums split
// CHECK: float sum_share = 0.0f;
// CHECK-NEXT: for (int k = part; k < n; k += 32)
// CHECK-NEXT: sum_share += a[row * n + k];
// CHECK-COUNT-5: __shfl_xor_sync(
// CHECK: sum = __fadd_rn(sum, sum_share);
// CHECK-NEXT: __syncwarp();
// CHECK-NEXT: if (part == 0)
// CHECK-NEXT: out[row] = sum;
// CHECK: applied split at {{[0-9]+}}: `sum` is gathered by a warp, which reorders it
//
// RUN: row_sums split split.points=4
// CHECK-LABEL: == row_sums split
// CHECK: for (int k = 0; k < n; k++)
// CHECK-NOT: __shfl
__global__ void row_sums(float *out, const float *a, int n) {
    int row = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k];
    out[row] = sum;
}

// A maximum's share starts from its value. A loop that only stores is shared too, between two waits.
// RUN: subtracts_maximum split split.points=4 --reorder-sums
// CHECK-LABEL: == subtracts_maximum split
// CHECK: float top_share = top;
// CHECK: top = fmaxf(top, top_share);
// CHECK-NEXT: __syncwarp();
// CHECK-NEXT: for (int k = part; k < n; k += 32)
// CHECK-NEXT: a[row * n + k] -= top;
// CHECK-NEXT: __syncwarp();
// CHECK: applied split at [[@LINE+5]]
__global__ void subtracts_maximum(float *a, int n) {
    int row = GLOBAL_X;
    float top = -1;
    for (int k = 0; k < n; k++)
        top = fmaxf(top, a[row * n + k]);
    for (int k = 0; k < n; k++)
        a[row * n + k] -= top;
}

// Near misses.

// RUN: horner split split.points=4 --reorder-sums
// CHECK-LABEL: == horner split
// CHECK-NOT: __shfl
// CHECK: missed split (1) at [[@LINE+3]]: the loop is not split: `sum` is not a plain sum
__global__ void horner(float *out, const float *a, int n) {
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum = sum * 2 + a[k];
    out[GLOBAL_X] = sum;
}

// RUN: scans split split.points=4 --reorder-sums
// CHECK-LABEL: == scans split
// CHECK-NOT: __shfl
// CHECK: missed split (1) at [[@LINE+4]]
// CHECK: missed split (3) at [[@LINE+3]]
__global__ void scans(float *out, const float *a, int n) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
        sum += a[k];
        out[GLOBAL_X * n + k] = sum;
    }
}

// RUN: stops_early split split.points=4 --reorder-sums
// CHECK-LABEL: == stops_early split
// CHECK-NOT: __shfl
// CHECK: missed split (2) at [[@LINE+3]]
__global__ void stops_early(float *out, const float *a, int n) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
        if (a[k] < 0)
            break;
        sum += a[k];
    }
    out[GLOBAL_X] = sum;
}

// RUN: takes_and_clears split split.points=4 --reorder-sums
// CHECK-LABEL: == takes_and_clears split
// CHECK-NOT: __shfl
// CHECK: missed split (3) at [[@LINE+3]]
__global__ void takes_and_clears(float *out, const float *a, int n) {
    float sum = 0;
    if (n > 0) {
        sum = out[GLOBAL_X];
        out[GLOBAL_X] = 0;
    }
    for (int k = 0; k < n; k++)
        sum += a[k];
    out[GLOBAL_X] += sum;
}

void launch(float *a, dim3 grid, dim3 block, int n) {
    row_sums<<<grid, block>>>(a, a, n);
    subtracts_maximum<<<grid, block>>>(a, n);
    horner<<<grid, block>>>(a, a, n);
    scans<<<grid, block>>>(a, a, n);
    stops_early<<<grid, block>>>(a, a, n);
    takes_and_clears<<<grid, block>>>(a, a, n);
}
