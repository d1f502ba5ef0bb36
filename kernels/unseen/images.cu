// Operations on images.
#include "workload.h"

#define PIXEL_OR_RETURN                                                                                      \
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;          \
    if (x >= width || y >= height)                                                                           \
    return
#define OVER_IMAGE dim3(cover(width, 16), cover(height, 16)), dim3(16, 16)

using Byte = unsigned char;

__global__ void blend(uchar4 *under, const uchar4 *over, int width, int height) {
    PIXEL_OR_RETURN;
    const uchar4 a = over[y * width + x], b = under[y * width + x];
    under[y * width + x] =
        make_uchar4((a.x * a.w + b.x * (255 - a.w)) / 255, (a.y * a.w + b.y * (255 - a.w)) / 255,
                    (a.z * a.w + b.z * (255 - a.w)) / 255, 255);
}

WORKLOAD(blend) {
    const int width = bench.size(7680), height = bench.size(4320);
    uchar4 *under = bench.updated<uchar4, Byte>(width * height);
    blend<<<OVER_IMAGE>>>(under, bench.input<uchar4, Byte>(width * height), width, height);
}

__global__ void enlarge(float *out, const float *in, int width, int height) {
    PIXEL_OR_RETURN;
    out[y * width + x] = in[y / 2 * (width / 2) + x / 2];
}

WORKLOAD(enlarge) {
    const int width = bench.size(8000), height = bench.size(6000);
    float *out = bench.output<float>(width * height);
    enlarge<<<OVER_IMAGE>>>(out, bench.input<float>(width * height / 4), width, height);
}

__global__ void mirror(float *out, const float *in, int width, int height) {
    PIXEL_OR_RETURN;
    out[y * width + x] = in[y * width + width - 1 - x];
}

WORKLOAD(mirror) {
    const int width = bench.size(7001), height = bench.size(5000);
    float *out = bench.output<float>(width * height);
    mirror<<<OVER_IMAGE>>>(out, bench.input<float>(width * height), width, height);
}

__global__ void rotate(int *out, const int *in, int width, int height) {
    PIXEL_OR_RETURN;
    out[x * height + height - 1 - y] = in[y * width + x];
}

WORKLOAD(rotate) {
    const int width = bench.size(7680), height = bench.size(4320);
    int *out = bench.output<int>(width * height);
    rotate<<<OVER_IMAGE>>>(out, bench.input<int>(width * height), width, height);
}

__global__ void look_up(Byte *out, const Byte *in, const Byte *table, int width, int height) {
    PIXEL_OR_RETURN;
    out[y * width + x] = table[in[y * width + x]];
}

WORKLOAD(look_up) {
    const int width = bench.size(10240), height = bench.size(8192);
    Byte *out = bench.output<Byte>(width * height);
    const Byte *in = bench.input<Byte>(width * height), *table = bench.input<Byte>(256);
    look_up<<<OVER_IMAGE>>>(out, in, table, width, height);
}

__global__ void to_planes(float *out, const Byte *in, int width, int height) {
    PIXEL_OR_RETURN;
    for (int channel = 0; channel < 3; channel++)
        out[(channel * height + y) * width + x] = in[3 * (y * width + x) + channel] * (1.0f / 255);
}

WORKLOAD(to_planes) {
    const int width = bench.size(1920), height = bench.size(1080);
    float *out = bench.output<float>(3 * width * height);
    to_planes<<<OVER_IMAGE>>>(out, bench.input<Byte>(3 * width * height), width, height);
}

__global__ void integrate_rows(int *out, const int *in, int width, int height) {
    int y = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    for (int x = 0; y < height && x < width; x++)
        out[y * width + x] = sum += in[y * width + x];
}

WORKLOAD(integrate_rows) {
    const int width = bench.size(2048), height = bench.size(16384);
    int *out = bench.output<int>(width * height);
    integrate_rows<<<cover(height, 64), 64>>>(out, bench.input<int>(width * height), width, height);
}

__global__ void integrate_columns(int *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= width)
        return;
    int sum = 0;
    for (int y = 0; y < height; y++)
        image[y * width + x] = sum ^= image[y * width + x];
}

WORKLOAD(integrate_columns) {
    const int width = bench.size(7680), height = bench.size(4320);
    integrate_columns<<<cover(width, 128), 128>>>(bench.updated<int>(width * height), width, height);
}
