// The pass `coarsen`. Rule numbers are those of passes/transform/coarsen.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y (blockIdx.y * blockDim.y + threadIdx.y)

// The factor is computed once. At the edge, loads are clamped and stores are masked.
// RUN: scale coarsen remap.x=128 coarsen.x=4 coarsen.run=4
// CHECK-LABEL: == scale coarsen
// CHECK: i = i_tile + (int)threadIdx.x * 4;
// CHECK-NEXT: if (i + 3 < i_end)
// CHECK-NEXT: const float factor = s * s;
// CHECK: for (int i_lane = 0; i_lane < 4; i_lane++)
// CHECK-NEXT: c[i + i_lane] = a[i + i_lane] * factor;
// CHECK-NEXT: } else if (i < i_end) {
// CHECK: a[min(i + i_lane, i_last)] * factor;
// CHECK-NEXT: if (i + i_lane < i_end)
// CHECK-NEXT: c[
// CHECK: applied coarsen at [[@LINE+11]]: each thread takes 4 values of `i`
//
// RUN: scale coarsen remap.x=128 coarsen.x=4 coarsen.run=1
// CHECK-LABEL: == scale coarsen
// CHECK: if (i + 384 < i_end)
// CHECK: c[i + i_run * 128] = a[i + i_run * 128] * factor;
// CHECK: applied coarsen
//
// RUN: scale coarsen remap.x=128 coarsen.x=4 --skip=coarsen
// CHECK-LABEL: == scale coarsen
// CHECK: c[i] = a[i] * factor;
__global__ void scale(float *c, const float *a, float s, int n) {
    int i = GLOBAL_X;
    float factor = s * s;
    if (i < n)
        c[i] = a[i] * factor;
}

// One loop serves a tile of registers, and `left` has a copy for each row only.
// RUN: product coarsen remap.x=16 remap.y=16 coarsen.x=4 coarsen.run=4 coarsen.y=2
// CHECK-LABEL: == product coarsen
// CHECK: if (row_tile + 31 < row_end && column_tile + 63 < column_end)
// CHECK-NEXT: float sum[2][4];
// CHECK: for (int k = 0; k < n; k++)
// CHECK-NEXT: float left[2];
// CHECK: sum[row_lane][column_lane] += left[row_lane] * b[k * n + (column + column_lane)];
// CHECK: applied coarsen at [[@LINE+2]]: each thread takes 4 values of `column`
// CHECK: applied coarsen at [[@LINE+1]]: each thread takes 2 values of `row`
__global__ void product(float *c, const float *a, const float *b, int n) {
    int column = GLOBAL_X, row = GLOBAL_Y;
    float sum = 0;
    for (int k = 0; k < n; k++) {
        float left = a[row * n + k];
        sum += left * b[k * n + column];
    }
    c[row * n + column] = sum;
}

// An atomic runs for every lane, although all lanes make the same call.
// RUN: counts coarsen remap.x=128 coarsen.x=2 coarsen.run=2
// CHECK-LABEL: == counts coarsen
// CHECK: for (int i_lane = 0; i_lane < 2; i_lane++)
// CHECK-NEXT: atomicAdd(&count[0], 1);
// CHECK: if (i + i_lane < i_end)
// CHECK-NEXT: atomicAdd(&count[0], 1);
// CHECK: applied coarsen
__global__ void counts(int *count, int n) {
    int i = GLOBAL_X;
    if (i < n)
        atomicAdd(count, 1);
}

// A clamped lane could read an index that another has just written, so the edge skips it.
// RUN: chases coarsen remap.x=128 coarsen.x=2 coarsen.run=2
// CHECK-LABEL: == chases coarsen
// CHECK: } else if (i < i_end) {
// CHECK-NOT: min(
// CHECK: if (i + i_lane < i_end)
// CHECK-NEXT: at[i + i_lane] = next[at[i + i_lane]];
// CHECK: applied coarsen
__global__ void chases(int *at, const int *next) {
    int i = GLOBAL_X;
    at[i] = next[at[i]];
}

// Tests for the boundary move out of the interior and into its condition.
// RUN: neighbours coarsen remap.x=128 coarsen.x=4 coarsen.run=4
// CHECK-LABEL: == neighbours coarsen
// CHECK: if (i + 3 < i_end && {{.*}} >= 0{{.*}} && {{.*}} >= 0
// CHECK: out[i + i_lane] = in[i + i_lane + 1] + in[i + i_lane - 1];
// CHECK-NEXT: } else
// CHECK: applied coarsen
__global__ void neighbours(float *out, const float *in, int n) {
    int i = GLOBAL_X;
    if (i < n)
        out[i] = in[min(i + 1, n - 1)] + (i > 0 ? in[i - 1] : 0);
}

// RUN: reverses coarsen coarsen.x=2
// CHECK-LABEL: == reverses coarsen
// CHECK: s[t + t_run * 64] = a[t + t_run * 64];
// CHECK-NEXT: __syncthreads();
// CHECK: for (int t_run = 0; t_run < 2; t_run++)
// CHECK-NEXT: a[t + t_run * 64] = s[127 - (t + t_run * 64)];
// CHECK: applied coarsen
__global__ void reverses(float *a) {
    __shared__ float s[128];
    int t = threadIdx.x;
    s[t] = a[t];
    __syncthreads();
    a[t] = s[127 - t];
}

// Each block has its own copy of `own`, and `common` is filled once for both.
// RUN: joins_blocks coarsen coarsen.blocks_x=2
// CHECK-LABEL: == joins_blocks coarsen
// CHECK-DAG: __shared__ float own[128];
// CHECK-DAG: __shared__ float common[64];
// CHECK: common[t] = weights[t];
// CHECK: for (int bx_lane = 0; bx_lane < 2; bx_lane++)
// CHECK-NEXT: own[bx_lane * 64 + t] =
// CHECK-NEXT: __syncthreads();
// CHECK: applied coarsen at [[@LINE+1]]: each thread takes 2 values of `bx`
__global__ void joins_blocks(float *a, const float *weights) {
    __shared__ float own[64], common[64];
    int t = threadIdx.x;
    common[t] = weights[t];
    own[t] = a[GLOBAL_X];
    __syncthreads();
    a[GLOBAL_X] = own[63 - t] * common[63 - t];
}

// Near misses.

// RUN: leaves_early coarsen coarsen.x=2
// CHECK-LABEL: == leaves_early coarsen
// CHECK-NEXT: refused
// CHECK-NEXT: missed coarsen (1) at [[@LINE+3]]
__global__ void leaves_early(float *a, int n) {
    int i = GLOBAL_X;
    if (i < n) {
        __syncthreads();
        a[i] = 0;
    }
}

// A return ends one lane, not the thread.
// RUN: returns_in_loop coarsen coarsen.x=2
// CHECK-LABEL: == returns_in_loop coarsen
// CHECK: for (int i_run = 0; i_run < 2; i_run++)
// CHECK-NOT: return
// CHECK: break;
// CHECK-NOT: return
// CHECK: applied coarsen
__global__ void returns_in_loop(float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        if (a[i * n + k] < 0)
            return;
    a[i * n] = 0;
}

// RUN: own_array coarsen coarsen.x=2
// CHECK-LABEL: == own_array coarsen
// CHECK: int seen[64];
// CHECK: seen[i_run * 32 + k] =
// CHECK: applied coarsen
//
// RUN: own_array coarsen coarsen.x=4
// CHECK-LABEL: == own_array coarsen
// CHECK-NEXT: refused
// CHECK-NEXT: missed coarsen (2) at [[@LINE+1]]: 4 copies of `seen`
__global__ void own_array(int *a, int n) {
    int i = GLOBAL_X, seen[32];
    for (int k = 0; k < n; k++)
        seen[k] = a[i] + k;
    a[i] = seen[n / 2];
}

// RUN: blocks_differ coarsen coarsen.blocks_x=2
// CHECK-LABEL: == blocks_differ coarsen
// CHECK-NEXT: refused
// CHECK-NEXT: missed coarsen (3) at [[@LINE+2]]
__global__ void blocks_differ(float *a) {
    for (int k = 0; k < blockIdx.x; k++) {
        a[GLOBAL_X] += 1;
        __syncthreads();
    }
}

// RUN: no_room coarsen coarsen.blocks_x=2
// CHECK-LABEL: == no_room coarsen
// CHECK-NEXT: refused
// CHECK-NEXT: missed coarsen (4) at [[@LINE+1]]: there is no room for a copy of `s`
__global__ void no_room(float *a) {
    __shared__ float s[8192];
    s[threadIdx.x * 128] = a[GLOBAL_X];
    __syncthreads();
    a[GLOBAL_X] = s[0];
}

#define INNER_POINT(x, y, n) (x > 0 && x < n - 1 && y > 0 && y < n - 1)

// The ends of a row take the interior's path, in all rows but the first and the last.
// RUN: overhangs coarsen coarsen.x=4 coarsen.run=4
// CHECK-LABEL: == overhangs coarsen
// CHECK: if (y - 1 >= 1 && y - 1 + 2 < y_end && x + 3 >= 1 && x < x_end)
// CHECK: if (x >= 1 && x + 3 < x_end)
// CHECK: needs cuhone::at_least(n * 4, 12)
// CHECK: applied coarsen
__global__ void overhangs(float *out, const float *in, int n) {
    int x = GLOBAL_X, y = GLOBAL_Y;
    if (INNER_POINT(x, y, n))
        out[y * n + x] = in[y * n + x - 1] + in[y * n + x + 1];
}

// Near miss: `weight` has no further rows to read into.
// RUN: has_one_row coarsen coarsen.x=4 coarsen.run=4
// CHECK-LABEL: == has_one_row coarsen
// CHECK: if (y >= 1 && y < y_end && x >= 1 && x + 3 < x_end)
// CHECK: applied coarsen
__global__ void has_one_row(float *out, const float *weight, int n) {
    int x = GLOBAL_X, y = GLOBAL_Y;
    if (INNER_POINT(x, y, n))
        out[y * n + x] = weight[x - 1];
}

void launch(float *a, int *b, dim3 grid, dim3 block, int n) {
    scale<<<grid, block>>>(a, a, *a, n);
    product<<<grid, block>>>(a, a, a, n);
    counts<<<grid, block>>>(b, n);
    chases<<<grid, block>>>(b, b);
    neighbours<<<grid, block>>>(a, a, n);
    reverses<<<1, 128>>>(a);
    joins_blocks<<<grid, 64>>>(a, a);
    leaves_early<<<grid, 128>>>(a, n);
    returns_in_loop<<<grid, block>>>(a, n);
    own_array<<<grid, block>>>(b, n);
    blocks_differ<<<grid, 64>>>(a);
    no_room<<<grid, 64>>>(a);
    overhangs<<<grid, block>>>(a, a, n);
    has_one_row<<<grid, block>>>(a, a, n);
}
