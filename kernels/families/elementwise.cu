// Element-wise kernels over different layouts, index schemes and kinds of allocation.
#include "workload.h"
#include <cuda_fp16.h>

struct Particle {
    float x, y, z, vx, vy, vz;
};

__global__ void drift(Particle *particles, float step, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    particles[i].vz -= 9.81f * step;
    particles[i].x += particles[i].vx * step;
    particles[i].y += particles[i].vy * step;
    particles[i].z += particles[i].vz * step;
}

WORKLOAD(structs_odd) {
    const int n = bench.size(10000019);
    Particle *particles = bench.updated<Particle, float>(n);
    const dim3 block = ANY_BLOCK(256);
    drift<<<cover(n, block.x), block>>>(particles, 0.01f, n);
}

__global__ void to_grey(unsigned char *grey, const unsigned char *rgb, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int pixel = y * width + x;
        grey[pixel] = 0.299f * rgb[3 * pixel] + 0.587f * rgb[3 * pixel + 1] + 0.114f * rgb[3 * pixel + 2];
    }
}

WORKLOAD(rgb_grey) {
    const int width = bench.size(12288), height = bench.size(8192);
    unsigned char *grey = bench.output<unsigned char>(width * height);
    const unsigned char *rgb = bench.input<unsigned char>(3 * width * height);
    const dim3 block = ANY_BLOCK(16, 16);
    to_grey<<<dim3(cover(width, block.x), cover(height, block.y)), block>>>(grey, rgb, width, height);
}

__global__ void residual_add(__half *out, const __half *x, const __half *residual, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = __float2half(__half2float(x[i]) + __half2float(residual[i]));
}

WORKLOAD(half_add_odd) {
    const int n = bench.size(100000007);
    __half *out = bench.output<__half>(n);
    const __half *x = bench.input<__half>(n), *residual = bench.input<__half>(n);
    const dim3 block = ANY_BLOCK(256);
    residual_add<<<cover(n, block.x), block>>>(out, x, residual, n);
}

__global__ void saxpy(size_t n, float a, const float *x, float *y) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        y[i] = a * x[i] + y[i];
}

WORKLOAD(grid_stride) {
    const int n = bench.size(1 << 26);
    const float *x = bench.input<float>(n);
    float *y = bench.updated<float>(n);
    saxpy<<<1024, ANY_BLOCK(256)>>>(n, 2.0f, x, y);
}

__global__ void scale_channels(float *out, const float *in, const float *gain, const float *bias,
                               int channels, int pixels, int total) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < total) {
        int channel = index / pixels % channels;
        out[index] = in[index] * gain[channel] + bias[channel];
    }
}

WORKLOAD(flat_split_odd) {
    const int channels = bench.size(96), pixels = bench.size(55 * 55), total = 200 * channels * pixels;
    float *out = bench.output<float>(total);
    const float *in = bench.input<float>(total);
    const float *gain = bench.input<float>(channels), *bias = bench.input<float>(channels);
    const dim3 block = ANY_BLOCK(256);
    scale_channels<<<cover(total, block.x), block>>>(out, in, gain, bias, channels, pixels, total);
}

__device__ float leaky(float x) {
    return x > 0.5f ? x : 0.9f * x;
}

__global__ void activate(float *out, const float *in, int n) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < n)
        out[i] = leaky(in[i]);
}

WORKLOAD(in_place) {
    const int n = bench.size(1 << 26);
    float *values = bench.updated<float>(n);
    const dim3 block = ANY_BLOCK(256);
    activate<<<cover(n, block.x), block>>>(values, values, n);
}

__global__ void blend(float *out, const float *from, const float *to, float weight, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = from[i] + weight * (to[i] - from[i]);
}

// The slices are rounded up to 256 bytes, as a pool allocator would.
WORKLOAD(pool_slices_odd) {
    const int n = bench.size(50000017), slice = cover(n, 64) * 64;
    float *pool = bench.updated<float>(3 * slice);
    bench.bytes = 3.0 * n * sizeof(float);
    const dim3 block = ANY_BLOCK(256);
    blend<<<cover(n, block.x), block>>>(pool + slice, pool, pool + 2 * slice, 0.25f, n);
}

__global__ void momentum_step(float *weight, float *velocity, const float *gradient, float rate, long n) {
    long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    velocity[i] = 0.9f * velocity[i] + gradient[i];
    weight[i] -= rate * velocity[i];
}

WORKLOAD(malloc_async) {
    const int n = bench.size(1 << 25);
    bench.stream_ordered = true;
    float *weight = bench.updated<float>(n), *velocity = bench.updated<float>(n);
    const float *gradient = bench.input<float>(n);
    const dim3 block = ANY_BLOCK(512);
    momentum_step<<<cover(n, block.x), block>>>(weight, velocity, gradient, 1e-3f, n);
}
