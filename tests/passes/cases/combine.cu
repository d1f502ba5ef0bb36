// The pass `combine`. Rule numbers are those of passes/transform/combine.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// RUN: histogram combine combine.blocks=100 combine.cells=64
// CHECK-LABEL: == histogram combine
// CHECK-NEXT: __shared__ int bins_of_block[64];
// CHECK: bins_of_block[cell] = 0;
// CHECK-NEXT: __syncthreads();
// CHECK: for (int tile_x = (int)blockIdx.x; tile_x < tiles_x; tile_x += (int)gridDim.x)
// CHECK: if ((unsigned)cell < 64u)
// CHECK-NEXT: atomicAdd(&bins_of_block[cell], 1);
// CHECK-NEXT: else
// CHECK-NEXT: atomicAdd(&bins[
// CHECK: __syncthreads();
// CHECK: if (bins_of_block[cell] != 0)
// CHECK-NEXT: atomicAdd(&bins[cell], bins_of_block[cell]);
// CHECK: applied combine at [[@LINE+2]]: updates to `bins` are combined within each block{{$}}
__global__ void histogram(int *bins, const int *values) {
    atomicAdd(&bins[values[GLOBAL_X]], 1);
}

// Different operations may go to different fixed addresses.
// RUN: extremes combine combine.blocks=100
// CHECK-LABEL: == extremes combine
// CHECK: int range_of_thread = 2147483647;
// CHECK: range_of_thread = min(range_of_thread, values[
// CHECK: atomicMin(&range_of_block[0], range_of_thread);
// CHECK: __syncthreads();
// CHECK: atomicMin(&range[0],
// CHECK: atomicMax(&range[1],
// CHECK: applied combine at [[@LINE+3]]
// CHECK: applied combine at [[@LINE+3]]
__global__ void extremes(int *range, const int *values) {
    atomicMin(&range[0], values[GLOBAL_X]);
    atomicMax(&range[1], values[GLOBAL_X]);
}

// Near misses.

// RUN: real_total combine combine.blocks=100
// CHECK-LABEL: == real_total combine
// CHECK-NOT: __shared__
// CHECK: missed combine (1) at {{[0-9]+}}: sums into `total` would round differently
//
// RUN: real_total combine combine.blocks=100 --reorder-sums
// CHECK-LABEL: == real_total combine
// CHECK: applied combine at [[@LINE+2]]: {{.*}}, which reorders the sum
__global__ void real_total(float *total, const float *values) {
    atomicAdd(total, values[GLOBAL_X]);
}

// RUN: two_operations combine combine.blocks=100 combine.cells=64
// CHECK-LABEL: == two_operations combine
// CHECK-NOT: __shared__
// CHECK: missed combine (2) at [[@LINE+3]]
// CHECK: missed combine (2) at [[@LINE+3]]
__global__ void two_operations(int *bins, const int *values) {
    atomicAdd(&bins[values[GLOBAL_X]], 1);
    atomicMax(&bins[0], 5);
}

// No two threads meet, so there is nothing to gain.
// RUN: own_element combine combine.blocks=100 combine.cells=64
// CHECK-LABEL: == own_element combine
// CHECK-NOT: __shared__
// CHECK: atomicAdd(&bins[
__global__ void own_element(int *bins) {
    atomicAdd(&bins[GLOBAL_X], 1);
}

void launch(int *a, float *b, dim3 grid, dim3 block) {
    histogram<<<grid, block>>>(a, a);
    extremes<<<grid, block>>>(a, a);
    real_total<<<grid, block>>>(b, b);
    two_operations<<<grid, block>>>(a, a);
    own_element<<<grid, block>>>(a);
}
