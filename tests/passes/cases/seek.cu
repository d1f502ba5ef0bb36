// The pass `seek`. Rule numbers are those of passes/transform/seek.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// RUN: first_above seek seek.width=8
// CHECK-LABEL: == first_above seek
// CHECK: int k_passed = 0;
// CHECK: for (int k = 0; k < min(k_whole, 8); k++)
// CHECK: if (k_passed == 8)
// CHECK: for (int k = 8; k < k_whole; k += 8)
// CHECK: for (int k_lane = 0; k_lane < 8; k_lane++)
// CHECK-NEXT: finds = a[k + k_lane] > x || finds;
// CHECK: k_passed = k + 8;
// CHECK: for (int k = k_passed; k < n; k++)
// CHECK: applied seek at [[@LINE+3]]: the search over `k` tests 8 trips at a time
__global__ void first_above(int *out, const float *a, float x, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        if (a[k] > x) {
            out[i] = k;
            break;
        }
}

// The original may find before its index overflows.
// RUN: down_a_column seek seek.width=8
// CHECK-LABEL: == down_a_column seek
// CHECK: cuhone::fits({{.*}}width
// CHECK: applied seek at [[@LINE+3]]
__global__ void down_a_column(int *out, const char *a, int width, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        if (a[k * width] == i) {
            out[i] = k;
            break;
        }
}

// Rule 1: these loops are no searches, and get no remark.
// RUN: counts_misses seek seek.width=8
// CHECK-LABEL: == counts_misses seek
// CHECK-NOT: k_passed
// CHECK: break;
__global__ void counts_misses(int *out, const float *a, float x, int n) {
    int i = GLOBAL_X, misses = 0;
    for (int k = 0; k < n; k++) {
        misses += a[k] < 0;
        if (a[k] > x)
            break;
    }
    out[i] = misses;
}

// RUN: every_other seek seek.width=8
// CHECK-LABEL: == every_other seek
// CHECK-NOT: k_passed
// CHECK: break;
__global__ void every_other(int *out, const float *a, float x, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k += 2)
        if (a[k] > x) {
            out[i] = k;
            break;
        }
}

// RUN: divides_by_data seek seek.width=8
// CHECK-LABEL: == divides_by_data seek
// CHECK: missed seek (2) at [[@LINE+3]]
__global__ void divides_by_data(int *out, const int *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        if (i % a[k] == 0) {
            out[i] = k;
            break;
        }
}

// RUN: follows_links seek seek.width=8
// CHECK-LABEL: == follows_links seek
// CHECK: missed seek (2) at [[@LINE+3]]
__global__ void follows_links(int *out, const int *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        if (a[a[k]] == i) {
            out[i] = k;
            break;
        }
}

// RUN: bound_from_data seek seek.width=8
// CHECK-LABEL: == bound_from_data seek
// CHECK: missed seek (2) at [[@LINE+3]]
__global__ void bound_from_data(int *out, const int *a) {
    int i = GLOBAL_X, n = a[i];
    for (int k = 0; k < n; k++)
        if (a[k] == i) {
            out[i] = k;
            break;
        }
}

void launch(int *out, float *a, char *text, dim3 grid, dim3 block, float x, int n) {
    first_above<<<grid, block>>>(out, a, x, n);
    down_a_column<<<grid, block>>>(out, text, n, n);
    counts_misses<<<grid, block>>>(out, a, x, n);
    every_other<<<grid, block>>>(out, a, x, n);
    divides_by_data<<<grid, block>>>(out, out, n);
    follows_links<<<grid, block>>>(out, out, n);
    bound_from_data<<<grid, block>>>(out, out);
}
