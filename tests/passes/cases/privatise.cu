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

// Rule 2: a start value, and a choice that the same condition undoes. Data may go anywhere.
// RUN: hides privatise privatise.limit=8
// CHECK-LABEL: == hides privatise
// CHECK: missed privatise (2) at [[@LINE+7]]: `sum` stays
// CHECK: missed privatise (2) at [[@LINE+7]]: `chosen` stays
// CHECK: applied privatise at [[@LINE+7]]: `data` is a register
__global__ void hides(float *out, const float *a) {
    __shared__ float sum[64], chosen[64], data[64];
    int t = threadIdx.x;
    float x = a[t];
    sum[t] = 0;
    chosen[t] = x > 0 ? 3.0f : x;
    data[t] = x;
    __syncthreads();
    out[t] = __expf(sum[t] + 0.37f) + __expf(data[t]);
    sum[t] += x;
    if (x > 0)
        out[t] = rsqrtf(chosen[t]) + sum[t];
}

// It takes both arrays to make the operand constant.
// RUN: hides_together privatise privatise.limit=8
// CHECK-LABEL: == hides_together privatise
// CHECK: applied privatise at [[@LINE+5]]: `left` is a register
// CHECK: missed privatise (2) at [[@LINE+5]]: `right` stays
__global__ void hides_together(float *a) {
    __shared__ float left[64], right[64];
    int t = threadIdx.x;
    left[t] = 0;
    right[t] = 0;
    __syncthreads();
    float x = a[t] + __expf(left[t] + right[t] + 0.37f);
    left[t] = x;
    right[t] = a[t];
    a[t] = left[t] + right[t];
}

void launch(float *a, int *b, int n) {
    hides_together<<<1, 64>>>(a);
    hides<<<1, 64>>>(a, a);
    keeps<<<n, dim3(8, 8)>>>(a);
    shares<<<1, dim3(8, 8)>>>(b, n);
}
