// What --reorder-sums allows. These sums are of small whole numbers, so they are exact in any order.
//
// RECIPE: --reorder-sums --set split.points=2 --set coarsen.y=2 --set unroll.factor=2 => split combine
// RECIPE: --reorder-sums --set split.points=3 --set coarsen.y=1 --set unroll.factor=4 --set prefetch.distance=1 => split
#include "scenario.h"
#include <limits.h>

#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

static const int POINTS = 9, LENGTHS[] = {6, 32, 70, 300};

__global__ void tail_statistics(float *out, const int *values, int points, int n) {
    int i = GLOBAL_X;
    if (i >= points)
        return;
    float sum = 3, top = -1;
    for (int k = i; k < n; k++) {
        sum -= values[k];
        top = fmaxf(top, values[k]);
    }
    if (i > 0)
        out[i] = sum + top;
}

// The last point starts beyond every end.
__global__ void sums_from(double *out, const int *values, int n) {
    int i = GLOBAL_X;
    double sum = 0;
    for (int k = i == POINTS - 1 ? INT_MAX : values[i % n]; k < n; k++)
        sum += values[k];
    out[i] = sum;
}

SCENARIO(sums_and_maxima) {
    for (const int n : LENGTHS) {
        const int *values = input<int>(n);
        tail_statistics<<<1, 64>>>(zeros<float>(POINTS), values, POINTS, n);
        sums_from<<<1, POINTS>>>(output<double>(POINTS), values, n);
        EXPECT(TWIN);
    }
}

__global__ void fills_then_marks(float *rows, const int *values, int n) {
    int i = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += values[k];
    for (int k = 0; k < n; k++)
        rows[i * n + k] = sum;
    rows[i * n + 5] = 0;
}

__global__ void counts_then_sums(float *out, int *counts, const int *values, int n) {
    int i = GLOBAL_X, last = 0;
    for (int k = 0; k < 40; k++) {
        last = counts[i * 41 + k];
        counts[i * 41 + k] = last + 1;
    }
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += values[k] + last;
    out[i] = sum;
}

__global__ void takes_then_sums(float *out, int *counts, const int *values, int n) {
    int i = GLOBAL_X, taken = 0;
    if (n > 0) {
        taken = counts[i];
        counts[i] = 0;
    }
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += values[k] + taken;
    out[i] = sum;
}

SCENARIO(writes_around_a_sum) {
    for (const int n : LENGTHS) {
        const int *values = input<int>(n);
        int *counts = input<int>(POINTS * 41);
        fills_then_marks<<<1, POINTS>>>(output<float>(POINTS * n), values, n);
        counts_then_sums<<<1, POINTS>>>(output<float>(POINTS), counts, values, n);
        takes_then_sums<<<1, POINTS>>>(output<float>(POINTS), counts, values, n);
        EXPECT(TWIN);
    }
}

__global__ void totals(float *total, double *bins, const int *values, int n) {
    int i = GLOBAL_X;
    if (i < n) {
        atomicAdd(total, values[i]);
        atomicAdd(&bins[values[i]], 0.5);
    }
}

SCENARIO(real_atomics) {
    for (const int n : LENGTHS) {
        const int *values = input<int>(n);
        float *total = zeros<float>(1);
        totals<<<cover(n, 64), 64>>>(total, zeros<double>(256), values, n);
        EXPECT(TWIN);
    }
}
