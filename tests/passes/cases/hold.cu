// The pass `hold`. Rule numbers are those of passes/transform/hold.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// The sum stays with one thread. The division is spread, and stores straight to memory.
// RUN: shares hold remap.x=128 hold.rows=8 vectorize.bytes=16
// CHECK-LABEL: == shares hold
// CHECK: cuhone::copy_async<16>(&held[
// CHECK: __syncthreads();
// CHECK: if (is_worker) {
// CHECK: sum += held[
// CHECK: sum_of[thread % 32] = sum;
// CHECK: __syncthreads();
// CHECK: for (int k = thread % 32 * 4; k < n; k += 128)
// CHECK: out[{{.*}}] = held[{{.*}}] / sum
// CHECK-NOT: cuhone::copy
// CHECK: applied hold at {{[0-9]+}}: 8 rows of `a` stay in shared memory
// CHECK: applied hold at {{[0-9]+}}: a warp shares the trips of the loop over `k`
//
// RUN: shares guard remap.x=128 hold.rows=8
// CHECK-LABEL: == shares guard
// CHECK: cuhone::at_least({{.*}}49120
//
// RUN: shares hold remap.x=48 hold.rows=8
// CHECK-LABEL: == shares hold
// CHECK-NOT: __shared__
// CHECK: missed hold (1)
__global__ void shares(float *out, const float *a, int n) {
    int row = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k];
    for (int k = 0; k < n; k++)
        out[row * n + k] = a[row * n + k] / sum;
}

// The first loop is cut after its store. Its spread part reads the input where it is.
// RUN: squares hold remap.x=32 hold.rows=4
// CHECK-LABEL: == squares hold
// CHECK-NOT: copy_async
// CHECK: held[place * {{.*}}] = __fmul_rn(a[
// CHECK: if (is_worker) {
// CHECK: top = fmaxf(top, held[
// CHECK: cuhone::copy<4>(&out[
// CHECK: applied hold at {{[0-9]+}}: 4 rows of `out` stay
// CHECK-NEXT: applied hold at {{[0-9]+}}: a warp shares
// CHECK-NEXT: applied hold at {{[0-9]+}}: a warp shares
__global__ void squares(float *out, const float *a, int n) {
    int row = GLOBAL_X;
    float top = 0;
    for (int k = 0; k < n; k++) {
        out[row * n + k] = __fmul_rn(a[row * n + k], a[row * n + k]);
        top = fmaxf(top, out[row * n + k]);
    }
    for (int k = 0; k < n; k++)
        out[row * n + k] -= top;
}

// Copying these rows would read what the original may not.
// RUN: reads_some hold remap.x=32 hold.rows=4
// CHECK-LABEL: == reads_some hold
// CHECK-NOT: __shared__
// CHECK: missed hold (2)
__global__ void reads_some(float *out, const float *a, const int *mask, int n) {
    int row = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++)
        if (mask[k])
            sum += a[row * n + k];
    for (int k = 1; k < n; k++)
        sum += a[row * n + k];
    out[row] = sum;
}

// RUN: writes_beside hold remap.x=32 hold.rows=4
// CHECK-LABEL: == writes_beside hold
// CHECK-NOT: __shared__
// CHECK: missed hold (2)
__global__ void writes_beside(float *a, int n) {
    int row = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k];
    a[row * n] = sum;
    for (int k = 0; k < n; k++)
        a[row * n + k] /= sum;
}

// nvcc divides by a constant that it sees through an exact reciprocal.
// RUN: scales hold remap.x=32 hold.rows=4
// CHECK-LABEL: == scales hold
// CHECK-NOT: scale_of
// CHECK: applied hold at {{[0-9]+}}: 4 rows of `a` stay
// CHECK: applied hold at {{[0-9]+}}: a warp shares
__global__ void scales(float *out, const float *a, int n) {
    int row = GLOBAL_X;
    const float scale = sqrtf(48.0f);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k];
    for (int k = 0; k < n; k++)
        out[row * n + k] = __fdividef(a[row * n + k] - sum, scale);
}

// RUN: inverts_twice hold remap.x=32 hold.rows=4
// CHECK-LABEL: == inverts_twice hold
// CHECK-NOT: __shared__
// CHECK: missed hold (4)
//
// RUN: inverts_twice stage remap.x=32 unroll.factor=8 stage.depth=2 stage.crew=2
// CHECK-LABEL: == inverts_twice stage
// CHECK: missed stage (7)
// CHECK-COUNT-3: applied stage at {{.*}} goes through shared memory
__global__ void inverts_twice(float *out, const float *a, int n) {
    int row = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k];
    const float inverse = __fdividef(1, sum);
    for (int k = 0; k < n; k++)
        out[row * n + k] = __fdividef(a[row * n + k], inverse);
}

void launch(float *out, float *a, const int *mask, int n) {
    shares<<<n, 64>>>(out, a, n);
    squares<<<n, 64>>>(out, a, n);
    reads_some<<<n, 64>>>(out, a, mask, n);
    writes_beside<<<n, 64>>>(a, n);
    scales<<<n, 64>>>(out, a, n);
    inverts_twice<<<n, 64>>>(out, a, n);
}
