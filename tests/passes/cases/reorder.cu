// The pass `reorder`. Rule numbers are those of passes/transform/reorder.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// RUN: sinks reorder reorder.reach=8
// CHECK-LABEL: == sinks reorder
// CHECK: b[i] = 0.0f;
// CHECK-NEXT: if (wanted) {
// CHECK-NEXT: const float product = x * y;
// CHECK: applied reorder at {{[0-9]+}}: `product` is computed next to its use
//
// RUN: sinks reorder reorder.reach=1
// CHECK-LABEL: == sinks reorder
// CHECK: a[i] = 0.0f;
// CHECK-NEXT: const float product = x * y;
// CHECK-NEXT: b[i] = 0.0f;
// CHECK: applied reorder
//
// RUN: sinks reorder reorder.reach=8 --skip=reorder
// CHECK-LABEL: == sinks reorder
// CHECK: const float product = x * y;
// CHECK-NEXT: a[i] = 0.0f;
__global__ void sinks(float *a, float *b, float *c, float x, float y, bool wanted) {
    int i = GLOBAL_X;
    float product = x * y;
    a[i] = 0;
    b[i] = 0;
    if (wanted)
        c[i] = product;
}

// Near misses.

// Rule 1.
// RUN: loads reorder reorder.reach=8
// CHECK-LABEL: == loads reorder
// CHECK: const float old = a[i];
// CHECK-NEXT: a[i] = 0.0f;
__global__ void loads(float *a, float *b) {
    int i = GLOBAL_X;
    float old = a[i];
    a[i] = 0;
    b[i] = old;
}

// Rule 2.
// RUN: operand_changes reorder reorder.reach=8
// CHECK-LABEL: == operand_changes reorder
// CHECK: const float square = x * x;
// CHECK-NEXT: x += 1.0f;
__global__ void operand_changes(float *a) {
    int i = GLOBAL_X;
    float x = a[i];
    float square = x * x;
    x += 1;
    a[i] = square + x;
}

// RUN: used_in_loop reorder reorder.reach=8
// CHECK-LABEL: == used_in_loop reorder
// CHECK: const float square = x * x;
// CHECK-NEXT: for (
__global__ void used_in_loop(float *a, float x, int n) {
    int i = GLOBAL_X;
    float square = x * x;
    for (int k = 0; k < n; k++)
        a[i * n + k] = square;
}

// RUN: used_after_branch reorder reorder.reach=8
// CHECK-LABEL: == used_after_branch reorder
// CHECK: const float square = x * x;
// CHECK-NEXT: if (wanted)
__global__ void used_after_branch(float *a, float *b, float x, bool wanted) {
    int i = GLOBAL_X;
    float square = x * x;
    if (wanted)
        a[i] = square;
    b[i] = square;
}

void launch(float *a, dim3 grid, dim3 block, int n) {
    sinks<<<grid, block>>>(a, a, a, *a, *a, n);
    loads<<<grid, block>>>(a, a);
    operand_changes<<<grid, block>>>(a);
    used_in_loop<<<grid, block>>>(a, *a, n);
    used_after_branch<<<grid, block>>>(a, a, *a, n);
}
