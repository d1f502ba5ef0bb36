// Kernels in which a rewrite would let nvcc fuse another product than the original does, or fold a
// function that the hardware approximates. A GPU tells them apart; the emulator checks the order alone.
//
// RECIPE: --set coarsen.x=4 --set unroll.factor=4 => coarsen promote
// RECIPE: --set coarsen.x=1 --set unroll.factor=2 --set prefetch.distance=1 => promote
#include "scenario.h"

constexpr int N = 1001, THREADS = 128, BLOCKS = cover(N, THREADS);

// The store rounds the product, and would no longer once `c[i]` lives in a register.
__global__ void product_through_memory(float *c, const float *a, float beta, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] *= beta;
        c[i] += a[i];
    }
}

__global__ void two_products(float *c, const float *a, const float *b, float s, float t, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = s * a[i] + t * b[i] - a[i] * b[i];
}

// Coarsened threads share `s * t`, which gives the product more than one use.
__global__ void uniform_product(float *c, float s, float t, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] += s * t;
}

__global__ void product_used_twice(double *c, double *d, const double *a, double s, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        double product = s * a[i];
        d[i] = product;
        c[i] = product + c[i];
    }
}

__global__ void decay(float *c, const float *a, float rate, int steps, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    for (int step = 0; step < steps; step++) {
        c[i] *= rate;
        c[i] += a[step * n + i];
    }
}

SCENARIO(fusing) {
    const float *a = input<float>(N), *b = input<float>(N), *history = input<float>(7 * N);
    product_through_memory<<<BLOCKS, THREADS>>>(input<float>(N), a, 0.7f, N);
    two_products<<<BLOCKS, THREADS>>>(output<float>(N), a, b, 0.7f, 1.3f, N);
    uniform_product<<<BLOCKS, THREADS>>>(input<float>(N), 0.7f, 1.3f, N);
    decay<<<BLOCKS, THREADS>>>(input<float>(N), history, 0.7f, 7, N);
    double *c = input<double>(N), *d = output<double>(N);
    product_used_twice<<<BLOCKS, THREADS>>>(c, d, input<double>(N), 0.7, N);
    EXPECT(TWIN);
}

// Every launch passes the same `width`, which tempts a twin to specialise on it.
__global__ void approximations(float *c, int width, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = c[i] * rsqrtf((float)width) + __expf(0.01f * width) + __fdividef(c[i], (float)width);
}

SCENARIO(constants_stay_out_of_real_arithmetic) {
    approximations<<<BLOCKS, THREADS>>>(input<float>(N), 77, N);
    EXPECT(TWIN);
}
