// The ways in which C++ spells a kernel, and the places where a thread's identity can hide.
//
// RECIPE:
// RECIPE: --set coarsen.x=4 --set remap.x=32 => coarsen vectorize
#include "language.cuh"
#include "scenario.h"

constexpr int N = 333, THREADS = 96, BLOCKS = cover(N, THREADS);

template <class T, int Power> __global__ void power_of(T *out, const T *in, int n) {
    const auto i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    T result = 1;
    for (int k = 0; k < Power; k++)
        result *= in[i];
    if constexpr (Power % 2 == 0)
        result += 1;
    out[i] = result;
}

template <class T, int Power> static void launch_power() {
    const T *in = input<T>(N);
    power_of<T, Power><<<BLOCKS, THREADS>>>(output<T>(N), in, N);
}

SCENARIO(templates) {
    launch_power<float, 2>();
    launch_power<float, 5>();
    launch_power<double, 2>();
    launch_power<unsigned, 3>();
    EXPECT(TWIN);
}

SCENARIO(headers) {
    library::square<float><<<BLOCKS, THREADS>>>(input<float>(N), N);
    library::square_all(input<double>(N), N);
    EXPECT(TWIN);
}

namespace outer {
namespace inner {

constexpr float OFFSET = 0.75f;

__global__ void offset(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] += OFFSET;
}

} // namespace inner

static __global__ void offset(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] -= inner::OFFSET / 3;
}

} // namespace outer

namespace {

__global__ void halve(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] /= 2;
}

} // namespace

SCENARIO(namespaces) {
    using outer::inner::offset;
    float *values = input<float>(N);
    offset<<<BLOCKS, THREADS>>>(values, N);
    ::outer::offset<<<BLOCKS, THREADS>>>(values, N);
    halve<<<BLOCKS, THREADS>>>(values, N);
    EXPECT(TWIN);
}

#define FOR_EACH_INDEX(i, n)                                                                                 \
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define LAUNCH(kernel, ...) kernel<<<BLOCKS, THREADS>>>(__VA_ARGS__)
#define FLOOR 0.25f

__global__ void raise_to_floor(float *values, int n) {
    FOR_EACH_INDEX(i, n) {
        values[i] = LARGER(values[i], FLOOR) + __LINE__;
    }
}

#undef FLOOR
#define FLOOR 100.0f

SCENARIO(macros) {
    raise_to_floor<<<2, THREADS>>>(input<float>(N), N);
    EXPECT(TWIN);
    LAUNCH(raise_to_floor, input<float>(N), N);
    EXPECT(EITHER);
}

__device__ int global_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ float clamp(float x, float limit = 0.5f) {
    if (x > limit)
        return limit;
    return x < -limit ? -limit : x;
}

__device__ void add_to(float &target, const float *source) {
    target += *source;
}

__global__ void through_callees(float *out, const float *in, int n) {
    int i = global_index();
    if (i >= n)
        return;
    float value = clamp(in[i]);
    add_to(value, in + i);
    add_to(out[i], &value);
}

struct Affine {
    float slope, intercept;
    __device__ float operator()(float x) const { return slope * x + intercept; }
};

template <class Function> __global__ void apply(float *values, Function function, int n) {
    int i = global_index();
    if (i < n)
        values[i] = function(values[i]);
}

__constant__ float coefficients[3];

__global__ void polynomial(float *values, int n) {
    int i = global_index();
    if (i < n)
        values[i] = (coefficients[2] * values[i] + coefficients[1]) * values[i] + coefficients[0];
}

SCENARIO(callees_functors_and_constants) {
    const float *in = input<float>(N);
    through_callees<<<BLOCKS, THREADS>>>(input<float>(N), in, N);
    EXPECT(TWIN);
    apply<<<BLOCKS, THREADS>>>(input<float>(N), Affine{1.5f, -0.25f}, N);
    EXPECT(TWIN);
    const float values[] = {0.5f, -2, 3};
    cudaMemcpyToSymbol(coefficients, values, sizeof values);
    polynomial<<<BLOCKS, THREADS>>>(input<float>(N), N);
    EXPECT(TWIN);
}

// Each thread changes its own copy of a parameter.
__global__ void walk_parameters(int *out, const int *in, int n) {
    int i = global_index();
    if (i >= n)
        return;
    out += i;
    in += i;
    n -= i;
    *out = *in + n;
}

__global__ void tangled_control(int *values, int n) {
    int i = global_index();
    if (i >= n)
        return;
    int digits[4] = {0, 0, 0, 0}, rest = values[i];
    do {
        digits[rest & 3]++;
        rest >>= 2;
    } while (rest);
    switch (i % 4) {
    case 0: rest += digits[0]; [[fallthrough]];
    case 1: rest += digits[1]; break;
    case 2: return;
    default: rest = -digits[3];
    }
    values[i] = rest;
}

SCENARIO(statements) {
    const int *in = input<int>(N);
    walk_parameters<<<BLOCKS, THREADS>>>(output<int>(N), in, N);
    EXPECT(TWIN);
    tangled_control<<<BLOCKS, THREADS>>>(input<int>(N), N);
    EXPECT(EITHER);
}

// A twin with its own copy of `visits` would lose count when the launches alternate with the original's.
__global__ void count_visits(int *out, int n) {
    static int visits[N];
    int i = global_index();
    if (i < n)
        out[i] = ++visits[i];
}

SCENARIO(static_locals) {
    void (*const original)(int *, int) = count_visits;
    count_visits<<<BLOCKS, THREADS>>>(output<int>(N), N);
    original<<<BLOCKS, THREADS>>>(output<int>(N), N);
    count_visits<<<BLOCKS, THREADS>>>(output<int>(N), N);
    EXPECT(EITHER);
}

__device__ __attribute__((noinline)) int recursive_identity(int depth) {
    return depth == 0 ? threadIdx.x : recursive_identity(depth - 1) + blockIdx.x;
}

__global__ void identity_in_a_callee(int *out, int n) {
    int i = global_index();
    if (i < n)
        out[i] = recursive_identity(i % 3);
}

__device__ float from_next_lane(float value) {
    return __shfl_down_sync(~0u, value, 1);
}

__global__ void identity_in_warp_operations(float *out, const float *in) {
    int i = global_index();
    float neighbour = from_next_lane(in[i]);
    out[i] = neighbour + __popc(__ballot_sync(~0u, in[i] > 0));
}

// The last block to finish sums what all have written.
__global__ void last_block_sums(volatile int *partials, unsigned *finished, int *total) {
    if (threadIdx.x != 0)
        return;
    partials[blockIdx.x] = blockIdx.x * blockIdx.x;
    __threadfence();
    if (atomicInc(finished, gridDim.x) == gridDim.x - 1)
        for (unsigned block = 0; block < gridDim.x; block++)
            *total += partials[block];
}

SCENARIO(hidden_thread_identity) {
    identity_in_a_callee<<<BLOCKS, THREADS>>>(output<int>(N), N);
    const float *in = input<float>(BLOCKS * THREADS);
    identity_in_warp_operations<<<BLOCKS, THREADS>>>(output<float>(BLOCKS * THREADS), in);
    int *partials = output<int>(7), *total = zeros<int>(1);
    last_block_sums<<<7, THREADS>>>(partials, zeros<unsigned>(1), total);
    EXPECT(EITHER);
}

// Names that generated code is likely to use, defined where it would see them.
#define grid 1
#define block 2
#define stream 3
#define values 4
#define i 5
