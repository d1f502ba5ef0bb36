// The pass `privatise`.

// RUN: keeps privatise privatise.limit=8
// CHECK-LABEL: == keeps privatise
// CHECK-NEXT: __shared__ float passed[64];
// CHECK-NOT: __shared__
// CHECK: float kept = 0.0f;
// CHECK: kept = a[
// CHECK: __syncthreads();
// CHECK: = kept + passed[
// CHECK: applied privatise at [[@LINE+4]]: `kept` is a register
__global__ void keeps(float *a) {
    __shared__ float kept[8][9], passed[8][8];
    int x = threadIdx.x, y = threadIdx.y, i = blockIdx.x * 64 + y * 8 + x;
    kept[y][x] = a[i];
    passed[y][x] = a[i] + 1;
    __syncthreads();
    a[i] = kept[y][x] + passed[x][y];
}

// Near misses: an element for each row, elements that overlap, one that moves, and an atomic.
// RUN: shares privatise privatise.limit=8
// CHECK-LABEL: == shares privatise
// CHECK-DAG: __shared__ int of_row[8];
// CHECK-DAG: __shared__ int diagonal[64];
// CHECK-DAG: __shared__ int moving[256];
// CHECK-DAG: __shared__ int counted[64];
__global__ void shares(int *a, int n) {
    __shared__ int of_row[8], diagonal[64], moving[256], counted[64];
    int x = threadIdx.x, y = threadIdx.y, t = y * 8 + x;
    if (x == 0)
        of_row[y] = a[y];
    if (x < 7)
        diagonal[y * 7 + x] = a[t];
    counted[t] = 0;
    __syncthreads();
    for (int k = 0; k < n; k++) {
        a[t] += moving[t + k];
        __syncthreads();
        moving[t + k] = a[t];
        __syncthreads();
    }
    atomicAdd(&counted[t], 1);
    a[t] += of_row[y] + diagonal[y * 7 + x] + counted[t];
}

void launch(float *a, int *b, int n) {
    keeps<<<n, dim3(8, 8)>>>(a);
    shares<<<1, dim3(8, 8)>>>(b, n);
}
