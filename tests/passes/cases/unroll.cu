// The pass `unroll`. Rule numbers are those of passes/transform/unroll.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// RUN: sums unroll unroll.factor=4
// CHECK-LABEL: == sums unroll
// CHECK: for (int k = 0; k < k_whole; k += 4)
// CHECK: for (int k_lane = 0; k_lane < 4; k_lane++)
// CHECK-NEXT: sum += a[first + (k + k_lane) * 2];
// CHECK: for (int k = first + k_whole * 2; k < n; k += 2)
// CHECK-NEXT: sum += a[k];
// CHECK: needs cuhone::fits(cuhone::most(n, first) - first
// CHECK: applied unroll at [[@LINE+7]]: the loop over `k` takes 4 trips at a time
//
// RUN: sums unroll unroll.factor=4 --skip=unroll
// CHECK-LABEL: == sums unroll
// CHECK: for (int k = first; k < n; k += 2)
__global__ void sums(float *out, const float *a, int first, int n) {
    float sum = 0;
    for (int k = first; k < n; k += 2)
        sum += a[k];
    out[GLOBAL_X] = sum;
}

// RUN: divides_evenly unroll unroll.factor=8
// CHECK-LABEL: == divides_evenly unroll
// CHECK: for (int k = 0; k < 64; k += 8)
// CHECK: k_lane < 8
// CHECK-NOT: for (
// CHECK: applied unroll at [[@LINE+3]]
__global__ void divides_evenly(float *a) {
    int i = GLOBAL_X;
    for (int k = 0; k < 64; k++)
        a[i * 64 + k] = 0;
}

// RUN: short_loop unroll
// CHECK-LABEL: == short_loop unroll
// CHECK: #pragma unroll{{$}}
// CHECK-NEXT: for (int k = 0; k < 3; k++)
// CHECK: applied unroll at [[@LINE+7]]: the loop over `k` is unrolled whole
//
// RUN: short_loop unroll --skip=unroll
// CHECK-LABEL: == short_loop unroll
// CHECK: for (int k = -1; k < 2; k++)
__global__ void short_loop(float *a) {
    int i = GLOBAL_X;
    for (int k = -1; k <= 1; k++)
        a[i * 3 + k] = 0;
}

// The total still takes the dots in their order.
// RUN: jams unroll unroll.jam=2
// CHECK-LABEL: == jams unroll
// CHECK: for (int j = 0; j < j_whole; j += 2)
// CHECK-NEXT: float dot[2];
// CHECK: for (int k = 0; k < n; k++)
// CHECK: dot[j_lane] += a[i * n + k] * b[(j + j_lane) * n + k];
// CHECK: for (int j_lane = 0; j_lane < 2; j_lane++)
// CHECK-NEXT: total += dot[j_lane];
// CHECK: for (int j = j_whole; j < m; j++)
// CHECK: applied unroll at [[@LINE+4]]: 2 trips of the loop over `j` share its inner loop
__global__ void jams(float *out, const float *a, const float *b, int m, int n) {
    int i = GLOBAL_X;
    float total = 0;
    for (int j = 0; j < m; j++) {
        float dot = 0;
        for (int k = 0; k < n; k++)
            dot += a[i * n + k] * b[j * n + k];
        total += dot;
    }
    out[i] = total;
}

// Rows are apart only if the pitch is no less than their length.
// RUN: jams_rows unroll unroll.jam=2
// CHECK-LABEL: == jams_rows unroll
// CHECK: for (int k = 0; k < n; k++)
// CHECK: a[(i * m + (j + j_lane)) * pitch + k] += 1.0f;
// CHECK: needs cuhone::at_least(pitch * 4 - n * 4 + 4, 4)
// CHECK: applied unroll at [[@LINE+3]]
__global__ void jams_rows(float *a, int m, int n, int pitch) {
    int i = GLOBAL_X;
    for (int j = 0; j < m; j++)
        for (int k = 0; k < n; k++)
            a[(i * m + j) * pitch + k] += 1;
}

// Near misses.

// RUN: breaks unroll unroll.factor=4
// CHECK-LABEL: == breaks unroll
// CHECK: for (int k = 0; k < n; k++)
// CHECK: missed unroll (1) at [[@LINE+3]]
__global__ void breaks(float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++) {
        if (a[i * n + k] < 0)
            break;
        a[i * n + k] = 0;
    }
}

// RUN: unbounded unroll unroll.factor=4
// CHECK-LABEL: == unbounded unroll
// CHECK-NOT: lane
// CHECK: missed unroll (2) at [[@LINE+3]]
__global__ void unbounded(float *a, const int *starts) {
    int i = GLOBAL_X;
    for (int k = starts[i]; k < starts[i + 1]; k++)
        a[k] = 0;
}

// RUN: trips_meet unroll unroll.jam=2
// CHECK-LABEL: == trips_meet unroll
// CHECK: for (int j = 0; j < m; j++)
// CHECK: missed unroll (3) at [[@LINE+3]]
__global__ void trips_meet(float *a, const int *rows, int m, int n) {
    int i = GLOBAL_X;
    for (int j = 0; j < m; j++)
        for (int k = 0; k < n; k++)
            a[(i * m + rows[j]) * n + k] += 1;
}

// The launcher could only show these trips apart for an empty row.
// RUN: same_row unroll unroll.jam=2
// CHECK-LABEL: == same_row unroll
// CHECK: missed unroll (3) at [[@LINE+3]]
__global__ void same_row(float *a, int m, int n) {
    int i = GLOBAL_X;
    for (int j = 0; j < m; j++)
        for (int k = 1; k < n; k++)
            a[i * n + k] += a[i * n + k - 1];
}

// RUN: one_long_sum unroll unroll.jam=2
// CHECK-LABEL: == one_long_sum unroll
// CHECK: for (int j = 0; j < m; j++)
// CHECK: missed unroll (4) at [[@LINE+3]]
__global__ void one_long_sum(float *out, const float *a, int m, int n) {
    float sum = 0;
    for (int j = 0; j < m; j++)
        for (int k = 0; k < n; k++)
            sum += a[j * n + k];
    out[GLOBAL_X] = sum;
}

// A row of an edit distance is unrolled, but not the loop over the rows.
// RUN: fills_table unroll unroll.factor=4
// CHECK-LABEL: == fills_table unroll
// CHECK: for (int k = 0; k < n; k++)
// CHECK: applied unroll at [[@LINE+5]]: the loop over `j` is unrolled whole
// CHECK: applied unroll at [[@LINE+9]]: the loop over `j` is unrolled whole
// CHECK: missed unroll (5) at [[@LINE+5]]: the loop over `k` is not unrolled
__global__ void fills_table(int *out, const int *text, const int *word, int n) {
    int row[9];
    for (int j = 0; j < 9; j++)
        row[j] = j;
    for (int k = 0; k < n; k++) {
        int letter = text[GLOBAL_X * n + k], diagonal = row[0];
        row[0] = k + 1;
        for (int j = 1; j < 9; j++) {
            int above = row[j];
            row[j] = min(min(above, row[j - 1]) + 1, diagonal + (letter != word[j - 1]));
            diagonal = above;
        }
    }
    out[GLOBAL_X] = row[8];
}

void launch(float *a, int *b, dim3 grid, dim3 block, int n) {
    fills_table<<<grid, block>>>(b, b, b, n);
    sums<<<grid, block>>>(a, a, n, n);
    divides_evenly<<<grid, block>>>(a);
    short_loop<<<grid, block>>>(a);
    jams<<<grid, block>>>(a, a, a, n, n);
    jams_rows<<<grid, block>>>(a, n, n, n);
    breaks<<<grid, block>>>(a, n);
    unbounded<<<grid, block>>>(a, b);
    trips_meet<<<grid, block>>>(a, b, n, n);
    same_row<<<grid, block>>>(a, n, n);
    one_long_sum<<<grid, block>>>(a, a, n, n);
}
