// Changes of layout, in which either the loads or the stores are scattered.
#include "workload.h"

__global__ void transpose(float *out, const float *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n)
        out[x * n + y] = in[y * n + x];
}

WORKLOAD(transpose) {
    const int n = bench.size(8192);
    float *out = bench.output<float>(n * n);
    const float *in = bench.input<float>(n * n);
    const dim3 block = ANY_BLOCK(32, 8);
    transpose<<<dim3(cover(n, block.x), cover(n, block.y)), block>>>(out, in, n);
}

template <class T> __global__ void transpose_flat(const T *in, T *out, int rows, int columns) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= rows * columns)
        return;
    int row = index / columns, column = index % columns;
    out[column * rows + row] = in[index];
}

WORKLOAD(transpose_flat_odd) {
    const int rows = bench.size(5003), columns = bench.size(6007);
    const double *in = bench.input<double>(rows * columns);
    double *out = bench.output<double>(rows * columns);
    const dim3 block = ANY_BLOCK(256);
    transpose_flat<<<cover(rows * columns, block.x), block>>>(in, out, rows, columns);
}

__global__ void channels_last(float *out, const float *in, int channels, int pixels) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    int channel = blockIdx.y, image = blockIdx.z;
    if (pixel < pixels)
        out[(image * pixels + pixel) * channels + channel] =
            in[(image * channels + channel) * pixels + pixel];
}

WORKLOAD(transpose_batched) {
    const int images = bench.size(64), channels = bench.size(256), pixels = bench.size(64 * 64);
    float *out = bench.output<float>(images * channels * pixels);
    const float *in = bench.input<float>(images * channels * pixels);
    const dim3 block = ANY_BLOCK(256);
    channels_last<<<dim3(cover(pixels, block.x), channels, images), block>>>(out, in, channels, pixels);
}

__global__ void add_transposed(float *sum, const float *a, const float *b, float weight, int rows,
                               int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns)
        sum[row * columns + column] = a[row * columns + column] + weight * b[column * rows + row];
}

WORKLOAD(transpose_add_odd) {
    const int rows = bench.size(7001), columns = bench.size(6500);
    float *sum = bench.output<float>(rows * columns);
    const float *a = bench.input<float>(rows * columns), *b = bench.input<float>(rows * columns);
    const dim3 block = ANY_BLOCK(16, 16);
    add_transposed<<<dim3(cover(columns, block.x), cover(rows, block.y)), block>>>(sum, a, b, 0.5f, rows,
                                                                                   columns);
}
