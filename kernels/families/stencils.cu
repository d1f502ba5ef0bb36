// Stencils and filters in one, two and three dimensions.
#include "workload.h"

__global__ void diffuse(float *next, const float *now, float rate, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    if (i < n - 1)
        next[i] = now[i] + rate * (now[i - 1] - 2.0f * now[i] + now[i + 1]);
}

WORKLOAD(stencil_1d_odd) {
    const int n = bench.size(60000011);
    float *next = bench.output<float>(n);
    const float *now = bench.input<float>(n);
    const dim3 block = ANY_BLOCK(256);
    diffuse<<<cover(n - 2, block.x), block>>>(next, now, 0.2f, n);
}

__global__ void jacobi(double *next, const double *now, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    int centre = y * width + x;
    next[centre] = 0.25 * (now[centre - 1] + now[centre + 1] + now[centre - width] + now[centre + width]);
}

WORKLOAD(stencil_2d_odd) {
    const int width = bench.size(6001), height = bench.size(5003);
    double *next = bench.output<double>(width * height);
    const double *now = bench.input<double>(width * height);
    const dim3 block = ANY_BLOCK(16, 16);
    jacobi<<<dim3(cover(width, block.x), cover(height, block.y)), block>>>(next, now, width, height);
}

#define CELL(x, y, z) (((z) * n + (y)) * n + (x))

__global__ void laplacian(float *out, const float *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1)
        out[CELL(x, y, z)] = in[CELL(x - 1, y, z)] + in[CELL(x + 1, y, z)] + in[CELL(x, y - 1, z)] +
                             in[CELL(x, y + 1, z)] + in[CELL(x, y, z - 1)] + in[CELL(x, y, z + 1)] -
                             6.0f * in[CELL(x, y, z)];
}

WORKLOAD(stencil_3d) {
    const int n = bench.size(384);
    float *out = bench.output<float>(n * n * n);
    const float *in = bench.input<float>(n * n * n);
    const dim3 block = ANY_BLOCK(8, 8, 8);
    laplacian<<<dim3(cover(n, block.x), cover(n, block.y), cover(n, block.z)), block>>>(out, in, n);
}

__global__ void fir(float *out, const float *signal, const float *taps, int n, int tap_count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float sum = 0;
        for (int tap = 0; tap < tap_count; tap++)
            sum += taps[tap] * signal[i + tap];
        out[i] = sum;
    }
}

WORKLOAD(filter_fir) {
    const int n = bench.size(1 << 25), tap_count = bench.size(64);
    float *out = bench.output<float>(n);
    const float *signal = bench.input<float>(n + tap_count - 1), *taps = bench.input<float>(tap_count);
    bench.operations = 2.0 * n * tap_count;
    const dim3 block = ANY_BLOCK(256);
    fir<<<cover(n, block.x), block>>>(out, signal, taps, n, tap_count);
}

template <int Radius>
__global__ void convolve(float *out, const float *image, const float *mask, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < Radius || x >= width - Radius || y < Radius || y >= height - Radius)
        return;
    float sum = 0;
    for (int dy = -Radius; dy <= Radius; dy++)
        for (int dx = -Radius; dx <= Radius; dx++)
            sum += mask[(dy + Radius) * (2 * Radius + 1) + dx + Radius] * image[(y + dy) * width + x + dx];
    out[y * width + x] = sum;
}

WORKLOAD(filter_5x5) {
    const int width = bench.size(8192), height = bench.size(4096);
    float *out = bench.output<float>(width * height);
    const float *image = bench.input<float>(width * height), *mask = bench.input<float>(25);
    bench.operations = 50.0 * width * height;
    const dim3 block = ANY_BLOCK(16, 16);
    convolve<2>
        <<<dim3(cover(width, block.x), cover(height, block.y)), block>>>(out, image, mask, width, height);
}

__device__ int clamp_index(int index, int extent) {
    return min(max(index, 0), extent - 1);
}

__global__ void box_blur(unsigned char *out, const unsigned char *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int sum = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                sum += image[clamp_index(y + dy, height) * width + clamp_index(x + dx, width)];
        out[y * width + x] = sum / 9;
    }
}

WORKLOAD(filter_clamped_odd) {
    const int width = bench.size(12001), height = bench.size(9001);
    unsigned char *out = bench.output<unsigned char>(width * height);
    const unsigned char *image = bench.input<unsigned char>(width * height);
    const dim3 block = ANY_BLOCK(16, 16);
    box_blur<<<dim3(cover(width, block.x), cover(height, block.y)), block>>>(out, image, width, height);
}

__global__ void sobel(unsigned char *out, const unsigned char *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
        return;
    const unsigned char *p = in + y * width + x;
    int across = p[1 - width] + 2 * p[1] + p[1 + width] - p[-1 - width] - 2 * p[-1] - p[width - 1];
    int down = p[width - 1] + 2 * p[width] + p[width + 1] - p[-1 - width] - 2 * p[-width] - p[1 - width];
    out[y * width + x] = min(abs(across) + abs(down), 255);
}

WORKLOAD(sobel) {
    const int width = bench.size(7680), height = bench.size(4320);
    unsigned char *out = bench.output<unsigned char>(width * height);
    sobel<<<dim3(cover(width, 16), cover(height, 16)), dim3(16, 16)>>>(
        out, bench.input<unsigned char>(width * height), width, height);
}

__global__ void march_planes(double *out, const double *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
        return;
    for (int z = 1; z < n - 1; z++) {
        int i = (z * n + y) * n + x;
        out[i] = (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]) * (1.0 / 6);
    }
}

WORKLOAD(march_planes) {
    const int n = bench.size(320);
    double *out = bench.output<double>(n * n * n);
    march_planes<<<dim3(cover(n, 32), cover(n, 4)), dim3(32, 4)>>>(out, bench.input<double>(n * n * n), n);
}
