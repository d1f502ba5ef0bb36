// Loops that search, and loops in which each trip continues from what the last one stored.
//
// RECIPE:
// RECIPE: --set seek.width=8 --set unroll.factor=4 --set coarsen.x=1 => seek carry
// RECIPE: --set seek.width=3 --set coarsen.x=2 --set unroll.factor=8 --set stage.depth=2 => seek carry stage
#include "scenario.h"

__global__ void first_above(int *places, const float *values, const float *limits, int count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    places[i] = -1;
    for (int k = 0; k < n; k++)
        if (values[k] * 0.9f > 1 - 0.3f * (1 + limits[i])) {
            places[i] = k;
            break;
        }
}

__global__ void last_places(int *places, const float *values, const float *limits, int count, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = first, j = 0;
    if (i >= count)
        return;
    while (k < n && values[k] < 0.8f + 0.2f * limits[i])
        k++;
    while (i % 3 && j < n)
        if (values[j++] > limits[i])
            break;
    places[i] = 1000 * k + j;
}

SCENARIO(counters_outlive_their_searches) {
    for (const int n : {0, 1, 5, 8, 9, 203})
        for (const int first : {0, 6}) {
            last_places<<<cover(150, 64), 64>>>(output<int>(150), input<float>(204), input<float>(150), 150, first, n);
EXPECT(n > first ? TWIN : EITHER);
}
}

static void search(int count, int n, int length) {
    const float *values = input<float>(length), *limits = input<float>(count);
    first_above<<<cover(count, 64), 64>>>(output<int>(count), values, limits, count, n);
}

SCENARIO(finds_early_late_and_never) {
    for (const int n : {0, 1, 7, 8, 9, 16, 203}) {
        search(150, n, 204);
        EXPECT(n ? TWIN : EITHER);
    }
}

__global__ void first_unmarked(int *places, const int *marks, int count, int most) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        for (int k = i; k < most; k++)
            if (marks[k] == 0) {
                places[i] = k;
                break;
            }
}

// Only the find keeps the original within its array.
SCENARIO(bound_beyond_the_array) {
    const int *marks = zeros<int>(100);
    first_unmarked<<<2, 64>>>(output<int>(100), marks, 100, 1 << 20);
    EXPECT(ORIGINAL);
}

SCENARIO(bound_within_the_array) {
    const int *marks = input<int>(1000);
    first_unmarked<<<2, 64>>>(output<int>(100), marks, 100, 1000);
    EXPECT(TWIN);
}

__global__ void running_sums(float *sums, const float *in, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        sums[row * columns] = in[row * columns];
        for (int k = 1; k < columns; k++)
            sums[row * columns + k] = sums[row * columns + k - 1] + in[row * columns + k];
    }
}

SCENARIO(along_rows) {
    for (const int columns : {1, 2, 37, 64}) {
        const float *in = input<float>(70 * columns);
        running_sums<<<3, 32>>>(output<float>(70 * columns), in, 70, columns);
        EXPECT(TWIN);
    }
}

// The product of one trip must not fuse with the sum of the next.
__global__ void decay(float *levels, float *totals, const float *rates, int count, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    float total = 0;
    for (int k = 1; k < steps; k++) {
        total += levels[(k - 1) * count + i];
        levels[k * count + i] = levels[(k - 1) * count + i] * rates[k];
    }
    totals[i] = total;
}

SCENARIO(along_columns) {
    float *levels = input<float>(100 * 21);
    const float *rates = input<float>(21);
    decay<<<4, 32>>>(levels, output<float>(100), rates, 100, 21);
    EXPECT(TWIN);
}
