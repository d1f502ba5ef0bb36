// Reductions within a block, by a tree in shared memory.
#include "workload.h"

__global__ void dot_partials(float *partials, const float *a, const float *b, int n) {
    extern __shared__ float products[];
    unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
    products[t] = i < n ? a[i] * b[i] : 0.0f;
    __syncthreads();
    for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride)
            products[t] += products[t + stride];
        __syncthreads();
    }
    if (t == 0)
        partials[blockIdx.x] = products[0];
}

WORKLOAD(tree_dot_odd) {
    const int n = bench.size(50000017), threads = 512, blocks = cover(n, threads);
    float *partials = bench.output<float>(blocks);
    const float *a = bench.input<float>(n), *b = bench.input<float>(n);
    dot_partials<<<blocks, threads, threads * sizeof(float)>>>(partials, a, b, n);
}

__global__ void interleaved_sum(int *partials, const int *values) {
    __shared__ int sums[256];
    sums[threadIdx.x] = values[blockIdx.x * blockDim.x + threadIdx.x];
    __syncthreads();
    for (int stride = 1; stride < blockDim.x; stride *= 2) {
        if (threadIdx.x % (2 * stride) == 0)
            sums[threadIdx.x] += sums[threadIdx.x + stride];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sums[0];
}

WORKLOAD(tree_interleaved) {
    const int n = bench.size(1 << 26);
    int *partials = bench.output<int>(n / 256);
    const int *values = bench.input<int>(n);
    interleaved_sum<<<n / 256, 256>>>(partials, values);
}

template <class T, int Threads> __global__ void block_maximum(T *maxima, const T *values) {
    __shared__ T best[Threads];
    const int t = threadIdx.x, first = blockIdx.x * 2 * Threads + t;
    best[t] = max(values[first], values[first + Threads]);
    for (int active = Threads >> 1; active >= 1; active >>= 1) {
        __syncthreads();
        if (t < active)
            best[t] = max(best[t], best[t + active]);
    }
    if (t == 0)
        maxima[blockIdx.x] = best[0];
}

WORKLOAD(tree_maximum) {
    const int n = bench.size(1 << 25);
    double *maxima = bench.output<double>(n / 256);
    const double *values = bench.input<double>(n);
    block_maximum<double, 128><<<n / 256, 128>>>(maxima, values);
}

__global__ void rms_norm(float *out, const float *in, int width) {
    __shared__ float squares[256];
    const float *row = in + blockIdx.x * width;
    float own = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        own += row[i] * row[i];
    squares[threadIdx.x] = own;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            squares[threadIdx.x] += squares[threadIdx.x + half];
        __syncthreads();
    }
    float scale = rsqrtf(squares[0] / width + 1e-6f);
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        out[blockIdx.x * width + i] = row[i] * scale;
}

WORKLOAD(tree_rms_norm_odd) {
    const int rows = bench.size(60013), width = bench.size(1000);
    float *out = bench.output<float>(rows * width);
    const float *in = bench.input<float>(rows * width);
    rms_norm<<<rows, 256>>>(out, in, width);
}
