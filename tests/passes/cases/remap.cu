// The pass `remap`. Rule numbers are those of passes/transform/remap.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y (blockIdx.y * blockDim.y + threadIdx.y)

// Rows that the grid's y cannot hold go on in its z.
// RUN: across_rows twin remap.x=64 remap.y=2 remap.resident=3
// CHECK-LABEL: == across_rows twin
// CHECK-NEXT: __launch_bounds__(128, 3)
// CHECK: column_tile = (int)blockIdx.x * 64;
// CHECK: row_tile = ((int)blockIdx.z * (int)gridDim.y + (int)blockIdx.y) * 2;
// CHECK: column = column_tile + (int)threadIdx.x;
// CHECK: if (row < row_end && column < column_end)
// CHECK: applied remap at [[@LINE+8]]: threads now run along `column`
// CHECK: applied remap at [[@LINE+7]]: blocks of 64 x 2 threads
//
// RUN: across_rows twin remap.x=64 remap.y=2 remap.resident=3 --skip=remap
// CHECK-LABEL: == across_rows twin
// CHECK-NEXT: __launch_bounds__(256)
// CHECK: row_tile = (int)blockIdx.x * 16;
// CHECK: row = row_tile + (int)threadIdx.x;
__global__ void across_rows(float *a, int rows, int columns) {
    int row = GLOBAL_X, column = GLOBAL_Y;
    if (row < rows && column < columns)
        a[row * columns + column] = 0;
}

// RUN: four_axes remap remap.x=32 remap.y=4
// CHECK-LABEL: == four_axes remap
// CHECK: by_tile = (int)blockIdx.z % grid_y;
// CHECK-NEXT: bz_tile = (int)blockIdx.z / grid_y;
// CHECK: applied remap at [[@LINE+1]]: blocks of 32 x 4 threads
__global__ void four_axes(float *a, int n) {
    a[((blockIdx.z * n + blockIdx.y) * n + blockIdx.x) * n + threadIdx.x] = 0;
}

// The axis is renumbered so that the stores are aligned.
// RUN: skewed remap remap.x=128 coarsen.x=4 coarsen.run=4
// CHECK-LABEL: == skewed remap
// CHECK: out[{{i|i - 1 \+ 1}}] = in[i - 1];
// CHECK: applied remap
__global__ void skewed(float *out, const float *in) {
    int i = GLOBAL_X;
    out[i + 1] = in[i];
}

// RUN: flattened remap remap.x=16 remap.y=8 --split
// CHECK-LABEL: == flattened remap
// CHECK: out[row * width + column] = in[row];
// CHECK: applied remap at [[@LINE+2]]: the flat index is split into rows and columns
// CHECK: applied remap at [[@LINE+1]]: blocks of 16 x 8 threads
__global__ void flattened(float *out, const float *in, int width) {
    int i = GLOBAL_X;
    out[i] = in[i / width];
}

// Near misses.

// RUN: along_rows remap remap.x=32 remap.y=32
// CHECK-LABEL: == along_rows remap
// CHECK: column_tile = (int)blockIdx.x * 32;
// CHECK: applied remap at [[@LINE+6]]: blocks of 32 x 32 threads
//
// RUN: along_rows remap remap.x=64 remap.y=32
// CHECK-LABEL: == along_rows remap
// CHECK-NEXT: refused
// CHECK-NEXT: missed remap (1) at [[@LINE+1]]: blocks of 2048 threads
__global__ void along_rows(float *a, int columns) {
    int column = GLOBAL_X, row = GLOBAL_Y;
    a[row * columns + column] = 0;
}

// RUN: cooperates twin remap.x=256 coarsen.x=8
// CHECK-LABEL: == cooperates twin
// CHECK-NEXT: __launch_bounds__(25)
// CHECK: bx = (int)blockIdx.x;
// CHECK: missed remap (2) at [[@LINE+2]]: 8 lanes do not divide a block's side of 100
// CHECK: applied coarsen at [[@LINE+1]]: each thread takes 4 values
__global__ void cooperates(float *a) {
    a[GLOBAL_X] = 0;
    __syncthreads();
}

void launch(float *a, dim3 grid, dim3 block, int n) {
    across_rows<<<grid, dim3(16, 16)>>>(a, n, n);
    four_axes<<<grid, block>>>(a, n);
    skewed<<<grid, block>>>(a, a);
    flattened<<<grid, block>>>(a, a, n);
    along_rows<<<grid, block>>>(a, n);
    cooperates<<<grid, 100>>>(a);
}
