// The pass `warp`. Rule numbers are those of passes/transform/warp.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// A step of a whole warp stays within the thread.
// RUN: reduces twin warp.blocks=4
// CHECK-LABEL: == reduces twin
// CHECK-NEXT: __launch_bounds__(128)
// CHECK-NOT: __shared__
// CHECK: bx = (int)blockIdx.x * 4 + (int)threadIdx.y;
// CHECK: if (bx < grid_x)
// CHECK: __syncwarp();
// CHECK-NOT: __shfl_sync
// CHECK: s[lane % 2] += s[(lane + 1) % 2];
// CHECK: __shfl_sync({{.*}} + 16) % 32);
// CHECK: s[lane % 2] += other;
// CHECK: __shfl_sync({{.*}} + 1) % 32);
// CHECK-NOT: __shfl_sync
// CHECK: out[bx] = s[lane % 2];
// CHECK: applied warp at {{[0-9]+}}: `s` lives in registers
// CHECK: applied warp at [[@LINE+8]]: one warp does the work of a block, and a block has 4 warps
// CHECK: applied coarsen at [[@LINE+7]]: each thread takes 2 values
//
// RUN: reduces twin warp.blocks=4 --skip=warp
// CHECK-LABEL: == reduces twin
// CHECK-NEXT: __launch_bounds__(64)
// CHECK: __shared__
// CHECK: __syncthreads();
__global__ void reduces(float *out, const float *in) {
    __shared__ float s[64];
    int t = threadIdx.x;
    s[t] = in[GLOBAL_X];
    __syncthreads();
    for (int half = 32; half > 0; half /= 2) {
        if (t < half)
            s[t] += s[t + half];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = s[0];
}

// RUN: broadcasts warp warp.blocks=2
// CHECK-LABEL: == broadcasts warp
// CHECK: float s[4]
// CHECK: __shfl_sync(4294967295u, s[2], 6);
// CHECK: applied warp at [[@LINE+4]]: `s` lives in registers
// CHECK: applied warp
__global__ void broadcasts(float *a) {
    __shared__ float s[128];
    s[threadIdx.x] = a[GLOBAL_X];
    __syncthreads();
    a[GLOBAL_X] = s[70];
}

// Near misses.

// RUN: partial_warp warp warp.blocks=2
// CHECK-LABEL: == partial_warp warp
// CHECK: __syncthreads();
// CHECK: missed warp (1) at [[@LINE+1]]
__global__ void partial_warp(float *a) {
    a[GLOBAL_X] = 0;
    __syncthreads();
}

// RUN: two_rows warp warp.blocks=2
// CHECK-LABEL: == two_rows warp
// CHECK: __syncthreads();
// CHECK: missed warp (1) at [[@LINE+1]]
__global__ void two_rows(float *a) {
    a[threadIdx.y * 64 + threadIdx.x] = 0;
    __syncthreads();
}

// RUN: dynamic warp warp.blocks=2
// CHECK-LABEL: == dynamic warp
// CHECK: s[(int)threadIdx.y * (shared_units * 4) + (63 - tx)] =
// CHECK: missed warp (3)
// CHECK: applied warp
//
// RUN: dynamic guard warp.blocks=2
// CHECK-LABEL: == dynamic guard
// CHECK: cuhone::at_least({{.*}}49152{{.*}}shared_units * 32
__global__ void dynamic(float *a) {
    extern __shared__ float s[];
    s[63 - threadIdx.x] = a[GLOBAL_X];
    __syncthreads();
    a[GLOBAL_X] = s[threadIdx.x];
}

// Three copies fill shared memory exactly.
// RUN: large warp warp.blocks=3
// CHECK-LABEL: == large warp
// CHECK-NEXT: __shared__ float s[12288];
// CHECK: s[(int)threadIdx.y * 4096 + t * 64] =
// CHECK-NEXT: __syncwarp();
// CHECK: missed warp (3)
// CHECK: applied warp
//
// RUN: large warp warp.blocks=4
// CHECK-LABEL: == large warp
// CHECK-NEXT: refused
// CHECK: missed warp (3)
// CHECK: missed warp (2) at [[@LINE+1]]
__global__ void large(float *a) {
    __shared__ float s[4096];
    int t = threadIdx.x;
    s[t * 64] = a[GLOBAL_X];
    __syncthreads();
    a[GLOBAL_X] = s[(63 - t) * 64];
}

// RUN: writes_neighbour warp warp.blocks=2
// CHECK-LABEL: == writes_neighbour warp
// CHECK-NEXT: __shared__
// CHECK: missed warp (3) at [[@LINE+5]]: `s` stays in shared memory
// CHECK: applied warp at [[@LINE+1]]: one warp
__global__ void writes_neighbour(float *a) {
    __shared__ float s[65];
    int t = threadIdx.x;
    s[t + 1] = a[GLOBAL_X];
    __syncthreads();
    a[GLOBAL_X] = s[t];
}

// RUN: reads_in_uneven_loop warp warp.blocks=2
// CHECK-LABEL: == reads_in_uneven_loop warp
// CHECK-NEXT: __shared__
// CHECK: missed warp (3) at [[@LINE+5]]
// CHECK: applied warp at [[@LINE+1]]: one warp
__global__ void reads_in_uneven_loop(float *a) {
    __shared__ float s[64];
    int t = threadIdx.x;
    s[t] = a[GLOBAL_X];
    __syncthreads();
    for (int k = 0; k < t; k++)
        a[GLOBAL_X] += s[t - 1];
}

// A value from a shuffle would make the lanes pass the barrier one after another.
// RUN: steers_barrier warp warp.blocks=2
// CHECK-LABEL: == steers_barrier warp
// CHECK-NEXT: __shared__
// CHECK: missed warp (3) at [[@LINE+4]]
// CHECK: applied warp at [[@LINE+1]]: one warp
__global__ void steers_barrier(float *a) {
    __shared__ float s[64];
    s[threadIdx.x] = a[GLOBAL_X];
    __syncthreads();
    float first = s[0];
    if (first > 0) {
        a[GLOBAL_X] = 0;
        __syncthreads();
    }
}

// RUN: reads_after_write warp warp.blocks=2
// CHECK-LABEL: == reads_after_write warp
// CHECK-NEXT: __shared__
// CHECK: missed warp (3) at [[@LINE+6]]
// CHECK: applied warp at [[@LINE+1]]: one warp
__global__ void reads_after_write(float *a) {
    __shared__ float s[64];
    int t = threadIdx.x;
    if (t < 1) {
        s[t] = 1;
        a[blockIdx.x] = s[0];
    }
}

// RUN: hides_constant warp warp.blocks=2
// CHECK-LABEL: == hides_constant warp
// CHECK-NEXT: __shared__
// CHECK: missed warp (4) at [[@LINE+4]]
// CHECK: applied warp at [[@LINE+1]]: one warp
__global__ void hides_constant(float *a) {
    __shared__ float s[64];
    s[threadIdx.x] = 0;
    __syncthreads();
    s[threadIdx.x] = __expf(s[threadIdx.x] + 0.37f) + a[GLOBAL_X];
    __syncthreads();
    a[GLOBAL_X] = s[0];
}

// RUN: reduces_padding warp warp.blocks=2
// CHECK-LABEL: == reduces_padding warp
// CHECK: applied warp at [[@LINE+5]]: `s` lives in registers
// CHECK: applied warp at [[@LINE+1]]: one warp
__global__ void reduces_padding(float *a) {
    __shared__ float s[64];
    int t = threadIdx.x;
    s[t] = t < 50 ? a[GLOBAL_X] : 0;
    __syncthreads();
    if (t < 32)
        s[t] += s[t + 32];
    __syncthreads();
    a[GLOBAL_X] = rsqrtf(s[0]);
}

void launch(float *a, dim3 grid) {
    reduces_padding<<<grid, 64>>>(a);
    hides_constant<<<grid, 64>>>(a);
    reduces<<<grid, 64>>>(a, a);
    broadcasts<<<grid, 128>>>(a);
    partial_warp<<<grid, 80>>>(a);
    two_rows<<<grid, dim3(64, 2)>>>(a);
    dynamic<<<grid, 64, 256>>>(a);
    large<<<grid, 64>>>(a);
    writes_neighbour<<<grid, 64>>>(a);
    reads_in_uneven_loop<<<grid, 64>>>(a);
    steers_barrier<<<grid, 64>>>(a);
    reads_after_write<<<grid, 64>>>(a);
}
