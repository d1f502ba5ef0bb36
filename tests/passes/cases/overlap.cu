// Which pointers the guard must find apart, and which may instead be the very same array.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

__device__ float first_table[64], second_table[64];
__constant__ float weights[64];

// Two inputs may overlap each other, and nothing that may coincide is restricted.
// RUN: elementwise normal
// CHECK-LABEL: == elementwise normal
// CHECK: apart c, a or the same
// CHECK-NEXT: apart c, b or the same
// CHECK-NOT: {{apart|unaliased}}
__global__ void elementwise(float *c, const float *a, const float *b) {
    int i = GLOBAL_X;
    c[i] = a[i] + b[i];
}

// RUN: swaps_fields normal
// CHECK-LABEL: == swaps_fields normal
// CHECK: apart out, in or the same
__global__ void swaps_fields(float2 *out, const float2 *in) {
    int i = GLOBAL_X;
    float2 pair = in[i];
    out[i].x = pair.y;
    out[i].y = pair.x;
}

// Symbols never overlap each other.
// RUN: symbols normal
// CHECK-LABEL: == symbols normal
// CHECK-NOT: apart
// CHECK: apart first_table, a{{$}}
// CHECK-NOT: apart
__global__ void symbols(const float *a) {
    int t = threadIdx.x;
    first_table[t] = second_table[t] * weights[t] + a[t];
}

// Near misses: none of these may run in place.

// RUN: stencil normal
// CHECK-LABEL: == stencil normal
// CHECK: apart out, in{{$}}
// CHECK-DAG: unaliased in
// CHECK-DAG: unaliased out
__global__ void stencil(float *out, const float *in) {
    int i = GLOBAL_X;
    out[i] = in[i] + in[i + 1];
}

// RUN: reads_after_write normal
// CHECK-LABEL: == reads_after_write normal
// CHECK: apart out, in{{$}}
__global__ void reads_after_write(float *out, const float *in) {
    int i = GLOBAL_X;
    out[i] = 1;
    out[i] += in[i];
}

// RUN: reads_in_loop normal
// CHECK-LABEL: == reads_in_loop normal
// CHECK: apart out, in{{$}}
__global__ void reads_in_loop(float *out, const float *in, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        out[i] = in[i] + 1;
}

// RUN: writes_both normal
// CHECK-LABEL: == writes_both normal
// CHECK: apart a, b{{$}}
// CHECK-NOT: apart
__global__ void writes_both(float *a, float *b) {
    int i = GLOBAL_X;
    a[i] = 0;
    b[i] = 1;
}

// RUN: widens normal
// CHECK-LABEL: == widens normal
// CHECK: apart out, in{{$}}
__global__ void widens(double *out, const float *in) {
    int i = GLOBAL_X;
    out[i] = in[i];
}

// RUN: gathers normal
// CHECK-LABEL: == gathers normal
// CHECK: unbounded in
// CHECK: apart out, in{{$}}
__global__ void gathers(float *out, const float *in, const int *where) {
    int i = GLOBAL_X;
    out[i] = in[where[i]];
}

// What is written beside a barrier is never restricted.
// RUN: exchanges normal
// CHECK-LABEL: == exchanges normal
// CHECK: apart out, in{{$}}
//
// RUN: exchanges twin
// CHECK-LABEL: == exchanges twin
// CHECK: twin(float *out, const float *__restrict__ in
__global__ void exchanges(float *out, const float *in) {
    out[GLOBAL_X] = in[GLOBAL_X];
    __syncthreads();
}

void launch(float *a, float2 *pairs, double *wide, int *where, dim3 grid, dim3 block, int n) {
    elementwise<<<grid, block>>>(a, a, a);
    swaps_fields<<<grid, block>>>(pairs, pairs);
    symbols<<<grid, block>>>(a);
    stencil<<<grid, block>>>(a, a);
    reads_after_write<<<grid, block>>>(a, a);
    reads_in_loop<<<grid, block>>>(a, a, n);
    writes_both<<<grid, block>>>(a, a);
    widens<<<grid, block>>>(wide, a);
    gathers<<<grid, block>>>(a, a, where);
    exchanges<<<grid, 64>>>(a, a);
}
