// Kernels without loops, at every size and shape of launch, over every kind of element.
//
// RECIPE:
// RECIPE: --set vectorize.bytes=16 => vectorize
// RECIPE: --set coarsen.x=8 --set coarsen.run=4 --set remap.x=64 => coarsen vectorize
// RECIPE: --set coarsen.x=3 --set coarsen.run=1 --set remap.x=96 => coarsen remap
#include "scenario.h"
#include <cuda_fp16.h>

static const int SIZES[] = {1, 3, 4, 5, 255, 256, 257, 1023, 1024, 1025, 4099};

__global__ void triad(float *a, const float *b, const float *c, float s, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = b[i] + s * c[i];
}

static void launch_triad(int n, int blocks, int threads) {
    float *a = output<float>(n);
    const float *b = input<float>(n), *c = input<float>(n);
    triad<<<blocks, threads>>>(a, b, c, 3.0f, n);
}

SCENARIO(sizes) {
    for (const int n : SIZES) {
        launch_triad(n, cover(n, 256), 256);
        EXPECT(TWIN);
    }
}

SCENARIO(nothing_to_do) {
    launch_triad(0, 2, 64);
    EXPECT(EITHER);
    float *a = output<float>(8);
    const float *b = input<float>(8);
    triad<<<2, 64>>>(a, b, b, 3.0f, -5);
    EXPECT(EITHER);
}

SCENARIO(block_sizes) {
    for (const int threads : {1, 7, 32, 33, 100, 1024}) {
        launch_triad(1500, cover(1500, threads), threads);
        EXPECT(TWIN);
    }
}

SCENARIO(partial_and_oversized_grids) {
    for (const int blocks : {1, 3, 29, 31, 200}) {
        launch_triad(1000, blocks, 33);
        EXPECT(TWIN);
    }
}

__global__ void unguarded(double *out, const double *in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * in[i];
}

SCENARIO(grid_is_the_only_bound) {
    for (const int threads : {1, 5, 37, 256}) {
        double *out = output<double>(3 * threads);
        unguarded<<<3, threads>>>(out, input<double>(3 * threads));
        EXPECT(TWIN);
    }
}

__global__ void brighten(unsigned char *out, const unsigned char *in, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    out[i] = min(in[i] + 40, 255);
}

__global__ void to_grey(unsigned char *grey, const unsigned char *rgb, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        grey[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

__global__ void widen(double *out, const short *in, long n) {
    long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
    if (n > i)
        out[i] = in[i] / 32768.0;
}

__global__ void add_halves(__half *sum, const __half *a, const __half *b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] = __float2half(__half2float(a[i]) + __half2float(__hmul(a[i], b[i])));
}

SCENARIO(narrow_elements) {
    for (const int n : SIZES) {
        const unsigned blocks = cover(n, 128);
        const unsigned char *bytes = input<unsigned char>(n);
        brighten<<<blocks, 128>>>(output<unsigned char>(n), bytes, n);
        EXPECT(TWIN);
        const unsigned char *rgb = input<unsigned char>(3 * n);
        to_grey<<<blocks, 128>>>(output<unsigned char>(n), rgb, n);
        EXPECT(TWIN);
        const short *samples = input<short>(n);
        widen<<<blocks, 128>>>(output<double>(n), samples, n);
        EXPECT(TWIN);
        const __half *a = input<__half>(n), *b = input<__half>(n);
        add_halves<<<blocks, 128>>>(output<__half>(n), a, b, n);
        EXPECT(TWIN);
    }
}

struct Body {
    float position, velocity, mass;
};

// `mass` is never written, and must not be.
__global__ void drift(Body *bodies, float step, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        bodies[i].velocity -= step / (2 + bodies[i].mass);
        bodies[i].position += bodies[i].velocity * step;
    }
}

__global__ void project(float2 *out, const float4 *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float4 point = in[i];
        out[i] = make_float2(point.x * point.w, point.y - point.z);
    }
}

SCENARIO(structs_and_vectors) {
    for (const int n : SIZES) {
        drift<<<cover(n, 64), 64>>>(input<Body, float>(n), 0.125f, n);
        EXPECT(TWIN);
        const float4 *points = input<float4, float>(n);
        project<<<cover(n, 64), 64>>>(output<float2>(n), points, n);
        EXPECT(TWIN);
    }
}

__global__ void keep_positive(float *out, const float *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > 0)
        out[i] = in[i];
}

// `extra` is shorter than the rest, so its load may not be moved out of the condition.
__global__ void add_prefix(float *out, const float *in, const float *extra, int prefix, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = i < prefix ? in[i] + extra[i] : in[i];
}

__global__ void divide_where_possible(int *out, const int *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    if (in[i] % 4 == 0)
        return;
    out[i] = 1000 / (in[i] % 4);
}

SCENARIO(conditional_accesses) {
    for (const int n : SIZES) {
        const float *in = input<float>(n), *extra = input<float>(n / 3 + 1);
        keep_positive<<<cover(n, 128), 128>>>(output<float>(n), in, n);
        add_prefix<<<cover(n, 128), 128>>>(output<float>(n), in, extra, n / 3 + 1, n);
        const int *divisors = input<int>(n);
        divide_where_possible<<<cover(n, 128), 128>>>(output<int>(n), divisors, n);
        EXPECT(TWIN);
    }
}

__global__ void gather(float *out, const float *table, const int *index, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = table[index[i]];
}

__global__ void mark(int *seen, const int *index, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        seen[i * 256 + index[i]] = 1;
}

__global__ void reverse_evens(float *out, const float *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[n - 1 - i] = in[2 * i];
}

SCENARIO(irregular_addresses) {
    for (const int n : {1, 6, 257, 1030}) {
        const float *table = input<float>(256);
        const int *index = input<int>(n);
        gather<<<cover(n, 128), 128>>>(output<float>(n), table, index, n);
        EXPECT(TWIN);
        index = input<int>(n);
        mark<<<cover(n, 128), 128>>>(zeros<int>(256 * n), index, n);
        EXPECT(EITHER);
        const float *in = input<float>(2 * n - 1); // ends at the last even element
        reverse_evens<<<cover(n, 128), 128>>>(output<float>(n), in, n);
        EXPECT(TWIN);
    }
}

// Threads before `first` wrap around to a large index, and so do nothing.
__global__ void from_offset(float *out, const float *in, unsigned first, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x - first;
    if (i < n)
        out[i] = in[i] + 1;
}

__global__ void hash_indices(unsigned *out, unsigned seed, int n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = (i * 2654435761u + seed) / 7u + (i - 5u) % 3u + (i + seed < 40u);
}

SCENARIO(unsigned_wrap) {
    for (const unsigned first : {0u, 1u, 6u, 300u, 0xfffffffdu}) {
        const float *in = input<float>(500);
        from_offset<<<7, 128>>>(output<float>(500), in, first, 500);
        EXPECT(EITHER);
    }
    hash_indices<<<5, 128>>>(output<unsigned>(601), 7, 601);
    EXPECT(TWIN);
    hash_indices<<<5, 128>>>(output<unsigned>(601), 0xffffff00u, 601); // `i + seed` wraps in its comparison
    EXPECT("range");
}

__global__ void saxpy(float *y, const float *x, float a, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] += a * x[i];
}

// Not a grid-stride loop: it skips every other round.
__global__ void double_stride(float *y, const float *x, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += 2 * gridDim.x * blockDim.x)
        y[i] += x[i];
}

// Nor is this one an axis: what a thread writes depends on its earlier rounds.
__global__ void running_sum(float *y, const float *x, int n) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        sum += x[i];
        y[i] = sum;
    }
}

SCENARIO(grid_stride_loops) {
    for (const int n : {1, 95, 96, 97, 2051})
        for (const int blocks : {1, 2, 50}) {
            const float *x = input<float>(n);
            saxpy<<<blocks, 48>>>(input<float>(n), x, 0.3f, n);
            EXPECT(TWIN);
            x = input<float>(n);
            double_stride<<<blocks, 48>>>(input<float>(n), x, n);
            running_sum<<<blocks, 48>>>(output<float>(n), x, n);
            EXPECT(EITHER);
        }
}
