// Grids of two and three dimensions, swapped and ignored axes, split indices and transposes.
//
// RECIPE:
// RECIPE: --set coarsen.x=4 --set coarsen.y=2 --set coarsen.z=2 --set stage.depth=0 => coarsen vectorize
// RECIPE: --set coarsen.x=1 --set coarsen.y=3 --set remap.x=16 --set remap.y=4 => coarsen
// RECIPE: --set remap.x=8 --set remap.y=4 --set coarsen.x=2 --set coarsen.y=4 --set stage.depth=2 => stage
// RECIPE: --set coarsen.x=2 --skip remap => coarsen divide
#include "scenario.h"

static const dim3 EXTENTS[] = {{1, 1}, {1, 70}, {70, 1}, {31, 33}, {64, 32}, {65, 17}, {132, 37}};
static const dim3 BLOCKS[] = {{16, 16}, {5, 3}, {1, 64}};

__global__ void add_bias(float *out, const float *in, const float *bias, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = in[y * width + x] + bias[x] * y;
}

__global__ void eliminate(float *a, const float *multiplier, const float *pivot, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || column >= columns)
        return;
    a[row * columns + column] -= multiplier[row] * pivot[column];
}

__global__ void transpose(float *out, const float *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[x * height + y] = in[y * width + x];
}

__global__ void lower_triangle(double *out, const double *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height && x <= y)
        out[y * width + x] = in[x * height + y];
}

static void launch_planes(dim3 extent, dim3 grid, dim3 block) {
    const int width = extent.x, height = extent.y, count = width * height;
    const float *in = input<float>(count), *across = input<float>(width), *down = input<float>(height);
    const double *doubles = input<double>(count);
    add_bias<<<grid, block>>>(output<float>(count), in, across, width, height);
    eliminate<<<grid, block>>>(input<float>(count), across, down, width, height);
    transpose<<<grid, block>>>(output<float>(count), in, width, height);
    lower_triangle<<<grid, block>>>(output<double>(count), doubles, width, height);
}

SCENARIO(planes) {
    for (const dim3 extent : EXTENTS)
        for (const dim3 block : BLOCKS) {
            launch_planes(extent, cover(extent, block), block);
            EXPECT(TWIN);
        }
}

SCENARIO(partial_and_oversized_planes) {
    for (const dim3 grid : {dim3(1, 1), dim3(3, 20), dim3(20, 2), dim3(20, 20)}) {
        launch_planes(dim3(68, 44), grid, dim3(7, 5));
        EXPECT(TWIN);
    }
}

__global__ void volume(float *out, const float *in, size_t width, size_t height, size_t depth) {
    size_t x = blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = blockIdx.y * blockDim.y + threadIdx.y;
    size_t z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < width && y < height && z < depth)
        out[(z * height + y) * width + x] = in[z * width + x] + y;
}

SCENARIO(volumes) {
    for (const dim3 extent : {dim3(1, 1, 1), dim3(16, 8, 4), dim3(19, 5, 7), dim3(3, 2, 70)})
        for (const dim3 block : {dim3(8, 4, 2), dim3(3, 1, 5)}) {
            const float *in = input<float>(extent.x * extent.z);
            float *out = output<float>(extent.x * extent.y * extent.z);
            volume<<<cover(extent, block), block>>>(out, in, extent.x, extent.y, extent.z);
            EXPECT(TWIN);
        }
}

__global__ void row_a_block(float *out, const float *scale, int width) {
    if (threadIdx.x < width)
        out[blockIdx.x * width + threadIdx.x] *= scale[blockIdx.x];
}

__global__ void write_identity(unsigned *out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = threadIdx.x + 100 * blockIdx.x + 10000 * blockDim.x + 1000000 * gridDim.x;
}

// The stride is not the block's size, so the blocks leave gaps.
__global__ void fixed_stride(float *out, int n) {
    int i = blockIdx.x * 64 + threadIdx.x;
    if (i < n)
        out[i] += 1;
}

SCENARIO(thread_and_block_used_apart) {
    for (const int threads : {1, 20, 37, 64}) {
        const float *scale = input<float>(11);
        row_a_block<<<11, threads>>>(input<float>(11 * 37), scale, 37);
        write_identity<<<9, threads>>>(output<unsigned>(9 * threads));
        fixed_stride<<<5, threads>>>(input<float>(300), 300);
        EXPECT(EITHER);
    }
}

__global__ void split_in_two(float *out, const float *in, int rows, int columns) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < rows * columns)
        out[index % columns * rows + index / columns] = in[index];
}

__global__ void split_in_three(float *out, const float *gain, unsigned channels, unsigned pixels,
                               unsigned total) {
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= total)
        return;
    unsigned pixel = index % pixels, channel = index / pixels % channels, image = index / (pixels * channels);
    out[index] = out[index] * gain[channel] + pixel - image;
}

__global__ void split_negative(int *out, int shift, int divisor, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = (i - shift) / divisor * 1000 + (i - shift) % divisor;
}

SCENARIO(split_indices) {
    for (const dim3 extent : EXTENTS) {
        const int count = extent.x * extent.y;
        const float *in = input<float>(count);
        split_in_two<<<cover(count, 96), 96>>>(output<float>(count), in, extent.y, extent.x);
        const float *gain = input<float>(extent.y);
        split_in_three<<<cover(2 * count, 96), 96>>>(input<float>(2 * count), gain, extent.y, extent.x,
                                                     2 * count);
        EXPECT(TWIN);
    }
}

SCENARIO(split_indices_that_end_within_a_row) {
    const float *in = input<float>(36 * 20), *gain = input<float>(3);
    split_in_two<<<5, 50>>>(output<float>(36 * 20), in, 20, 36);
    split_in_three<<<8, 50>>>(input<float>(383), gain, 3, 28, 383);
    EXPECT(EITHER);
}

SCENARIO(split_negative_indices) {
    for (const int divisor : {1, 7, 16, -3, 0x7fffffff}) {
        split_negative<<<3, 100>>>(output<int>(299), 100, divisor, 299);
        EXPECT(EITHER);
    }
}

__global__ void increment(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] += 1;
}

__global__ void negate(float *out, const float *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = -in[i];
}

SCENARIO(ignored_axes) {
    increment<<<dim3(4, 3), 64>>>(input<float>(250), 250);
    increment<<<4, dim3(64, 1, 2)>>>(input<float>(250), 250);
    EXPECT_DESPITE_RACE(ORIGINAL);
    float *values = input<float>(250);
    negate<<<dim3(4, 2), 64>>>(values, values, 250);
    EXPECT_DESPITE_RACE(ORIGINAL);
    const float *in = input<float>(250);
    negate<<<dim3(4, 2), dim3(64, 2)>>>(output<float>(250), in, 250);
    EXPECT(EITHER);
}

__global__ void folded_block(float *out, const float *in, int width, int height) {
    unsigned y = blockIdx.x * 8 + threadIdx.x / 16, x = blockIdx.y * 16 + threadIdx.x % 16;
    if (x < width && y < height)
        out[y * width + x] = in[y * width + x] + x - 2 * y;
}

SCENARIO(flat_blocks_as_rows_of_threads) {
    for (const dim3 extent : EXTENTS)
        for (const int threads : {128, 64}) {
            const int width = extent.x, height = extent.y;
            folded_block<<<dim3(cover(height, 8), cover(width, 16)), threads>>>(output<float>(width * height), input<float>(width * height), width, height);
            EXPECT(threads == 128 ? TWIN : ORIGINAL);
        }
}
