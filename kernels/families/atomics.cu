// Integer atomics, whose result does not depend on their order.
#include "workload.h"

__global__ void histogram(unsigned *bins, const unsigned char *bytes, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[bytes[i]], 1u);
}

WORKLOAD(atomic_histogram) {
    const int n = bench.size(1 << 25);
    unsigned *bins = bench.counters<unsigned>(256);
    const unsigned char *bytes = bench.input<unsigned char>(n);
    const dim3 block = ANY_BLOCK(256);
    histogram<<<cover(n, block.x), block>>>(bins, bytes, n);
}

__global__ void count_above(const float *values, float threshold, int *count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    if (values[i] > threshold)
        atomicAdd(count, 1);
}

WORKLOAD(atomic_count_odd) {
    const int n = bench.size(50000017);
    const float *values = bench.input<float>(n);
    int *count = bench.counters<int>(1);
    const dim3 block = ANY_BLOCK(256);
    count_above<<<cover(n, block.x), block>>>(values, 0.5f, count, n);
}

__global__ void sum_and_maximum(unsigned *totals, const unsigned *values, size_t n) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        atomicAdd(totals, values[i]);
        atomicMax(totals + 1, values[i]);
    }
}

WORKLOAD(atomic_totals) {
    const int n = bench.size(1 << 26);
    unsigned *totals = bench.counters<unsigned>(2);
    const unsigned *values = bench.input<unsigned>(n);
    sum_and_maximum<<<2048, ANY_BLOCK(256)>>>(totals, values, n);
}

__global__ void bucket_samples(int *buckets, const float *samples, int bucket_count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int bucket = min((int)(samples[i] * bucket_count), bucket_count - 1);
        atomicAdd(buckets + bucket, 1);
    }
}

WORKLOAD(atomic_buckets_odd) {
    const int n = bench.size(30000001), bucket_count = bench.size(10);
    int *buckets = bench.counters<int>(bucket_count);
    const float *samples = bench.input<float>(n);
    const dim3 block = ANY_BLOCK(256);
    bucket_samples<<<cover(n, block.x), block>>>(buckets, samples, bucket_count, n);
}

__global__ void private_histogram(unsigned *bins, const unsigned char *data, int n) {
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        atomicAdd(&own[data[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

WORKLOAD(private_histogram) {
    const int n = bench.size(1 << 27);
    unsigned *bins = bench.counters<unsigned>(256);
    private_histogram<<<1024, 256>>>(bins, bench.input<unsigned char>(n), n);
}

// Each edge pixel votes for the lines through it. The tables hold 128 (1 + cos) and 128 (1 + sin).
__global__ void hough_votes(unsigned *votes, const unsigned char *edges, const int *cosines, const int *sines,
                            int threshold, int angles, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
        reach = width + height;
    if (x >= width || y >= height || edges[y * width + x] < threshold)
        return;
    for (int angle = 0; angle < angles; angle++) {
        int distance = (x * (cosines[angle] - 128) + y * (sines[angle] - 128)) / 128;
        atomicAdd(&votes[angle * 2 * reach + reach + distance], 1);
    }
}

WORKLOAD(hough_votes) {
    const int width = bench.size(1920), height = bench.size(1080), angles = bench.size(180);
    unsigned *votes = bench.counters<unsigned>(angles * 2 * (width + height));
    const unsigned char *edges = bench.input<unsigned char>(width * height);
    const int *cosines = bench.input<int>(angles), *sines = bench.input<int>(angles);
    hough_votes<<<dim3(cover(width, 16), cover(height, 16)), dim3(16, 16)>>>(votes, edges, cosines, sines,
                                                                             240, angles, width, height);
}
