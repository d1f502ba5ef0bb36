// A redirected launch must behave as the launch did: arguments, streams, graphs, errors and attributes.
//
// RECIPE:
// RECIPE: --set coarsen.x=4 => coarsen
#include "scenario.h"

constexpr int N = 300;

__global__ void declared_first(float *values, int n);

static void launch_before_the_definition(float *values) {
    declared_first<<<3, 128>>>(values, N);
}

__global__ void declared_first(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] *= 3;
}

__global__ void shift(float *values, int n, const float *offsets = NULL, float amount = 2.5f) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] += offsets ? offsets[i] : amount;
}

__global__ void twice(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] *= 2;
}

__global__ void twice(int *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] += values[i] + 1;
}

SCENARIO(declarations) {
    launch_before_the_definition(input<float>(N));
    twice<<<3, 128>>>(input<float>(N), N);
    twice<<<3, 128>>>(input<int>(N), N);
    EXPECT(TWIN);
}

SCENARIO(default_and_converted_arguments) {
    float *values = input<float>(N);
    shift<<<3, 128>>>(values, N);
    shift<<<3, 128>>>(values, size_t(N), NULL, 7);
    shift<<<3, 128, 0, 0>>>(values, N, 0);
    shift<<<3, 128>>>(values, N, input<float>(N));
    EXPECT(TWIN);
}

SCENARIO(side_effects_happen_once) {
    int blocks = 3, threads = 128, n = N;
    float *values = input<float>(N);
    twice<<<blocks++, threads++>>>(values++, n--);
    note(blocks), note(threads), note(n);
    twice<<<blocks, threads>>>(values, n);
    EXPECT(TWIN);
}

SCENARIO(launches_as_statements) {
    float *values = input<float>(N);
    for (int round = 0; round < 3; round++)
        if (round == 1)
            twice<<<3, 128>>>(values, N);
        else
            shift<<<3, 128>>>(values, N);
    const auto in_a_lambda = [=] { twice<<<3, 128>>>(values, N); };
    in_a_lambda();
    EXPECT(TWIN);
}

SCENARIO(through_a_pointer) {
    void (*const kernel)(float *, int) = declared_first;
    kernel<<<3, 128>>>(input<float>(N), N);
    EXPECT(ORIGINAL);
}

static cudaStream_t new_stream() {
    cudaStream_t stream;
    cudaDeviceSynchronize(); // the stream does not wait for the buffers to be filled
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

SCENARIO(streams) {
    float *values = input<float>(N);
    const cudaStream_t stream = new_stream();
    cudaMemsetAsync(values, 0x3f, N * sizeof(float), stream);
    twice<<<3, 128, 0, stream>>>(values, N);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    EXPECT(TWIN);
}

SCENARIO(capture) {
    float *values = input<float>(N);
    const cudaStream_t stream = new_stream();
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    twice<<<3, 128, 0, stream>>>(values, N);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiateWithFlags(&executable, graph, 0);
    cudaGraphLaunch(executable, stream);
    cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    EXPECT("capture");
}

SCENARIO(invalid_shapes_still_fail) {
    const dim3 shapes[][2] = {{0, 128},        {3, 0},        {1, 1025},      {{1, 65536}, 32},
                              {1, {1, 1, 65}}, {1, {64, 32}}, {0x80000000, 1}};
    for (const auto &shape : shapes) {
        twice<<<shape[0], shape[1]>>>(input<float>(N), N);
        note(cudaGetLastError());
        EXPECT(ORIGINAL);
    }
    twice<<<3, 128, 1 << 20>>>(input<float>(N), N);
    note(cudaGetLastError());
    EXPECT(ORIGINAL);
}

__global__ void __launch_bounds__(128) bounded(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] -= 1;
}

SCENARIO(launch_bounds_still_hold) {
    bounded<<<3, 128>>>(input<float>(N), N);
    EXPECT(TWIN);
    bounded<<<2, 256>>>(input<float>(N), N);
    note(cudaGetLastError());
    EXPECT(ORIGINAL);
}

SCENARIO(a_pending_error_stays) {
    float *values = input<float>(N);
    twice<<<0, 128>>>(values, N);
    twice<<<3, 128>>>(values, N);
    note(cudaGetLastError());
    EXPECT(EITHER);
}

__global__ void reverse_through_shared(float *values, int last) {
    extern __shared__ float staged[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    staged[last - threadIdx.x] = values[i];
    __syncthreads();
    values[i] = staged[last - (blockDim.x - 1) + threadIdx.x];
}

// The launch is valid only because of the attribute, which a twin needs too.
SCENARIO(attributes_reach_the_twin) {
    constexpr int bytes = 60 * 1024;
    cudaFuncSetAttribute((const void *)reverse_through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         bytes);
    cudaFuncSetAttribute((const void *)reverse_through_shared, cudaFuncAttributePreferredSharedMemoryCarveout,
                         100);
    reverse_through_shared<<<3, 128, bytes>>>(input<float>(3 * 128), bytes / sizeof(float) - 1);
    EXPECT(EITHER);
}

__global__ void sum_groups(float *sums, const float *values, int group, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        for (int k = 0; k < group; k++)
            sums[i] += values[i * group + k];
}

static void grow(int *value) {
    *value += 3;
}

SCENARIO(arguments_that_only_look_constant) {
    int group = 4, threads = 64;
    for (int round = 0; round < 2; round++) {
        const float *values = input<float>(N * group);
        sum_groups<<<cover(N, threads), threads>>>(input<float>(N), values, group, N);
        EXPECT(EITHER);
        grow(&group);
        grow(&threads);
    }
}
