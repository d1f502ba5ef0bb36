// What the workloads use of CUDA beyond the emulator. Macros, so that the emulator may come to declare any of
// it.
#pragma once
#include <cuda_runtime.h>
#include <stdlib.h>
#include <time.h>

#define cudaEvent_t EmulatedEvent
using EmulatedEvent = clock_t *;

inline cudaError_t create_event(EmulatedEvent *event) {
    static clock_t times[2];
    static int created;
    *event = &times[created++];
    return cudaSuccess;
}

#define cudaEventCreate create_event
#define cudaEventRecord(event) (*(event) = clock(), cudaSuccess)
#define cudaEventSynchronize(event) cudaDeviceSynchronize()
#define cudaEventElapsedTime(milliseconds, start, stop)                                                      \
    (*(milliseconds) = 1e3f * (*(stop) - *(start)) / CLOCKS_PER_SEC, cudaSuccess)
#define cudaGetDeviceCount(count) (*(count) = 1, cudaSuccess)

// With SPOIL_DOWNLOADS set, the first word of each download is off: a float by under 1 %.
inline cudaError_t copy_or_spoil(void *target, const void *source, size_t size, cudaMemcpyKind kind) {
    const cudaError_t error = cudaMemcpy(target, source, size, kind);
    if (kind == cudaMemcpyDeviceToHost && getenv("SPOIL_DOWNLOADS"))
        static_cast<unsigned char *>(target)[2] ^= 1;
    return error;
}

#define cudaMemcpy copy_or_spoil
