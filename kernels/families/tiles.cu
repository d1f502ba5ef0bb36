// Kernels that already keep tiles in shared memory.
#include "workload.h"

template <int Tile>
__global__ void tiled_product(const float *a, const float *b, float *c, int rows, int columns, int depth) {
    __shared__ float left[Tile][Tile];
    __shared__ float right[Tile][Tile];
    const int row = blockIdx.y * Tile + threadIdx.y, column = blockIdx.x * Tile + threadIdx.x;
    float sum = 0;
    for (int tile = 0; tile < (depth + Tile - 1) / Tile; tile++) {
        const int across = tile * Tile + threadIdx.x, down = tile * Tile + threadIdx.y;
        left[threadIdx.y][threadIdx.x] = row < rows && across < depth ? a[row * depth + across] : 0.0f;
        right[threadIdx.y][threadIdx.x] =
            down < depth && column < columns ? b[down * columns + column] : 0.0f;
        __syncthreads();
        for (int k = 0; k < Tile; k++)
            sum += left[threadIdx.y][k] * right[k][threadIdx.x];
        __syncthreads();
    }
    if (row < rows && column < columns)
        c[row * columns + column] = sum;
}

WORKLOAD(tile_product_odd) {
    const int rows = bench.size(2501), columns = bench.size(3003), depth = bench.size(2005);
    const float *a = bench.input<float>(rows * depth), *b = bench.input<float>(depth * columns);
    float *c = bench.output<float>(rows * columns);
    bench.is_product({rows, columns, depth});
    tiled_product<16>
        <<<dim3(cover(columns, 16), cover(rows, 16)), dim3(16, 16)>>>(a, b, c, rows, columns, depth);
}

__global__ void tiled_transpose(float *out, const float *in, int n) {
    __shared__ float tile[32][33];
    tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y) * n + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    out[(blockIdx.x * 32 + threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

WORKLOAD(tile_transpose) {
    const int n = bench.size(8192);
    float *out = bench.output<float>(n * n);
    const float *in = bench.input<float>(n * n);
    tiled_transpose<<<dim3(n / 32, n / 32), dim3(32, 32)>>>(out, in, n);
}

#define THREADS 256
#define RADIUS 3

// The signal is padded by RADIUS at both ends.
__global__ void window_sum(float *out, const float *signal) {
    __shared__ float window[THREADS + 2 * RADIUS];
    int i = blockIdx.x * THREADS + threadIdx.x;
    window[threadIdx.x] = signal[i];
    if (threadIdx.x < 2 * RADIUS)
        window[THREADS + threadIdx.x] = signal[i + THREADS];
    __syncthreads();
    float sum = 0;
    for (int offset = 0; offset <= 2 * RADIUS; offset++)
        sum += window[threadIdx.x + offset];
    out[i] = sum;
}

WORKLOAD(tile_halo) {
    const int n = bench.size(1 << 26);
    float *out = bench.output<float>(n);
    const float *signal = bench.input<float>(n + 2 * RADIUS);
    window_sum<<<n / THREADS, THREADS>>>(out, signal);
}

__global__ void nearest_distance(float *nearest, const float2 *queries, const float2 *sites, int query_count,
                                 int site_count) {
    __shared__ float2 cached[THREADS];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float2 query = queries[min(i, query_count - 1)];
    float least = 1e30f;
    for (int start = 0; start < site_count; start += THREADS) {
        cached[threadIdx.x] = sites[min(start + (int)threadIdx.x, site_count - 1)];
        __syncthreads();
        for (int j = 0; j < THREADS; j++) {
            float dx = cached[j].x - query.x, dy = cached[j].y - query.y;
            least = fminf(least, dx * dx + dy * dy);
        }
        __syncthreads();
    }
    if (i < query_count)
        nearest[i] = sqrtf(least);
}

WORKLOAD(tile_nearest_odd) {
    const int query_count = bench.size(1000003), site_count = bench.size(5001);
    float *nearest = bench.output<float>(query_count);
    const float2 *queries = bench.input<float2, float>(query_count),
                 *sites = bench.input<float2, float>(site_count);
    bench.operations = 6.0 * query_count * site_count;
    nearest_distance<<<cover(query_count, THREADS), THREADS>>>(nearest, queries, sites, query_count,
                                                               site_count);
}
