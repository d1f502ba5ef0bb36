// Matrix products, through register tiles and through shared memory.
//
// RECIPE:
// RECIPE: --set coarsen.x=4 --set coarsen.y=2 --set unroll.factor=4 --set stage.depth=0 => promote coarsen unroll vectorize
// RECIPE: --set coarsen.x=4 --set coarsen.y=4 --set remap.x=8 --set remap.y=8 --set stage.depth=2 => remap stage
// RECIPE: --set coarsen.x=2 --set coarsen.y=1 --set stage.depth=4 => stage
#include "scenario.h"

struct Shape {
    int rows, columns, depth;
};

static const Shape SHAPES[] = {{1, 1, 1},    {32, 32, 32},  {31, 33, 7},
                               {65, 63, 41}, {36, 132, 20}, {130, 5, 9}};
static const dim3 BLOCK(16, 8);

static dim3 grid_for(Shape shape) {
    return cover(dim3(shape.columns, shape.rows), BLOCK);
}

__global__ void in_memory(float *c, const float *a, const float *b, int rows, int columns, int depth) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
    if (i < rows && j < columns) {
        c[i * columns + j] *= 0.3f;
        for (int k = 0; k < depth; k++)
            c[i * columns + j] += a[i * depth + k] * b[k * columns + j];
    }
}

static void launch_in_memory(Shape shape, dim3 grid, int shift = 0) {
    const auto [rows, columns, depth] = shape;
    const float *a = input<float>(rows * depth + shift) + shift,
                *b = input<float>(depth * columns + shift) + shift;
    in_memory<<<grid, BLOCK>>>(input<float>(rows * columns), a, b, rows, columns, depth);
}

SCENARIO(accumulated_in_memory) {
    for (const Shape shape : SHAPES) {
        launch_in_memory(shape, grid_for(shape));
        EXPECT(TWIN);
    }
    launch_in_memory({132, 136, 72}, dim3(9, 17));
    EXPECT(TWIN);
}

SCENARIO(partial_misaligned_and_empty) {
    launch_in_memory({40, 40, 16}, dim3(2, 3));
    launch_in_memory({40, 40, 16}, dim3(5, 9), 1);
    EXPECT(TWIN);
    launch_in_memory({40, 40, 0}, dim3(3, 5));
    EXPECT(EITHER);
}

SCENARIO(result_among_the_operands) {
    float *a = input<float>(24 * 24);
    in_memory<<<dim3(2, 3), BLOCK>>>(output<float>(24 * 24), a, a, 24, 24, 24);
    EXPECT(TWIN);
    a = input<float>(24 * 24);
    in_memory<<<dim3(2, 3), BLOCK>>>(a, a, input<float>(24 * 24), 24, 24, 24);
    EXPECT_DESPITE_RACE("overlap");
}

__global__ void transposed_with_epilogue(double *c, const double *a, const double *b, const double *bias,
                                         int rows, int columns, int depth) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= rows || j >= columns)
        return;
    const double *left = a + i * depth, *right = b + j * depth;
    double sum = bias[j];
    for (int k = 0; k < depth; k++)
        sum += left[k] * right[k];
    if (sum > 0)
        c[i * columns + j] = 1.5 * sum + 0.25 * c[i * columns + j];
}

SCENARIO(transposed) {
    for (const Shape shape : SHAPES) {
        const auto [rows, columns, depth] = shape;
        const double *a = input<double>(rows * depth), *b = input<double>(columns * depth),
                     *bias = input<double>(columns);
        transposed_with_epilogue<<<grid_for(shape), BLOCK>>>(input<double>(rows * columns), a, b, bias, rows,
                                                             columns, depth);
        EXPECT(TWIN);
    }
}

// Padding a tile with zeros would change a minimum.
__global__ void batched_min_plus(int *c, const int *a, const int *b, int rows, int columns, int depth) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y,
        batch = blockIdx.z;
    if (i < rows && j < columns) {
        int least = 1 << 20;
        for (int k = 0; k < depth; k++)
            least = min(least, a[(batch * depth + k) * rows + i] + b[(batch * depth + k) * columns + j]);
        c[(batch * rows + i) * columns + j] = least;
    }
}

SCENARIO(batched) {
    for (const Shape shape : SHAPES) {
        const auto [rows, columns, depth] = shape;
        const int *a = input<int>(2 * rows * depth), *b = input<int>(2 * depth * columns);
        const dim3 grid(grid_for(shape).x, grid_for(shape).y, 2);
        batched_min_plus<<<grid, BLOCK>>>(output<int>(2 * rows * columns), a, b, rows, columns, depth);
        EXPECT(TWIN);
    }
}

__global__ void flat(float *c, const float *a, const float *b, int rows, int columns, int depth) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= rows * columns)
        return;
    float sum = -0.0f;
    for (int k = 0; k < depth; k++)
        sum = fmaf(a[index / columns * depth + k], b[k * columns + index % columns], sum);
    c[index] = sum;
}

SCENARIO(flat_index) {
    for (const auto [rows, columns, depth] : SHAPES) {
        const float *a = input<float>(rows * depth), *b = input<float>(depth * columns);
        flat<<<cover(rows * columns, 100), 100>>>(output<float>(rows * columns), a, b, rows, columns, depth);
        EXPECT(TWIN);
    }
}
