// Stencils and filters, whose neighbouring points share loads and whose edges must not be overrun.
//
// RECIPE:
// RECIPE: --set coarsen.x=4 --set coarsen.run=4 --set coarsen.y=2 --set coarsen.z=2 --set stage.depth=0 => coarsen vectorize
// RECIPE: --set coarsen.x=1 --set coarsen.y=5 --set unroll.factor=2 --set promote.limit=4 => coarsen
// RECIPE: --set stage.depth=2 => stage
#include "scenario.h"

__global__ void diffuse(float *next, const float *now, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    if (i < n - 1)
        next[i] = now[i] + 0.2f * (now[i - 1] - 2 * now[i] + now[i + 1]);
}

__global__ void fir(float *out, const float *signal, const float *taps, int tap_count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    out[i] = 0;
    for (int tap = 0; tap < tap_count; tap++)
        out[i] += taps[tap] * signal[i + tap];
}

SCENARIO(lines) {
    for (const int n : {3, 6, 128, 130, 1027}) {
        const float *now = input<float>(n);
        diffuse<<<cover(n, 64), 64>>>(output<float>(n), now, n);
        for (const int tap_count : {1, 8, 19}) {
            const float *signal = input<float>(n + tap_count - 1), *taps = input<float>(tap_count);
            fir<<<cover(n, 64), 64>>>(output<float>(n), signal, taps, tap_count, n);
        }
        EXPECT(TWIN);
    }
}

// Equal pointers are harmless for an element-wise kernel, but not here.
SCENARIO(in_place) {
    float *values = input<float>(200);
    diffuse<<<4, 64>>>(values, values, 200);
    EXPECT_DESPITE_RACE("overlap");
}

__global__ void convolve(float *out, const float *in, const float *mask, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    float sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += mask[3 * dy + dx + 4] * in[(y + dy) * width + x + dx];
    out[y * width + x] = sum;
}

__global__ void clamped(unsigned char *out, const unsigned char *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = (in[y * width + max(x - 1, 0)] + in[y * width + min(x + 1, width - 1)] +
                              in[max(y - 1, 0) * width + x]) /
                             3;
}

__global__ void tested_edges(double *out, const double *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int centre = y * width + x;
    double sum = in[centre];
    if (x > 0)
        sum += in[centre - 1];
    if (y + 1 < height)
        sum += in[centre + width];
    out[centre] = sum + (y > 0 ? in[centre - width] : 0.0);
}

static const dim3 BLOCK(16, 4);

SCENARIO(planes) {
    for (const dim3 extent : {dim3(3, 3), dim3(4, 40), dim3(64, 16), dim3(67, 19), dim3(132, 23)}) {
        const int width = extent.x, height = extent.y, count = width * height;
        const float *in = input<float>(count), *mask = input<float>(9);
        convolve<<<cover(extent, BLOCK), BLOCK>>>(output<float>(count), in, mask, width, height);
        EXPECT(TWIN);
        const unsigned char *image = input<unsigned char>(count);
        clamped<<<cover(extent, BLOCK), BLOCK>>>(output<unsigned char>(count), image, width, height);
        EXPECT(TWIN);
        const double *field = input<double>(count);
        tested_edges<<<cover(extent, BLOCK), BLOCK>>>(output<double>(count), field, width, height);
        EXPECT(TWIN);
    }
}

SCENARIO(planes_with_no_interior) {
    for (const dim3 extent : {dim3(1, 1), dim3(2, 9), dim3(40, 2)}) {
        const float *in = input<float>(extent.x * extent.y), *mask = input<float>(9);
        convolve<<<cover(extent, BLOCK), BLOCK>>>(output<float>(extent.x * extent.y), in, mask, extent.x,
                                                  extent.y);
        EXPECT(EITHER);
    }
}

__global__ void laplacian(float *out, const float *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    int i = (z * n + y) * n + x;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1)
        out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
}

SCENARIO(volumes) {
    for (const int n : {3, 16, 19}) {
        const float *in = input<float>(n * n * n);
        laplacian<<<cover(dim3(n, n, n), dim3(8, 4, 4)), dim3(8, 4, 4)>>>(output<float>(n * n * n), in, n);
        EXPECT(TWIN);
    }
}
