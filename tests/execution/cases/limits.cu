// Launches whose twin would need more than 65,535 blocks in y or z. Small blocks keep them affordable.
//
// RECIPE: --set coarsen.x=1 --set coarsen.y=1 --set coarsen.z=1 --set remap.x=8 --set remap.y=1 => remap
#include "scenario.h"

// The x axis runs down the rows, so the twin wants the rows in y.
__global__ void scale_rows(float *a, const float *scale, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns)
        a[row * columns + column] *= scale[row];
}

__global__ void number_slices(int *out, int width, int depth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < width && y < width && z < depth)
        out[(z * width + y) * width + x] = z;
}

static void launch_rows(int rows) {
    const float *scale = input<float>(rows);
    scale_rows<<<cover(rows, 64), dim3(64, 2)>>>(input<float>(2 * rows), scale, rows, 2);
}

SCENARIO(at_the_limit) {
    launch_rows(65535);
    EXPECT(TWIN);
}

SCENARIO(past_the_limit) {
    launch_rows(65537);
    EXPECT(EITHER);
    number_slices<<<dim3(1, 1, cover(65537, 64)), dim3(1, 1, 64)>>>(output<int>(65537), 1, 65537);
    EXPECT(EITHER);
}
