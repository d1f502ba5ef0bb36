// Dynamic programming, sorting, transforms, sparse data and small integers.
#include "workload.h"

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

// The best value for each capacity, once one more item may be taken.
__global__ void knapsack_row(int *next, unsigned char *taken, const int *best, const int *weights,
                             const int *values, int item, int capacity) {
    int room = X;
    if (room > capacity)
        return;
    int without = best[room];
    int with = room >= weights[item] ? best[room - weights[item]] + values[item] : 0;
    next[room] = max(with, without);
    taken[room] = with > without;
}

WORKLOAD(knapsack_row) {
    const int capacity = bench.size(30000000), items = bench.size(100);
    int *next = bench.output<int>(capacity + 1);
    unsigned char *taken = bench.output<unsigned char>(capacity + 1);
    const int *best = bench.input<int>(capacity + 1), *weights = bench.input<int>(items),
              *values = bench.input<int>(items);
    knapsack_row<<<cover(capacity + 1, 256), 256>>>(next, taken, best, weights, values, items / 2, capacity);
}

constexpr int QUERY = 24;

// Levenshtein's distance from one query to each read. The low two bits of a byte are its base.
__global__ void edit_distances(int *distances, const unsigned char *reads, const unsigned char *query,
                               int length, int n) {
    int read = X;
    if (read >= n)
        return;
    int row[QUERY + 1];
    for (int j = 0; j <= QUERY; j++)
        row[j] = j;
    for (int i = 1; i <= length; i++) {
        int base = reads[read * length + i - 1] & 3, diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= QUERY; j++) {
            int replaced = diagonal + (base != (query[j - 1] & 3));
            diagonal = row[j];
            row[j] = min(replaced, min(row[j], row[j - 1]) + 1);
        }
    }
    distances[read] = row[QUERY];
}

WORKLOAD(edit_distances) {
    const int n = bench.size(1000000), length = bench.size(36);
    int *distances = bench.output<int>(n);
    const unsigned char *reads = bench.input<unsigned char>(n * length),
                        *query = bench.input<unsigned char>(QUERY);
    bench.operations = 5.0 * n * length * QUERY;
    edit_distances<<<cover(n, 128), 128>>>(distances, reads, query, length, n);
}

__global__ void bitonic_step(float *keys, int distance, int run) {
    int i = X, partner = i ^ distance;
    if (partner > i) {
        float low = keys[i], high = keys[partner];
        bool ascending = (i & run) == 0;
        keys[i] = ascending ? fminf(low, high) : fmaxf(low, high);
        keys[partner] = ascending ? fmaxf(low, high) : fminf(low, high);
    }
}

WORKLOAD(bitonic_step) {
    const int n = bench.size(1 << 25), distance = bench.size(1 << 12), run = bench.size(1 << 16);
    bitonic_step<<<n / 512, 512>>>(bench.updated<float>(n), distance, run);
}

constexpr int POINTS = 512;

// A block transforms one signal, with a thread for each butterfly.
__global__ void walsh_transform(float *out, const float *in) {
    __shared__ float signal[POINTS];
    int t = threadIdx.x, start = blockIdx.x * POINTS;
    signal[t] = in[start + t];
    signal[t + POINTS / 2] = in[start + t + POINTS / 2];
    for (int stride = POINTS / 2; stride > 0; stride /= 2) {
        __syncthreads();
        int i = 2 * t - (t & (stride - 1));
        float a = signal[i], b = signal[i + stride];
        signal[i] = a + b;
        signal[i + stride] = a - b;
    }
    __syncthreads();
    out[start + t] = signal[t];
    out[start + t + POINTS / 2] = signal[t + POINTS / 2];
}

WORKLOAD(walsh_transform) {
    const int signals = bench.size(60000);
    float *out = bench.output<float>(signals * POINTS);
    walsh_transform<<<signals, POINTS / 2>>>(out, bench.input<float>(signals * POINTS));
}

// A banded sparse matrix in ELLPACK form times a dense one. Columns are stored from the diagonal on.
__global__ void sparse_times_dense(float *c, const float *values, const int *offsets, const float *b,
                                   int rows, int entries, int features) {
    int feature = X, row = Y;
    if (row >= rows || feature >= features)
        return;
    float sum = 0;
    for (int k = row * entries; k < (row + 1) * entries; k++)
        sum += values[k] * b[(row + offsets[k]) * features + feature];
    c[row * features + feature] = sum;
}

WORKLOAD(sparse_times_dense) {
    const int rows = bench.size(200000), entries = bench.size(14), features = bench.size(96);
    float *c = bench.output<float>(rows * features);
    const float *values = bench.input<float>(rows * entries),
                *b = bench.input<float>((rows + 256) * features);
    const int *offsets = bench.input<int>(rows * entries);
    sparse_times_dense<<<dim3(cover(features, 32), cover(rows, 8)), dim3(32, 8)>>>(c, values, offsets, b,
                                                                                   rows, entries, features);
}

__global__ void median_filter(unsigned char *out, const unsigned char *in, int width, int height) {
    int x = X, y = Y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    int window[9];
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++)
            window[3 * dy + dx] = in[(y + dy - 1) * width + x + dx - 1];
    for (int i = 0; i < 5; i++)
        for (int j = i + 1; j < 9; j++) {
            int least = min(window[i], window[j]);
            window[j] = max(window[i], window[j]);
            window[i] = least;
        }
    out[y * width + x] = window[4];
}

WORKLOAD(median_filter) {
    const int width = bench.size(7680), height = bench.size(4320);
    unsigned char *out = bench.output<unsigned char>(width * height);
    const unsigned char *in = bench.input<unsigned char>(width * height);
    median_filter<<<dim3(cover(width, 16), cover(height, 16)), dim3(16, 16)>>>(out, in, width, height);
}

__device__ __forceinline__ unsigned char to_level(float value, float scale) {
    return (unsigned char)fminf(fmaxf(fmaf(value, scale, 0.5f), 0), 255);
}

// Already tuned: 16-byte loads, four in flight, and no bounds check, as the length is a multiple of 1,024.
__global__ void __launch_bounds__(256)
    quantise_packed(uchar4 *__restrict__ levels, const float4 *__restrict__ values, float scale) {
    const int first = blockIdx.x * 1024 + threadIdx.x;
    float4 held[4];
#pragma unroll
    for (int k = 0; k < 4; k++)
        held[k] = values[first + 256 * k];
#pragma unroll
    for (int k = 0; k < 4; k++)
        levels[first + 256 * k] = make_uchar4(to_level(held[k].x, scale), to_level(held[k].y, scale),
                                              to_level(held[k].z, scale), to_level(held[k].w, scale));
}

WORKLOAD(quantise_packed) {
    const int n = bench.size(3 << 23);
    uchar4 *levels = bench.output<uchar4, unsigned char>(n);
    quantise_packed<<<n / 1024, 256>>>(levels, bench.input<float4, float>(n), 255.0f);
}
