#include "runtime/meter/agent/counters.h"

#include "runtime/clock.h"
#include "runtime/driver.h"
#include "runtime/meter/agent/devices.h"
#include "runtime/meter/agent/profiler.h"
#include "runtime/meter/channel.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    CUcontext context;
    const char *symbol;
    double profiled_blocks;
} Kernel;

// Held through every launch, so that no other thread's kernel slips into a profile. It guards the rest.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *kernels;
static const Kernel *profiled;
static CuhoneProfile *profile;
static CUdevice profiled_device;
static bool given_up;

// The profiler may launch kernels of its own.
static _Thread_local int depth;

static int compare_kernels(const void *left_pointer, const void *right_pointer) {
    const Kernel *left = left_pointer, *right = right_pointer;
    if (left->context != right->context)
        return (uintptr_t)left->context < (uintptr_t)right->context ? -1 : 1;
    return strcmp(left->symbol, right->symbol);
}

static Kernel *find_kernel(CuhoneObservedLaunch launch) {
    Kernel *const *found = tfind(&(Kernel){launch.context, launch.symbol, 0}, &kernels, compare_kernels);
    if (found)
        return *found;
    Kernel *kernel = malloc(sizeof *kernel + strlen(launch.symbol) + 1);
    if (!kernel)
        return NULL;
    *kernel = (Kernel){launch.context, strcpy((char *)(kernel + 1), launch.symbol), 0};
    if (tsearch(kernel, &kernels, compare_kernels))
        return kernel;
    free(kernel);
    return NULL;
}

static bool runs_now(CUstream stream) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    return CALL_DRIVER(cuStreamIsCapturing, stream, &status) == CUDA_SUCCESS &&
           status == CU_STREAM_CAPTURE_STATUS_NONE;
}

void cuhone_count_before(CuhoneObservedLaunch launch) {
    if (depth++)
        return;
    pthread_mutex_lock(&lock);
    Kernel *kernel = !given_up && launch.symbol && launch.context ? find_kernel(launch) : NULL;
    if (!kernel || launch.blocks < 2 * kernel->profiled_blocks || !launch.blocks ||
        !runs_now(launch.stream) || CALL_DRIVER(cuCtxGetDevice, &profiled_device) != CUDA_SUCCESS)
        return;
    kernel->profiled_blocks = launch.blocks;
    profiled = kernel;
    profile = cuhone_start_profile(launch.context, profiled_device);
    given_up = !profile;
}

// CUPTI keeps no record of a launch that it replays, so this tells of the launch too.
static void report(const CuhoneCounters *counters) {
    const char *uuid = cuhone_device_uuid((unsigned)profiled_device);
    const double end = cuhone_now();
    cuhone_tell("counters\t%s\t%g\t%g\t%g\t%g\t%s", uuid, counters->seconds, counters->compute_share,
                counters->memory_share, counters->operations, profiled->symbol);
    cuhone_tell("kernel\t%s\t%.9f\t%.9f\tnan\tnan\t%s", uuid, end - counters->seconds, end, profiled->symbol);
}

void cuhone_count_after(void) {
    if (depth != 1) {
        depth -= depth > 0;
        return;
    }
    CuhoneCounters counters;
    if (profile && cuhone_finish_profile(profile, &counters))
        report(&counters);
    profile = NULL;
    depth = 0;
    pthread_mutex_unlock(&lock);
}
