// The normal form's axes: how built-in indices merge, and how guards and stride loops become bounds.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// RUN: flat normal
// CHECK-LABEL: == flat normal
// CHECK-NEXT: for (int i = 0; i < i_end; i++)
// CHECK-NEXT: a[i] = 0.0f;
// CHECK: i_end = cuhone::least(grid_x * block_x, n);
// CHECK: needs cuhone::fits(grid_x * block_x, 4)
__global__ void flat(float *a, int n) {
    int i = threadIdx.x + blockDim.x * blockIdx.x;
    if (i >= n)
        return;
    a[i] = 0;
}

// Bounds move into the axes. What the launcher cannot know stays.
// RUN: interior normal
// CHECK-LABEL: == interior normal
// CHECK: for (int x = 1; x < x_end; x++)
// CHECK-NEXT: if ((bool)keep[x])
// CHECK-NEXT: a[y * width + x] = 0.0f;
// CHECK: x_end = cuhone::least(grid_x * block_x, width - 1);
// CHECK: y_end = cuhone::least(grid_y * block_y, height + 1);
__global__ void interior(float *a, const int *keep, int width, int height) {
    int x = GLOBAL_X, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && x < width - 1 && keep[x] && y <= height)
        a[y * width + x] = 0;
}

// RUN: written_size normal
// CHECK-LABEL: == written_size normal
// CHECK: a[i] = 0.0f;
// CHECK: needs cuhone::equals(block_x, 128)
__global__ void written_size(float *a) {
    a[blockIdx.x * 128 + threadIdx.x] = 0;
}

// An update must not run less often than it did.
// RUN: ignored_axes normal
// CHECK-LABEL: == ignored_axes normal
// CHECK-DAG: needs cuhone::equals(block_y, 1)
// CHECK-DAG: needs cuhone::equals(block_z, 1)
// CHECK-DAG: needs cuhone::equals(grid_y, 1)
// CHECK-DAG: needs cuhone::equals(grid_z, 1)
__global__ void ignored_axes(float *a) {
    a[GLOBAL_X] += 1;
}

// RUN: strided normal
// CHECK-LABEL: == strided normal
// CHECK-NEXT: for (int k = 1; k < n; k++)
// CHECK-NEXT: a[k] = s;
// CHECK: axis k from 1 to n
__global__ void strided(float *a, float s, int n) {
    for (int k = GLOBAL_X + 1; k < n; k += gridDim.x * blockDim.x)
        a[k] = s;
}

// RUN: commuting normal
// CHECK-LABEL: == commuting normal
// CHECK: axis k from 0 to n
__global__ void commuting(int2 *extremes, int *found, const int *keys, int n) {
    for (int k = GLOBAL_X; k < n; k += gridDim.x * blockDim.x) {
        atomicMin(&extremes[keys[k]].x, k);
        atomicMax(&extremes[keys[k]].y, k);
        atomicExch(&found[keys[k]], 1);
    }
}

// RUN: flattened normal --split
// CHECK-LABEL: == flattened normal
// CHECK: out[row * width + column] = in[column * height + row];
// CHECK: axis column from 0 to width
// CHECK: row_end = i_end / width;
// CHECK: needs cuhone::at_least(width, 1)
// CHECK: needs cuhone::divides(width, i_end)
__global__ void flattened(float *out, const float *in, int width, int height) {
    int i = GLOBAL_X;
    if (i < width * height)
        out[i] = in[i % width * height + i / width];
}

// RUN: cooperative normal
// CHECK-LABEL: == cooperative normal
// CHECK: s[tx] = a[bx * 64 + tx];
// CHECK: axis tx from 0 to 64
// CHECK: needs cuhone::equals(block_x, 64)
__global__ void cooperative(float *a) {
    __shared__ float s[64];
    s[threadIdx.x] = a[GLOBAL_X];
    __syncthreads();
    a[GLOBAL_X] = s[63 - threadIdx.x];
}

// Near misses.

// RUN: uses_thread_too normal
// CHECK-LABEL: == uses_thread_too normal
// CHECK: a[bx * block_x + tx] = tx;
__global__ void uses_thread_too(int *a) {
    a[GLOBAL_X] = threadIdx.x;
}

// RUN: other_size normal
// CHECK-LABEL: == other_size normal
// CHECK: a[bx * 256 + tx] = 0.0f;
__global__ void other_size(float *a) {
    a[blockIdx.x * 256 + threadIdx.x] = 0;
}

// RUN: folded_block normal
// CHECK-LABEL: == folded_block normal
// CHECK: a[y * n + x] = 0.0f;
// CHECK: needs {{.*}}block_x{{.*}}256
__global__ void folded_block(float *a, int n) {
    int y = blockIdx.x * 8 + threadIdx.x / 32, x = blockIdx.y * 32 + threadIdx.x % 32;
    a[y * n + x] = 0;
}

// RUN: folded_by_bits normal
// CHECK-LABEL: == folded_by_bits normal
// CHECK: a[y * n + x] = 0.0f;
// CHECK: needs {{.*}}block_x{{.*}}64
__global__ void folded_by_bits(float *a, int n) {
    int t = threadIdx.x, y = blockIdx.y * 4 + (t >> 4), x = blockIdx.x * 16 + (t & 15);
    a[y * n + x] = 0;
}

// The rows of this launch's blocks leave gaps.
// RUN: folded_with_gaps normal
// CHECK-LABEL: == folded_with_gaps normal
// CHECK: tx / 32
__global__ void folded_with_gaps(float *a, int n) {
    int y = blockIdx.x * 8 + threadIdx.x / 32, x = blockIdx.y * 32 + threadIdx.x % 32;
    a[y * n + x] = 0;
}

// RUN: guard_with_else normal
// CHECK-LABEL: == guard_with_else normal
// CHECK: if (i < n)
// CHECK: i_end = grid_x * block_x;
__global__ void guard_with_else(float *a, float *b, int n) {
    int i = GLOBAL_X;
    if (i < n)
        a[i] = 0;
    else
        b[i] = 0;
}

// RUN: work_before_guard normal
// CHECK-LABEL: == work_before_guard normal
// CHECK: if (i < n)
// CHECK: i_end = grid_x * block_x;
__global__ void work_before_guard(float *a, float *b, int n) {
    int i = GLOBAL_X;
    b[i] = 0;
    if (i < n)
        a[i] = 0;
}

// RUN: bound_in_memory normal
// CHECK-LABEL: == bound_in_memory normal
// CHECK: if (i < n[0])
__global__ void bound_in_memory(float *a, const int *n) {
    int i = GLOBAL_X;
    if (i < *n)
        a[i] = 0;
}

// RUN: stride_carries normal
// CHECK-LABEL: == stride_carries normal
// CHECK: += block_x * grid_x)
__global__ void stride_carries(float *a, int n) {
    float sum = 0;
    for (int k = GLOBAL_X; k < n; k += gridDim.x * blockDim.x)
        a[k] = sum += 1;
}

// RUN: stride_skips normal
// CHECK-LABEL: == stride_skips normal
// CHECK: += block_x * 2 * grid_x)
__global__ void stride_skips(float *a, int n) {
    for (int k = GLOBAL_X; k < n; k += 2 * gridDim.x * blockDim.x)
        a[k] = 0;
}

// RUN: stride_scatters normal
// CHECK-LABEL: == stride_scatters normal
// CHECK: += block_x * grid_x)
__global__ void stride_scatters(int *a, const int *where, int n) {
    for (int k = GLOBAL_X; k < n; k += gridDim.x * blockDim.x)
        a[where[k]] = k;
}

// RUN: stride_breaks normal
// CHECK-LABEL: == stride_breaks normal
// CHECK: += block_x * grid_x)
__global__ void stride_breaks(float *a, int n) {
    for (int k = GLOBAL_X; k < n; k += gridDim.x * blockDim.x) {
        if (a[k] < 0)
            break;
        a[k] = 0;
    }
}

// RUN: width_in_memory normal --split
// CHECK-LABEL: == width_in_memory normal
// CHECK-NEXT: nothing to split
__global__ void width_in_memory(int *a, const int *width) {
    int i = GLOBAL_X;
    a[i] = i / *width;
}

// RUN: starts_within_row normal --split
// CHECK-LABEL: == starts_within_row normal
// CHECK-NEXT: nothing to split
__global__ void starts_within_row(int *a, int width) {
    int i = GLOBAL_X;
    if (i >= 3)
        a[i] = i / width;
}

void launch(float *a, int *b, dim3 grid, dim3 block, int n) {
    flat<<<grid, block>>>(a, n);
    interior<<<grid, block>>>(a, b, n, n);
    written_size<<<grid, 128>>>(a);
    ignored_axes<<<grid, block>>>(a);
    commuting<<<4, 64>>>(nullptr, nullptr, nullptr, 9);
    strided<<<grid, block>>>(a, *a, n);
    flattened<<<grid, block>>>(a, a, n, n);
    cooperative<<<grid, 64>>>(a);
    uses_thread_too<<<grid, block>>>(b);
    other_size<<<grid, 128>>>(a);
    folded_block<<<grid, 256>>>(a, n);
    folded_by_bits<<<grid, block>>>(a, n);
    folded_with_gaps<<<grid, 128>>>(a, n);
    guard_with_else<<<grid, block>>>(a, a, n);
    work_before_guard<<<grid, block>>>(a, a, n);
    bound_in_memory<<<grid, block>>>(a, b);
    stride_carries<<<grid, block>>>(a, n);
    stride_skips<<<grid, block>>>(a, n);
    stride_scatters<<<grid, block>>>(b, b, n);
    stride_breaks<<<grid, block>>>(a, n);
    width_in_memory<<<grid, block>>>(b, b);
    starts_within_row<<<grid, block>>>(b, n);
}
