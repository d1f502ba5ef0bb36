// Tree reductions and scans within a block, which must keep the order of their operations.
//
// RECIPE:
// RECIPE: --set warp.blocks=1 => warp
// RECIPE: --set warp.blocks=4 => warp
// RECIPE: --set coarsen.x=2 --skip warp => coarsen
#include "scenario.h"

static const int SIZES[] = {1, 127, 128, 129, 1024, 1157};

__global__ void halving_sum(float *sums, const float *in, int n) {
    __shared__ float partial[128];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half >>= 1) {
        if (t < half)
            partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}

// Subtraction tells the order of the operands, too.
__global__ void interleaved_difference(double *out, const double *in, int n) {
    extern __shared__ double terms[];
    unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    terms[t] = i < n ? in[i] : 0;
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        __syncthreads();
        if (t % (2 * stride) == 0)
            terms[t] -= terms[t + stride];
    }
    if (t == 0)
        out[blockIdx.x] = terms[0];
}

SCENARIO(sums) {
    for (const int n : SIZES) {
        const float *in = input<float>(n);
        halving_sum<<<cover(n, 128), 128>>>(output<float>(cover(n, 128)), in, n);
        EXPECT(TWIN);
        const double *terms = input<double>(n);
        interleaved_difference<<<cover(n, 64), 64, 64 * sizeof(double)>>>(output<double>(cover(n, 64)), terms,
                                                                          n);
        EXPECT(TWIN);
    }
}

SCENARIO(other_block_sizes) {
    for (const int threads : {1, 16, 96, 100}) {
        const float *in = input<float>(500);
        halving_sum<<<cover(500, threads), threads>>>(output<float>(cover(500, threads)), in, 500);
        EXPECT(EITHER);
    }
}

template <int Threads> __global__ void normalise(float *out, const float *in, int width) {
    __shared__ float squares[Threads];
    const float *row = in + blockIdx.x * width;
    float own = 0;
    for (int i = threadIdx.x; i < width; i += Threads)
        own += row[i] * row[i];
    squares[threadIdx.x] = own;
    __syncthreads();
    for (int half = Threads / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            squares[threadIdx.x] += squares[threadIdx.x + half];
        __syncthreads();
    }
    for (int i = threadIdx.x; i < width; i += Threads)
        out[blockIdx.x * width + i] = row[i] * rsqrtf(squares[0]);
}

SCENARIO(result_read_by_all) {
    for (const int width : {1, 64, 203}) {
        const float *in = input<float>(7 * width);
        normalise<64><<<7, 64>>>(output<float>(7 * width), in, width);
        EXPECT(TWIN);
    }
}

__global__ void scan(float *values) {
    __shared__ float prefix[64];
    int t = threadIdx.x;
    prefix[t] = values[blockIdx.x * 64 + t];
    for (int distance = 1; distance < 64; distance *= 2) {
        __syncthreads();
        float earlier = t >= distance ? prefix[t - distance] : 0;
        __syncthreads();
        prefix[t] += earlier;
    }
    values[blockIdx.x * 64 + t] = prefix[t];
}

__global__ void shuffled_sum(float *sums, const float *in) {
    __shared__ float of_warps[4];
    float sum = in[blockIdx.x * 128 + threadIdx.x];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        of_warps[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0)
        sums[blockIdx.x] = of_warps[0] + of_warps[1] + of_warps[2] + of_warps[3];
}

SCENARIO(near_misses) {
    scan<<<5, 64>>>(input<float>(5 * 64));
    const float *in = input<float>(5 * 128);
    shuffled_sum<<<5, 128>>>(output<float>(5), in);
    EXPECT(EITHER);
}
