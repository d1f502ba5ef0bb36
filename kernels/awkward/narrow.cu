// Arrays of many short rows, which a wide tile would leave mostly empty.
#include "workload.h"

__global__ void scale_columns(float *out, const float *in, const float *scales, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = in[y * width + x] * scales[x];
}

__global__ void gather_rows(float *out, const float *in, const int *rows, int width, int height) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < width * height)
        out[i] = in[rows[i / width] * width + i % width];
}

__global__ void blur(float *out, const float *in, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
        const int i = y * width + x;
        out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
    }
}

WORKLOAD(narrow_scale) {
    const int width = bench.size(100), height = bench.size(330000);
    const float *in = bench.input<float>(width * height), *scales = bench.input<float>(width);
    float *out = bench.output<float>(width * height);
    scale_columns<<<dim3(cover(width, 32), cover(height, 8)), dim3(32, 8)>>>(out, in, scales, width, height);
}

WORKLOAD(narrow_gather) {
    const int width = bench.size(36), height = bench.size(900000);
    const float *in = bench.input<float>(256 * width);
    const int *rows = bench.input<int>(height);
    float *out = bench.output<float>(width * height);
    gather_rows<<<cover(width * height, 256), 256>>>(out, in, rows, width, height);
}

WORKLOAD(narrow_blur) {
    const int width = bench.size(100), height = bench.size(330000);
    const float *in = bench.input<float>(width * height);
    float *out = bench.output<float>(width * height);
    blur<<<dim3(cover(width, 32), cover(height, 8)), dim3(32, 8)>>>(out, in, width, height);
}
