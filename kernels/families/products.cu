// Matrix products that differ in type, operator, layout and spelling. None is tiled by hand.
#include "workload.h"

template <class T> __global__ void product(const T *a, const T *b, T *c, int rows, int columns, int depth) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows || column >= columns)
        return;
    T sum = 0;
    for (int k = 0; k < depth; ++k)
        sum += a[row * depth + k] * b[k * columns + column];
    c[row * columns + column] = sum;
}

template <class T> static void multiply(Bench &bench, int rows, int columns, int depth) {
    const T *a = bench.input<T>(rows * depth), *b = bench.input<T>(depth * columns);
    T *c = bench.output<T>(rows * columns);
    const dim3 block = ANY_BLOCK(16, 16);
    product<T><<<dim3(cover(columns, block.x), cover(rows, block.y)), block>>>(a, b, c, rows, columns, depth);
}

WORKLOAD(product_local) {
    const int n = bench.size(3072);
    bench.is_product({n, n, n});
    multiply<float>(bench, n, n, n);
}

WORKLOAD(product_local_odd) {
    const int rows = bench.size(3001), columns = bench.size(3067), depth = bench.size(2999);
    bench.is_product({rows, columns, depth});
    multiply<float>(bench, rows, columns, depth);
}

__global__ void product_in_flat_blocks(const float *a, const float *b, float *c, int n) {
    const int row = blockIdx.x * 32 + threadIdx.x / 32, column = blockIdx.y * 32 + threadIdx.x % 32;
    if (row >= n || column >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

WORKLOAD(product_flat_blocks) {
    const int n = bench.size(2048);
    bench.is_product({n, n, n});
    const float *a = bench.input<float>(n * n), *b = bench.input<float>(n * n);
    product_in_flat_blocks<<<dim3(cover(n, 32), cover(n, 32)), 1024>>>(a, b, bench.output<float>(n * n), n);
}

WORKLOAD(product_double) {
    const int n = bench.size(2048);
    bench.is_product({n, n, n});
    bench.double_precision = true;
    multiply<double>(bench, n, n, n);
}

__global__ void count_walks(int *walks, const int *first, const int *second, int n) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < n * n) {
        int from = index / n, to = index % n;
        int count = 0;
        for (int via = 0; via < n; via++)
            count += first[from * n + via] * second[via * n + to];
        walks[index] = count;
    }
}

WORKLOAD(product_int_odd) {
    const int n = bench.size(2001);
    int *walks = bench.output<int>(n * n);
    const int *first = bench.input<int>(n * n), *second = bench.input<int>(n * n);
    bench.operations = 2.0 * n * n * n;
    const dim3 block = ANY_BLOCK(256);
    count_walks<<<cover(n * n, block.x), block>>>(walks, first, second, n);
}

__global__ void relax_paths(float *next, const float *distance, int n) {
    int from = blockIdx.x * blockDim.x + threadIdx.x;
    int to = blockIdx.y * blockDim.y + threadIdx.y;
    if (from >= n || to >= n)
        return;
    float shortest = 1e30f;
    for (int via = 0; via < n; via++)
        shortest = fminf(shortest, distance[n * from + via] + distance[n * via + to]);
    next[n * from + to] = shortest;
}

WORKLOAD(product_min_plus_odd) {
    const int n = bench.size(2003);
    float *next = bench.output<float>(n * n);
    const float *distance = bench.input<float>(n * n);
    bench.operations = 2.0 * n * n * n;
    const dim3 block = ANY_BLOCK(16, 16);
    relax_paths<<<dim3(cover(n, block.x), cover(n, block.y)), block>>>(next, distance, n);
}

__global__ void linear_layer(float *out, const float *in, const float *weight, const float *bias, int tokens,
                             int inputs, int outputs) {
    int token = blockIdx.y * blockDim.y + threadIdx.y;
    int feature = blockIdx.x * blockDim.x + threadIdx.x;
    if (token < tokens && feature < outputs) {
        const float *x = in + token * inputs;
        const float *w = weight + feature * inputs;
        float value = bias[feature];
        for (int i = 0; i < inputs; i++)
            value += x[i] * w[i];
        out[token * outputs + feature] = fmaxf(value, 0.0f);
    }
}

WORKLOAD(product_transposed) {
    const int tokens = bench.size(4096), inputs = bench.size(768), outputs = bench.size(3072);
    float *out = bench.output<float>(tokens * outputs);
    const float *in = bench.input<float>(tokens * inputs), *weight = bench.input<float>(outputs * inputs);
    const float *bias = bench.input<float>(outputs);
    bench.is_product({tokens, outputs, inputs, false, true});
    const dim3 block = ANY_BLOCK(16, 16);
    linear_layer<<<dim3(cover(outputs, block.x), cover(tokens, block.y)), block>>>(out, in, weight, bias,
                                                                                   tokens, inputs, outputs);
}

__global__ void batched_product(float *c, const float *a, const float *b, size_t n) {
    size_t offset = blockIdx.z * n * n;
    size_t row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n && column < n) {
        float sum = 0.0f;
        for (size_t k = 0; k < n; k++)
            sum = fmaf(a[offset + row * n + k], b[offset + k * n + column], sum);
        c[offset + row * n + column] = sum;
    }
}

WORKLOAD(product_batched) {
    const int n = bench.size(512), batch = bench.size(64);
    float *c = bench.output<float>(batch * n * n);
    const float *a = bench.input<float>(batch * n * n), *b = bench.input<float>(batch * n * n);
    bench.is_product({n, n, n, false, false, batch});
    const dim3 block = ANY_BLOCK(32, 8);
    batched_product<<<dim3(cover(n, block.x), cover(n, block.y), batch), block>>>(c, a, b, n);
}

#define AT(matrix, row, column) matrix[(column) * ld##matrix + (row)]

__global__ void column_major_gemm(int m, int n, int depth, float alpha, const float *a, int lda,
                                  const float *b, int ldb, float beta, float *c, int ldc) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i < m && j < n) {
        float dot = 0;
        for (int k = 0; k < depth; k++)
            dot += AT(a, i, k) * AT(b, k, j);
        AT(c, i, j) = alpha * dot + beta * AT(c, i, j);
    }
}

WORKLOAD(product_epilogue_odd) {
    const int m = bench.size(3000), n = bench.size(2500), depth = bench.size(1900);
    const float *a = bench.input<float>(m * depth), *b = bench.input<float>(depth * n);
    float *c = bench.updated<float>(m * n);
    bench.is_product({n, m, depth});
    const dim3 block = ANY_BLOCK(32, 8);
    column_major_gemm<<<dim3(cover(m, block.x), cover(n, block.y)), block>>>(m, n, depth, 1.5f, a, m, b,
                                                                             depth, 0.5f, c, m);
}

__global__ void potential(float *field, const float4 *atoms, int count, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= side || y >= side)
        return;
    float sum = 0;
    for (int k = 0; k < count; k++) {
        float dx = x * 1e-3f - atoms[k].x, dy = y * 1e-3f - atoms[k].y, dz = atoms[k].z + 0.1f;
        sum += atoms[k].w * rsqrtf(dx * dx + dy * dy + dz * dz);
    }
    field[y * side + x] = sum;
}

WORKLOAD(potential) {
    const int count = bench.size(1000), side = bench.size(1024);
    float *field = bench.output<float>(side * side);
    bench.operations = 12.0 * count * side * side;
    potential<<<dim3(cover(side, 16), cover(side, 16)), dim3(16, 16)>>>(
        field, bench.input<float4, float>(count), count, side);
}

__global__ void triangular_product(float *c, const float *lower, const float *b, int n, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column < columns) {
        float sum = 0;
        for (int k = 0; k <= row; k++)
            sum += lower[row * n + k] * b[k * columns + column];
        c[row * columns + column] = sum;
    }
}

WORKLOAD(triangular_product) {
    const int n = bench.size(1800), columns = bench.size(2000);
    float *c = bench.output<float>(n * columns);
    const float *lower = bench.input<float>(n * n), *b = bench.input<float>(n * columns);
    bench.operations = 1.0 * n * (n + 1) * columns;
    triangular_product<<<dim3(cover(columns, 16), cover(n, 16)), dim3(16, 16)>>>(c, lower, b, n, columns);
}
