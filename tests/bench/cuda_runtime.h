// Stands in for CUDA with two clocks, the host's and the GPU's. Kernels only take time, and compute nothing.
// It expects source that the emulator's translate.py has rewritten.
#pragma once
#include "../execution/emulator/device_functions.h"
#include <algorithm>
#include <cstdlib>

#define CUDART_VERSION 0 // for which there is no cuBLAS
#define __global__
#define __device__
#define __host__

namespace simulated {

struct __attribute__((visibility("default"))) Clocks {
    static inline double host_us = 0, gpu_us = 0;
    static inline long launches = 0;
};

// With UNSTEADY set, the host's speed swings by 30 % over some 30 ms, and now and then it stalls.
inline void launch(double host_us, double gpu_us) {
    if (getenv("UNSTEADY"))
        host_us = host_us * (1 + 0.3 * sin(Clocks::host_us / 5000)) + (++Clocks::launches % 5003 ? 0 : 2000);
    Clocks::host_us += host_us;
    Clocks::gpu_us = std::max(Clocks::gpu_us, Clocks::host_us) + gpu_us;
}

} // namespace simulated

// A kernel that is launched with chevrons costs the host 5 us, and the GPU 2 us.
namespace emulator {
inline void configure(dim3, dim3) {}
template <class Closure> void launch(const Closure &) {
    simulated::launch(5, 2);
}
} // namespace emulator

enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind { cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };
using cudaEvent_t = double *;

struct cudaUUID_t {
    char bytes[16];
};

struct cudaDeviceProp {
    const char *name;
    cudaUUID_t uuid;
    int multiProcessorCount;
};

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *card, int) {
    *card = {"Simulated", {}, 1};
    return cudaSuccess;
}

inline const char *cudaGetErrorName(cudaError_t) {
    return "cudaErrorSimulated";
}

inline cudaError_t cudaDeviceSynchronize() {
    using simulated::Clocks;
    Clocks::host_us = std::max(Clocks::host_us, Clocks::gpu_us);
    return cudaSuccess;
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event) {
    *event = new double;
    return cudaSuccess;
}

inline cudaError_t cudaEventRecord(cudaEvent_t event) {
    simulated::launch(1, 1);
    *event = simulated::Clocks::gpu_us;
    return cudaSuccess;
}

inline cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    *ms = float((*stop - *start) / 1000);
    return cudaSuccess;
}

inline cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}

#define SIMULATED_NO_OP(name)                                                                                \
    template <class... Arguments> cudaError_t name(Arguments...) {                                           \
        return cudaSuccess;                                                                                  \
    }

SIMULATED_NO_OP(cudaGetLastError)
SIMULATED_NO_OP(cudaMalloc)
SIMULATED_NO_OP(cudaMallocAsync)
SIMULATED_NO_OP(cudaFree)
SIMULATED_NO_OP(cudaMemset)
SIMULATED_NO_OP(cudaMemcpy)
SIMULATED_NO_OP(cudaMemcpyAsync)
#undef SIMULATED_NO_OP
