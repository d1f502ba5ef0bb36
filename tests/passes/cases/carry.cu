// The pass `carry`. Rule numbers are those of passes/transform/carry.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// A loop of no trips reads nothing.
// RUN: running_sum carry carry.limit=8
// CHECK-LABEL: == running_sum carry
// CHECK: float s_last = 1 < n ? s[{{.*}}] : 0.0f;
// CHECK-NEXT: for (int k = 1; k < n; k++)
// CHECK-NEXT: s_last += a[k];
// CHECK-NEXT: s[i * n + k] = s_last;
// CHECK: applied carry at [[@LINE+4]]: `s` passes from trip to trip in a register
__global__ void running_sum(float *s, const float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 1; k < n; k++)
        s[i * n + k] = s[i * n + k - 1] + a[k];
}

// Rule 1.
// RUN: stops_early carry carry.limit=8
// CHECK-LABEL: == stops_early carry
// CHECK-NOT: s_last
// CHECK: break;
__global__ void stops_early(float *s, const float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 1; k < n; k++) {
        s[i * n + k] = s[i * n + k - 1] + a[k];
        if (a[k] < 0)
            break;
    }
}

// RUN: stores_sometimes carry carry.limit=8
// CHECK-LABEL: == stores_sometimes carry
// CHECK: missed carry (2) at [[@LINE+6]]
__global__ void stores_sometimes(float *s, const float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 1; k < n; k++) {
        float before = s[i * n + k - 1];
        if (before > a[k])
            s[i * n + k] = before;
    }
}

// RUN: stores_twice carry carry.limit=8
// CHECK-LABEL: == stores_twice carry
// CHECK: missed carry (2) at [[@LINE+4]]
__global__ void stores_twice(float *s, const float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 1; k < n; k++) {
        s[i * n + k] = s[i * n + k - 1] + a[k];
        s[i * n + n / 2] = a[0];
    }
}

// Rule 3.
// RUN: two_back carry carry.limit=8
// CHECK-LABEL: == two_back carry
// CHECK-NOT: s_last
// CHECK: a[k];
__global__ void two_back(float *s, const float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 2; k < n; k++)
        s[i * n + k] = s[i * n + k - 2] + a[k];
}

// RUN: loads_late carry carry.limit=8
// CHECK-LABEL: == loads_late carry
// CHECK-NOT: s_last
// CHECK: out[
__global__ void loads_late(float *s, float *out, const float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 1; k < n; k++) {
        s[i * n + k] = a[k];
        out[i * n + k] = s[i * n + k - 1];
    }
}

void launch(float *a, dim3 grid, dim3 block, int n) {
    running_sum<<<grid, block>>>(a, a, n);
    stops_early<<<grid, block>>>(a, a, n);
    stores_sometimes<<<grid, block>>>(a, a, n);
    stores_twice<<<grid, block>>>(a, a, n);
    two_back<<<grid, block>>>(a, a, n);
    loads_late<<<grid, block>>>(a, a, a, n);
}
