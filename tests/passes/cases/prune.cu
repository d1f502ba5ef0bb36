// The pass `prune`. Rule numbers are those of passes/transform/prune.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// The second barrier stays, since it now orders both stores.
// RUN: fills prune prune.limit=8
// CHECK-LABEL: == fills prune
// CHECK: first[t] =
// CHECK-NEXT: second[t] =
// CHECK-NEXT: __syncthreads();
// CHECK-NOT: __syncthreads();
// CHECK: applied prune at [[@LINE+6]]: this barrier is dropped
// CHECK: applied prune at [[@LINE+9]]
__global__ void fills(float *out, const float *a, const float *b) {
    __shared__ float first[64], second[64];
    int t = threadIdx.x;
    first[t] = a[GLOBAL_X];
    __syncthreads();
    second[t] = b[GLOBAL_X];
    __syncthreads();
    out[GLOBAL_X] = first[63 - t];
    __syncthreads();
    out[GLOBAL_X] += second[63 - t];
}

// Rule 2: threads may tell each other through global memory, too.
// RUN: mails prune prune.limit=8
// CHECK-LABEL: == mails prune
// CHECK: __syncthreads();
__global__ void mails(float *out, float *box) {
    box[GLOBAL_X] = threadIdx.x;
    __syncthreads();
    out[GLOBAL_X] = box[GLOBAL_X ^ 1];
}

// Rule 1: the last barrier of a trip orders the next trip, and a jump can lead past the next barrier.
// RUN: repeats prune prune.limit=8
// CHECK-LABEL: == repeats prune
// CHECK-COUNT-4: __syncthreads();
__global__ void repeats(float *out, int n, int m) {
    __shared__ float s[64];
    int t = threadIdx.x;
    float v = t;
    for (int k = 0; k < n; k++) {
        s[t] = v;
        __syncthreads();
        v += s[63 - t];
        __syncthreads();
        if (k == m)
            break;
        __syncthreads();
        v += s[t ^ 1];
        __syncthreads();
    }
    s[t] = v;
    out[GLOBAL_X] = s[t];
}

// Rule 3: without the barrier, nvcc would work out `__expf(0.37f)`.
// RUN: hides prune prune.limit=8
// CHECK-LABEL: == hides prune
// CHECK: __syncthreads();
__global__ void hides(float *out, const float *a) {
    out[GLOBAL_X] = 0;
    __syncthreads();
    out[GLOBAL_X] = __expf(out[GLOBAL_X] + 0.37f) + a[GLOBAL_X];
}

void launch(float *a, float *b, float *c, int n) {
    hides<<<n, 64>>>(a, b);
    fills<<<n, 64>>>(a, b, c);
    mails<<<n, 64>>>(a, b);
    repeats<<<n, 64>>>(a, n, n);
}
