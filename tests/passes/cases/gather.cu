// The pass `gather`. Rule numbers are those of passes/transform/gather.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// The second load's address comes from the first.
// RUN: follows gather coarsen.x=4 gather.registers=32
// CHECK-LABEL: == follows gather
// CHECK: links_early[i_run] = wanted_in[i_run] > 0 ? links[{{.*}}] : 0;
// CHECK: values_early[i_run] = wanted_in[i_run] > 0 ? values[links_early[i_run]] : 0.0f;
// CHECK: if (wanted_in[i_run] > 0)
// CHECK: = values_early[i_run]
// CHECK: applied gather at [[@LINE+9]]: `links` is loaded for all lanes
// CHECK: applied gather at [[@LINE+9]]: `values` is loaded for all lanes
//
// RUN: follows gather coarsen.x=4 gather.registers=4
// CHECK-LABEL: == follows gather
// CHECK-NOT: values_early
// CHECK: applied gather at [[@LINE+3]]: `links`
__global__ void follows(float *out, const int *wanted, const int *links, const float *values) {
    if (wanted[GLOBAL_X] > 0) {
        int link = links[GLOBAL_X];
        float value = values[link];
        out[GLOBAL_X] = value + 1;
    }
}

// A loop that seldom comes to its inner loop is cut into chunks for the sake of its own loads.
// RUN: filters gather unroll.factor=8 gather.registers=32
// CHECK-LABEL: == filters gather
// CHECK: for (int k = 0; k < k_whole; k += 8)
// CHECK: a_early[k_lane] = a[
// CHECK: applied gather at [[@LINE+4]]
__global__ void filters(float *out, const float *a, int n, int w) {
    float limit = 1;
    for (int k = 0; k < n; k++) {
        float value = a[k * w + GLOBAL_X];
        if (value > limit)
            while (limit < value)
                limit *= 2;
    }
    out[GLOBAL_X] = limit;
}

// Near misses: a condition that an earlier trip decides (1), and an array that one may write (2).
// RUN: waits gather unroll.factor=4 gather.registers=32
// CHECK-LABEL: == waits gather
// CHECK-NOT: _early
// CHECK: == passes gather
__global__ void waits(float *a, const float *b, int n, int w) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
        if (sum < 9)
            sum += b[k * w + GLOBAL_X];
        if (k > 0)
            sum += a[(k - 1) * w + GLOBAL_X];
        a[k * w + GLOBAL_X] = sum;
    }
}

// Rule 1: the conditions of `||` and `?:` are kept, too.
// RUN: passes gather coarsen.x=2 gather.registers=32
// CHECK: a_early[i_run] = {{.*}} % 3 != 0 ? a[
// CHECK: b_early[i_run] = {{.*}} % 5 != 0 ? b[
// CHECK-COUNT-2: applied gather
__global__ void passes(int *out, const int *a, const int *b) {
    int i = GLOBAL_X;
    int x = i % 3 == 0 || a[i] > 0;
    int y = i % 5 == 0 ? 7 : b[i];
    out[i] = x * y + x;
}

void launch(float *a, float *b, int *c, int *d, int *e, int n) {
    follows<<<n, 64>>>(a, c, d, b);
    filters<<<n, 64>>>(a, b, n, n);
    waits<<<n, 64>>>(a, b, n, n);
    passes<<<n, 64>>>(c, d, e);
}
