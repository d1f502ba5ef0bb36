// Blocks that work in phases between barriers, and loops that mostly skip their work.
#include "workload.h"

#include <math.h>

constexpr int BLOCK = 256, SIDE = 32;

__global__ void fourier(float2 *out, const float2 *in, const float2 *roots, int length, int levels) {
    extern __shared__ float2 terms[];
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        terms[__brev(i) >> (32 - levels)] = in[blockIdx.x * length + i];
    __syncthreads();
    for (int level = 0; level < levels; level++) {
        int span = 1 << level;
        for (int pair = threadIdx.x; pair < length / 2; pair += blockDim.x) {
            int phase = pair & (span - 1), low = 2 * pair - phase;
            float2 a = terms[low], b = terms[low + span], root = roots[phase << (levels - 1 - level)];
            float x = b.x * root.x - b.y * root.y, y = b.x * root.y + b.y * root.x;
            terms[low] = make_float2(a.x + x, a.y + y);
            terms[low + span] = make_float2(a.x - x, a.y - y);
        }
        __syncthreads();
    }
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        out[blockIdx.x * length + i] = terms[i];
}

WORKLOAD(phase_fourier) {
    const int levels = bench.size(10), length = bench.size(1024), count = bench.size(1 << 15);
    float2 *out = bench.output<float2, float>(count * length);
    const float2 *in = bench.input<float2, float>(count * length);
    fourier<<<count, BLOCK, length * sizeof(float2)>>>(out, in, bench.input<float2, float>(length / 2), length,
                                                       levels);
}

__global__ void turn_unpadded(float *out, const float *in, int n) {
    __shared__ float tile[SIDE][SIDE];
    int tx = threadIdx.x, ty = threadIdx.y;
    tile[ty][tx] = in[(blockIdx.y * SIDE + ty) * n + blockIdx.x * SIDE + tx];
    __syncthreads();
    out[(blockIdx.x * SIDE + ty) * n + blockIdx.y * SIDE + tx] = tile[tx][ty];
}

WORKLOAD(phase_unpadded) {
    const int n = bench.size(8192);
    float *out = bench.output<float>(n * n);
    turn_unpadded<<<dim3(n / SIDE, n / SIDE), dim3(SIDE, SIDE)>>>(out, bench.input<float>(n * n), n);
}

__global__ void sum_strided(float *sums, const float *in, int n) {
    extern __shared__ float partial[];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int stride = 1; stride < blockDim.x; stride *= 2) {
        int left = 2 * stride * t;
        if (left < blockDim.x)
            partial[left] += partial[left + stride];
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}

WORKLOAD(phase_dynamic_tree) {
    const int n = bench.size(1 << 26);
    float *sums = bench.output<float>(cover(n, BLOCK));
    sum_strided<<<cover(n, BLOCK), BLOCK, BLOCK * sizeof(float)>>>(sums, bench.input<float>(n), n);
}

// The cheapest seam through several rows at once. Blocks overlap by as many columns as there are rows.
__global__ void extend_seams(int *out, const int *in, const int *costs, int width, int rows) {
    __shared__ int above[BLOCK], here[BLOCK];
    int t = threadIdx.x, x = blockIdx.x * (BLOCK - 2 * rows) + t;
    above[t] = x < width ? in[x] : 1 << 30;
    __syncthreads();
    for (int row = 1; row <= rows; row++) {
        bool is_known = t >= row && t < BLOCK - row && x < width;
        if (is_known)
            here[t] = min(above[t], min(above[t - 1], above[t + 1])) + costs[(row - 1) * width + x];
        __syncthreads();
        if (is_known)
            above[t] = here[t];
        __syncthreads();
    }
    if (t >= rows && t < BLOCK - rows && x < width)
        out[x] = here[t];
}

WORKLOAD(phase_seams) {
    const int width = bench.size(1 << 22), rows = bench.size(16);
    int *out = bench.updated<int>(width);
    const int *in = bench.input<int>(width), *costs = bench.input<int>(rows * width);
    extend_seams<<<cover(width, BLOCK - 2 * rows), BLOCK>>>(out, in, costs, width, rows);
}

// Farthest-point sampling: each block picks points from its own start, each far from all picked so far.
__global__ void pick_spread(int *picks, const float *distances, int n, int count) {
    extern __shared__ float gaps[];
    __shared__ float widest[BLOCK];
    __shared__ int where[BLOCK];
    int t = threadIdx.x, latest = blockIdx.x;
    for (int j = t; j < n; j += BLOCK)
        gaps[j] = INFINITY;
    for (int pick = 0; pick < count; pick++) {
        float own = -1;
        int place = 0;
        for (int j = t; j < n; j += BLOCK) {
            gaps[j] = j == latest ? 0 : fminf(gaps[j], distances[latest * n + j]);
            if (gaps[j] > own) {
                own = gaps[j];
                place = j;
            }
        }
        widest[t] = own;
        where[t] = place;
        __syncthreads();
        for (int half = BLOCK / 2; half > 0; half /= 2) {
            if (t < half && widest[t + half] > widest[t]) {
                widest[t] = widest[t + half];
                where[t] = where[t + half];
            }
            __syncthreads();
        }
        latest = where[0];
        if (t == 0)
            picks[blockIdx.x * count + pick] = latest;
        __syncthreads();
    }
}

WORKLOAD(phase_sampling) {
    const int n = bench.size(8192), starts = bench.size(4096), count = bench.size(24);
    int *picks = bench.output<int>(starts * count);
    bench.bytes = 4.0 * starts * count * n;
    pick_spread<<<starts, BLOCK, n * sizeof(float)>>>(picks, bench.input<float>(n * n), n, count);
}

__global__ void keep_largest(float *out, const float *scores, int rows, int columns, int count) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns)
        return;
    float kept[16], lowest = 0;
    for (int i = 0; i < count; i++)
        kept[i] = 0;
    for (int row = 0; row < rows; row++) {
        float score = scores[row * columns + column];
        if (score > lowest) {
            int i = count - 1;
            for (; i > 0 && kept[i - 1] < score; i--)
                kept[i] = kept[i - 1];
            kept[i] = score;
            lowest = kept[count - 1];
        }
    }
    for (int i = 0; i < count; i++)
        out[i * columns + column] = kept[i];
}

WORKLOAD(filter_largest) {
    const int rows = bench.size(2048), columns = bench.size(1 << 18), count = bench.size(8);
    float *out = bench.output<float>(count * columns);
    keep_largest<<<cover(columns, BLOCK), ANY_BLOCK(BLOCK)>>>(out, bench.input<float>(size_t(rows) * columns), rows,
                                                              columns, count);
}
