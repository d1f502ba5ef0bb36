// The host side of the emulator: errors, memory, streams, graphs and the validation of launches.
#include "grid.h"
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unwind.h>
#include <utility>
#include <vector>

using Work = std::function<void()>;

struct CUgraph_st {
    std::vector<Work> nodes;
};

struct CUstream_st {
    std::vector<Work> queue;
    cudaGraph_t capture = nullptr;
};

struct CUfunc_st {
    const void *kernel;
    unsigned long long context;
};

namespace {

struct Configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
};

cudaError_t last_error = cudaSuccess;
std::map<uintptr_t, size_t> allocations;
std::map<const void *, cudaFuncAttributes> kernels;
std::map<const void *, emulator::Caller *> callers;
std::deque<CUfunc_st> handles;
unsigned long long current_context = 1;
std::set<cudaStream_t> streams;
std::vector<Configuration> configurations; // a stack, since an argument of a launch may launch

cudaError_t fail_with(cudaError_t error) {
    return last_error = error;
}

cudaError_t enqueue(cudaStream_t stream, const Work &work) {
    if (stream)
        (stream->capture ? stream->capture->nodes : stream->queue).push_back(work);
    else
        work();
    return cudaSuccess;
}

bool within(dim3 shape, dim3 limit) {
    return shape.x - 1 < limit.x && shape.y - 1 < limit.y && shape.z - 1 < limit.z;
}

cudaError_t validate(const Configuration &launch, const cudaFuncAttributes &kernel) {
    if (!within(launch.grid, {0x7fffffff, 65535, 65535}) || !within(launch.block, {1024, 1024, 64}))
        return cudaErrorInvalidConfiguration;
    if (int(launch.block.x * launch.block.y * launch.block.z) > kernel.maxThreadsPerBlock)
        return cudaErrorInvalidConfiguration;
    return launch.shared_bytes > size_t(kernel.maxDynamicSharedSizeBytes) ? cudaErrorInvalidValue
                                                                          : cudaSuccess;
}

// The driver's cuPointerGetAttributes, which answers zeros for memory that it does not know.
int get_pointer_attributes(unsigned count, int *attributes, void **answers, unsigned long long pointer) {
    constexpr int range_start = 11, range_size = 12, mapping_size = 18, mapping_start = 19;
    std::pair<uintptr_t, size_t> range;
    if (auto found = allocations.upper_bound(pointer); found != allocations.begin()) {
        --found;
        if (pointer - found->first < found->second)
            range = *found;
    }
    for (unsigned i = 0; i < count; i++) {
        const bool is_start = attributes[i] == range_start || attributes[i] == mapping_start;
        if (!is_start && attributes[i] != range_size && attributes[i] != mapping_size)
            return cudaErrorInvalidValue;
        *static_cast<uintptr_t *>(answers[i]) = is_start ? range.first : range.second;
    }
    return cudaSuccess;
}

int get_context_id(void * /*context*/, unsigned long long *id) {
    *id = current_context;
    return cudaSuccess;
}

int is_capturing(cudaStream_t stream, int *status) {
    *status = stream && stream->capture;
    return cudaSuccess;
}

const void *kernel_of(void *handle) {
    const auto *const function = static_cast<cudaFunction_t>(handle);
    if (function->context != current_context) {
        fprintf(stderr, "emulator: a function's handle has outlived its context\n");
        abort();
    }
    return function->kernel;
}

// The driver leaves the runtime's last error alone.
int launch_kernel(void *function, unsigned x, unsigned y, unsigned z, unsigned block_x, unsigned block_y,
                  unsigned block_z, unsigned shared_bytes, cudaStream_t stream, void **arguments,
                  void ** /*extra*/) {
    const cudaError_t pending = last_error;
    const cudaError_t error = cudaLaunchKernel(kernel_of(function), {x, y, z}, {block_x, block_y, block_z},
                                               arguments, shared_bytes, stream);
    last_error = pending;
    return error;
}

int get_function_attribute(int *value, int attribute, void *function) {
    *value = kernels[kernel_of(function)].maxDynamicSharedSizeBytes;
    return attribute == cudaFuncAttributeMaxDynamicSharedMemorySize ? cudaSuccess : cudaErrorInvalidValue;
}

} // namespace

void emulator::configure(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    configurations.push_back({grid, block, shared_bytes, stream});
}

void emulator::submit(const Body *body, void *site) {
    const std::shared_ptr<const Body> owner(body);
    const Configuration launch = configurations.back();
    configurations.pop_back();
    if (const cudaError_t error = validate(launch, kernels[_Unwind_FindEnclosingFunction(site)]))
        fail_with(error);
    else
        enqueue(launch.stream,
                [owner, launch] { run_grid(*owner, launch.grid, launch.block, launch.shared_bytes); });
}

bool emulator::declare_kernel(const void *kernel, Caller *caller, int threads) {
    callers[kernel] = caller;
    kernels[kernel].maxThreadsPerBlock = threads;
    return true;
}

void emulator::declare_symbol(const void *address, size_t size) {
    allocations[uintptr_t(address)] = size;
}

cudaError_t cudaGetLastError() {
    return std::exchange(last_error, cudaSuccess);
}
cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int /*device*/) {
    const char *const card = getenv("EMULATOR_CARD"), *const number = getenv("EMULATOR_ARCHITECTURE");
    const int architecture = number ? int(strtol(number, nullptr, 10)) : 90;
    *properties = {"", architecture / 10, architecture % 10};
    snprintf(properties->name, sizeof properties->name, "%s", card ? card : "Emulator");
    return cudaSuccess;
}

cudaError_t cudaPeekAtLastError() {
    return last_error;
}

const char *cudaGetErrorName(cudaError_t error) {
    switch (error) {
    case cudaSuccess: return "cudaSuccess";
    case cudaErrorInvalidValue: return "cudaErrorInvalidValue";
    case cudaErrorInvalidConfiguration: return "cudaErrorInvalidConfiguration";
    }
    return "unrecognized error code";
}

cudaError_t cudaDeviceSynchronize() {
    for (CUstream_st *const stream : streams)
        cudaStreamSynchronize(stream);
    return cudaSuccess;
}

cudaError_t cudaDeviceReset() {
    cudaDeviceSynchronize();
    current_context++;
    return cudaSuccess;
}

// The size is not rounded up, so that AddressSanitizer sees an overrun of one byte.
cudaError_t cudaMalloc(void **pointer, size_t size) {
    *pointer = nullptr;
    if (size == 0)
        return cudaSuccess;
    if (posix_memalign(pointer, 256, size) != 0)
        return fail_with(cudaErrorInvalidValue);
    allocations[uintptr_t(*pointer)] = size;
    return cudaSuccess;
}

cudaError_t cudaFree(void *pointer) {
    cudaDeviceSynchronize();
    allocations.erase(uintptr_t(pointer));
    free(pointer);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *target, const void *source, size_t size, cudaMemcpyKind /*kind*/) {
    if (size > 0)
        memcpy(target, source, size);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *target, int byte, size_t size, cudaStream_t stream) {
    return enqueue(stream, [=] { memset(target, byte, size); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned /*flags*/) {
    streams.insert(*stream = new CUstream_st);
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    if (stream)
        for (const Work &work : std::exchange(stream->queue, {}))
            work();
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    cudaStreamSynchronize(stream);
    streams.erase(stream);
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
    *status = stream && stream->capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
    stream->capture = new CUgraph_st;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    *graph = std::exchange(stream->capture, nullptr);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
    *executable = new CUgraph_st(*graph);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    for (const Work &node : executable->nodes)
        enqueue(stream, node);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    return cudaGraphDestroy(executable);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    *attributes = kernels[kernel];
    attributes->binaryVersion = 10 * properties.major + properties.minor;
    return cudaSuccess;
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel) {
    *function = &handles.emplace_back(CUfunc_st{kernel, current_context});
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout && value >= -1 && value <= 100)
        kernels[kernel].preferredShmemCarveout = value;
    else if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize &&
             size_t(value) <= emulator::MOST_DYNAMIC_SHARED)
        kernels[kernel].maxDynamicSharedSizeBytes = value;
    else
        return fail_with(cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream) {
    const cudaError_t pending = cudaGetLastError();
    emulator::configure(grid, block, shared_bytes, stream);
    callers.at(kernel)(kernel, arguments);
    const cudaError_t error = last_error;
    last_error = error ? error : pending;
    return error;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned /*version*/,
                                             unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult *result) {
    static const std::map<std::string, void *> functions = {
        {"cuPointerGetAttributes", reinterpret_cast<void *>(get_pointer_attributes)},
        {"cuCtxGetId", reinterpret_cast<void *>(get_context_id)},
        {"cuStreamIsCapturing", reinterpret_cast<void *>(is_capturing)},
        {"cuFuncGetAttribute", reinterpret_cast<void *>(get_function_attribute)},
        {"cuLaunchKernel", reinterpret_cast<void *>(launch_kernel)},
    };
    const char *const lacking = getenv("EMULATOR_LACKS");
    const bool known = functions.count(name) && !(lacking && !strcmp(lacking, name));
    *function = known ? functions.at(name) : nullptr;
    if (result)
        *result = known ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
    return cudaSuccess;
}
