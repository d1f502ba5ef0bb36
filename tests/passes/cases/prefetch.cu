// The pass `prefetch`. Rule numbers are those of passes/transform/prefetch.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// The prolog fills a ring of three chunks, the steady state stops a turn early, and the epilog loads nothing.
// RUN: column_sums prefetch unroll.factor=4 prefetch.distance=2
// CHECK-LABEL: == column_sums prefetch
// CHECK: k_ahead = k_whole / 12 * 12;
// CHECK-NEXT: if (0 < k_ahead)
// CHECK: float a_in[3][4];
// CHECK: a_in[slot][k_lane] = a[(slot * 4 + k_lane) * n + i];
// CHECK: for (int k = 0; k < k_ahead - 12; k += 12)
// CHECK: sum += a_in[slot][k_lane]
// CHECK: a_in[slot][k_lane] = a[(k + 12 + slot * 4 + k_lane) * n + i];
// CHECK: sum += a_in[slot][k_lane]
// CHECK-NOT: a[
// CHECK: for (int k = k_ahead; k < k_whole; k += 4)
// CHECK: for (int k = k_whole; k < n; k++)
// CHECK: applied prefetch at [[@LINE+10]]: `a` is loaded 8 trips ahead
//
// RUN: column_sums prefetch unroll.factor=4 prefetch.distance=2 --skip=prefetch
// CHECK-LABEL: == column_sums prefetch
// CHECK-NOT: slot
// CHECK: for (int k = 0; k < k_whole; k += 4)
__global__ void column_sums(float *out, const float *a, int n) {
    int i = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[k * n + i];
    out[i] = sum;
}

// Near misses.

// Rule 1.
// RUN: breaks prefetch unroll.factor=4 prefetch.distance=2
// CHECK-LABEL: == breaks prefetch
// CHECK: for (int k = 0; k < n; k++)
// CHECK-NEXT: sum += a[k * n + i];
__global__ void breaks(float *out, const float *a, int n) {
    int i = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++) {
        sum += a[k * n + i];
        if (sum > 1)
            break;
    }
    out[i] = sum;
}

// RUN: writes_it prefetch unroll.factor=4 prefetch.distance=2
// CHECK-LABEL: == writes_it prefetch
// CHECK-NOT: slot
// CHECK: missed prefetch (2) at [[@LINE+4]]
__global__ void writes_it(float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        a[k * n + i] *= 2;
}

// Rule 3 holds for `where`, and not for `a`.
// RUN: gathers prefetch unroll.factor=4 prefetch.distance=2
// CHECK-LABEL: == gathers prefetch
// CHECK: at = where_in[slot][k_lane];
// CHECK-NEXT: sum += a[at +
// CHECK: applied prefetch at [[@LINE+5]]: `where` is loaded
__global__ void gathers(float *out, const float *a, const int *where, int n) {
    int i = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++) {
        int at = where[k * n + i];
        sum += a[at + k];
    }
    out[i] = sum;
}

void launch(float *a, int *where, dim3 grid, dim3 block, int n) {
    column_sums<<<grid, block>>>(a, a, n);
    breaks<<<grid, block>>>(a, a, n);
    writes_it<<<grid, block>>>(a, n);
    gathers<<<grid, block>>>(a, a, where, n);
}
