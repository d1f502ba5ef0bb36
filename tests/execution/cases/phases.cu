// Blocks that work in phases: shared arrays that become registers, grow gaps or are copied, barriers that go, and
// loads that leave their branches.
//
// RECIPE:
// RECIPE: --set pad.row=128 --set coarsen.blocks_x=3 --set coarsen.x=1 --skip warp => pad privatise prune gather
// RECIPE: --set pad.row=32 --set warp.blocks=2 --set unroll.factor=4 => pad warp gather
// RECIPE: --set coarsen.x=2 --set unroll.factor=3 --skip warp => coarsen gather
#include "scenario.h"

__global__ void butterflies(float2 *out, const float2 *in, const float *weights, int length, int levels) {
    extern __shared__ float2 terms[];
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        terms[__brev(i) >> (32 - levels)] = in[blockIdx.x * length + i];
    __syncthreads();
    for (int level = 0; level < levels; level++) {
        for (int pair = threadIdx.x; pair < length / 2; pair += blockDim.x) {
            int phase = pair & ((1 << level) - 1), low = 2 * pair - phase, high = low + (1 << level);
            float2 a = terms[low], b = terms[high];
            float x = b.x * weights[phase] - b.y, y = b.y * weights[phase] + b.x;
            terms[low] = make_float2(a.x + x, a.y + y);
            terms[high] = make_float2(a.x - x, a.y - y);
        }
        __syncthreads();
    }
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        out[blockIdx.x * length + i] = terms[i];
}

static void transform(int blocks, int levels) {
    const int length = 1 << levels;
    const float2 *in = input<float2, float>(blocks * length);
    const float *weights = input<float>(length);
    butterflies<<<blocks, 64, length * sizeof(float2)>>>(output<float2>(blocks * length), in, weights, length, levels);
}

SCENARIO(dynamic_shared_memory) {
    for (const int levels : {1, 5, 9}) {
        transform(7, levels);
        EXPECT(TWIN);
    }
}

// 32 KB leave no room for a copy.
SCENARIO(much_dynamic_shared_memory) {
    transform(4, 12);
    EXPECT(EITHER);
}

// The counts lie behind the sums, which need not fill 16 bytes.
__global__ void two_in_one(double *out, const double *in, int n) {
    extern __shared__ double sums[];
    unsigned char *counts = (unsigned char *)&sums[n];
    int t = threadIdx.x;
    if (t < n) {
        sums[t * 2 % n] = in[blockIdx.x * n + t];
        counts[t * 2 % n] = blockIdx.x + t;
    }
    __syncthreads();
    if (t < n)
        out[blockIdx.x * n + t] = sums[t] + counts[n - 1 - t];
}

SCENARIO(several_types) {
    for (const int n : {1, 37, 63}) {
        const double *in = input<double>(5 * n);
        two_in_one<<<5, 64, 9 * n>>>(output<double>(5 * n), in, n);
        EXPECT(TWIN);
    }
}

// Neither `key` nor `least` may be multiplied alone.
__global__ void look_up(float *out, const float2 *table, const int *keys, int least) {
    __shared__ float2 rows[256][4];
    int t = threadIdx.x, key = keys[blockIdx.x * 64 + t] + 2000000000;
    for (int i = t; i < 1024; i += 64)
        rows[i / 4][i % 4] = table[i];
    __syncthreads();
    out[blockIdx.x * 64 + t] = rows[key - least][t % 4].y + ((float *)rows)[(key - least) * 8 + 3];
}

SCENARIO(large_terms_that_cancel) {
    const float2 *table = input<float2, float>(1024);
    const int *keys = input<int>(5 * 64);
    look_up<<<5, 64>>>(output<float>(5 * 64), table, keys, 2000000000);
    EXPECT(TWIN);
}

// The product is rounded on its way through `product`, and must be so in a register.
__global__ void turn_and_scale(float *out, const float *a, const float *b) {
    __shared__ float tile[16][16], product[16][16];
    int x = threadIdx.x, y = threadIdx.y, i = blockIdx.x * 256 + y * 16 + x;
    tile[y][x] = a[i];
    __syncthreads();
    product[y][x] = a[i] * b[i];
    __syncthreads();
    out[i] = a[i] * 3;
    __syncthreads();
    out[i] += product[y][x];
    __syncthreads();
    out[i] += tile[x][y];
}

SCENARIO(own_elements) {
    const float *a = input<float>(5 * 256), *b = input<float>(5 * 256);
    turn_and_scale<<<5, dim3(16, 16)>>>(output<float>(5 * 256), a, b);
    EXPECT(TWIN);
}

// No load may pass its condition: the arrays end where the conditions do.
__global__ void seams(int *out, const int *in, const int *costs, int width, int rows) {
    __shared__ int above[64], here[64];
    int t = threadIdx.x, x = blockIdx.x * (64 - 2 * rows) + t;
    above[t] = x < width ? in[x] : 1 << 30;
    __syncthreads();
    for (int row = 1; row <= rows; row++) {
        bool is_known = t >= row && t < 64 - row && x < width;
        if (is_known) {
            int least = min(above[t], min(above[t - 1], above[t + 1]));
            here[t] = least + costs[(row - 1) * width + x];
        }
        __syncthreads();
        if (is_known)
            above[t] = here[t];
        __syncthreads();
    }
    if (t >= rows && t < 64 - rows && x < width)
        out[x] = here[t];
}

SCENARIO(overlapping_blocks) {
    for (const int rows : {1, 7}) {
        const int *in = input<int>(333), *costs = input<int>(rows * 333);
        seams<<<cover(333, 64 - 2 * rows), 64>>>(output<int>(333), in, costs, 333, rows);
        EXPECT(TWIN);
    }
}

__global__ void keep_largest(float *out, const float *scores, const int *links, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns)
        return;
    float kept[3] = {-1, -1, -1};
    for (int row = 0; row < rows; row++) {
        int link = links[row * columns + column];
        float score = link < 100 ? scores[link] : -1;
        if (score > kept[2]) {
            int i = 2;
            for (; i > 0 && kept[i - 1] < score; i--)
                kept[i] = kept[i - 1];
            kept[i] = score;
        }
    }
    out[column] = kept[0] + kept[1] - kept[2];
}

SCENARIO(rare_inner_loop) {
    for (const int rows : {0, 2, 41}) {
        const float *scores = input<float>(100);
        const int *links = input<int>(rows * 77 + 1);
        keep_largest<<<2, 64>>>(output<float>(77), scores, links, rows, 77);
        EXPECT(TWIN);
    }
}
