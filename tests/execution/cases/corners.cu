// Kernels that look like the common shapes, and differ where a rewrite of those would go wrong.
//
// RECIPE: --set coarsen.x=4 --set coarsen.run=4 --set remap.x=8 --set unroll.factor=2 --set unroll.jam=1 --set stage.depth=0 => vectorize divide
// RECIPE: --set coarsen.x=2 --set remap.x=32 --set unroll.factor=4 --set unroll.jam=2 --set stage.depth=2 => unroll
#include "scenario.h"
#include <limits.h>

#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void protected_limit(int *out, const int *lengths, int n) {
    int i = GLOBAL_X, sum = 0;
    for (int k = 0; i < n && k < lengths[i]; k++)
        sum += k;
    out[i] = sum;
}

__global__ void never_reaches(int *out, const int *in, int last) {
    int i = GLOBAL_X, sum = 0;
    for (int k = 0; k <= last; k++) {
        if (k > in[i])
            break;
        sum += k;
    }
    out[i] = sum;
}

__global__ void compares_unsigned(int *out, int first, unsigned low) {
    int trips = 0;
    for (int k = first; k > low; k--)
        if (trips++ > 5)
            break;
    out[GLOBAL_X] = trips;
}

// Every value of `at` is an int, but its distance from the first is not.
__global__ void long_strides(unsigned *out, int n) {
    unsigned hash = 4000000000u + GLOBAL_X, sum = 0;
    int at = -2000000000;
    for (int k = 0; k < n; k++) {
        sum ^= hash + at;
        hash += 300000000u;
        at += 1000000000;
    }
    out[GLOBAL_X] = sum;
}

__global__ void leaves_before_step(int *out, const int *steps, int points, int n) {
    int i = GLOBAL_X, at = 0;
    for (int k = 0; k < n; k++) {
        out[i] += at;
        if (i >= points)
            break;
        at += steps[i];
    }
}

SCENARIO(limits_of_loops) {
    const int *in = input<int>(100);
    protected_limit<<<1, 256>>>(output<int>(256), in, 100);
    leaves_before_step<<<1, 256>>>(zeros<int>(256), in, 100, 3);
    EXPECT(TWIN);
    in = input<int>(100);
    never_reaches<<<1, 100>>>(output<int>(100), in, INT_MAX);
    compares_unsigned<<<1, 100>>>(output<int>(100), -1, 3);
    long_strides<<<1, 100>>>(output<unsigned>(100), 4);
    EXPECT(EITHER);
}

__global__ void first_of_each_block(int *out) {
    if (threadIdx.x > 0)
        return;
    out[blockIdx.x] += 1;
}

__global__ void scaled_guard(float *out, int n, int low) {
    int i = GLOBAL_X;
    if (3 * i + 2 <= n && i - 2 > low)
        out[3 * i] = i;
}

__global__ void between(int *out, int first, int last) {
    int i = GLOBAL_X;
    if (i >= first && i <= last)
        out[i] = i;
}

SCENARIO(guards) {
    first_of_each_block<<<64, 32>>>(input<int>(64));
    EXPECT(TWIN);
    for (const int n : {0, 1, 2, 4, 5, 99})
        for (const int low : {-9, -2, 0, 7})
            scaled_guard<<<1, 128>>>(zeros<float>(100), n, low);
    between<<<2, 50>>>(zeros<int>(100), INT_MIN, INT_MAX);
    EXPECT(EITHER);
}

__global__ void chains(float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        for (int j = 0; j < 4; j++)
            a[(i * n + k) * 8 + j + 1] = a[(i * n + k) * 8 + j] + 1;
}

__global__ void overwrites_argument(float *x, float *y) {
    int i = GLOBAL_X;
    sincosf(x[i], &x[i], &y[i]);
}

__global__ void mixed_widths(int *a) {
    int i = GLOBAL_X;
    a[i] = 0x01020304;
    ((char *)a)[4 * i + 1] = i;
    a[i] += 1;
    ((short *)a)[2 * i + 1] += 2;
}

SCENARIO(accesses_that_must_keep_their_order) {
    chains<<<2, 50>>>(input<float>(100 * 3 * 8), 3);
    float *x = input<float>(100);
    overwrites_argument<<<2, 50>>>(x, output<float>(100));
    mixed_widths<<<2, 50>>>(output<int>(100));
    EXPECT(TWIN);
}

__global__ void widens_previous(double *out, const float *in, int n) {
    for (int k = GLOBAL_X + 1; k < n; k += gridDim.x * blockDim.x)
        out[k] = in[2 * k - 1];
}

SCENARIO(in_place_by_one_thread) {
    double *values = input<double>(100);
    widens_previous<<<1, 1>>>(values, (float *)values, 100);
    EXPECT("overlap");
}

__global__ void carries_past_inner_loop(float *out, const float *in, int m, int n) {
    int i = GLOBAL_X;
    float carry = 0;
    for (int j = 0; j < m; j++) {
        float sums[2] = {in[j], 1};
        for (int k = 0; k < n; k++)
            sums[k & 1] += in[k] + i;
        out[i * m + j] = carry += sums[0] - sums[1];
    }
}

__global__ void optional_weights(float *out, const float *weights, const float *in, int n) {
    int i = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += weights ? weights[k] * in[i * n + k] : in[i * n + k];
    out[i] = sum;
}

SCENARIO(inner_loops) {
    const float *in = input<float>(1200);
    carries_past_inner_loop<<<2, 50>>>(output<float>(500), in, 5, 9);
    optional_weights<<<2, 50>>>(output<float>(100), nullptr, in, 12);
    EXPECT(TWIN);
}

__global__ void divides(int *out, const int *in, int divisor) {
    int i = GLOBAL_X, value = i == 7 ? INT_MIN : i == 9 ? INT_MAX : (in[i] - 128) * 16000000;
    out[2 * i] = value / divisor;
    out[2 * i + 1] = value % divisor;
}

SCENARIO(divisors) {
    for (const int divisor : {1, 2, 3, 7, 1 << 30, (1 << 30) + 1, INT_MAX, -3}) {
        const int *in = input<int>(256);
        divides<<<2, 128>>>(output<int>(512), in, divisor);
        EXPECT(divisor > 0 ? TWIN : "range");
    }
}
