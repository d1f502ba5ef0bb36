// CUPTI's activity records, callbacks and range profiler. FAKE_COUNTERS_DENIED makes the profiler refuse.
#include "tests/meter/gpu/gpu.h"

#include <cupti.h>
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name,
// readability-non-const-parameter)

typedef CUpti_ActivityKernel9 Record;

static CUpti_TimestampCallbackFunc timestamp;
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc complete;
static CUpti_CallbackFunc callback;
static bool traces, profiles;
static const FakeKernel *profiled;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint8_t *buffer;
static size_t size, used;

static void hand_over(void) {
    if (buffer)
        complete(NULL, 0, buffer, size, used);
    buffer = NULL;
    used = 0;
}

static void add_record(const Record *record) {
    pthread_mutex_lock(&lock);
    if (used + sizeof *record > size)
        hand_over();
    if (!buffer)
        request(&buffer, &size, &(size_t){0});
    memcpy(buffer + used, record, sizeof *record);
    used += sizeof *record;
    pthread_mutex_unlock(&lock);
}

void run_traced(const FakeKernel *kernel, int ordinal, unsigned blocks) {
    static _Atomic uint32_t launches;
    const cuLaunchKernel_params shape = {.gridDimX = blocks, .gridDimY = 1, .gridDimZ = 1};
    CUpti_CallbackData call = {.callbackSite = CUPTI_API_ENTER,
                               .functionParams = &shape,
                               .symbolName = kernel->symbol,
                               .context = (CUcontext)&launches,
                               .correlationId = ++launches};
    if (callback)
        callback(NULL, CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &call);
    if (profiles)
        profiled = kernel;
    const uint64_t start = traces ? timestamp() : 0;
    usleep((unsigned)(kernel->seconds * 1e6));
    if (traces && !profiles) // as on an H200, a replayed launch leaves no record
        add_record(&(Record){.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                             .start = start,
                             .end = start + (uint64_t)(kernel->seconds * 1e9),
                             .deviceId = (uint32_t)ordinal,
                             .correlationId = call.correlationId,
                             .name = kernel->symbol});
    call.callbackSite = CUPTI_API_EXIT;
    if (callback)
        callback(NULL, CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &call);
}

// Defines a function that does `effect` and succeeds.
#define FAKE(function, parameters, effect)                                                                   \
    CUptiResult function parameters {                                                                        \
        effect;                                                                                              \
        return CUPTI_SUCCESS;                                                                                \
    }

// clang-format off
FAKE(cuptiGetResultString, (CUptiResult result, const char **text), *text = "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES")
FAKE(cuptiActivityRegisterTimestampCallback, (CUpti_TimestampCallbackFunc function), timestamp = function)
FAKE(cuptiActivityRegisterCallbacks, (CUpti_BuffersCallbackRequestFunc first, CUpti_BuffersCallbackCompleteFunc second),
     (request = first, complete = second))
FAKE(cuptiActivityEnable, (CUpti_ActivityKind kind), traces = kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
FAKE(cuptiActivityFlushAll, (uint32_t flags), (pthread_mutex_lock(&lock), hand_over(), pthread_mutex_unlock(&lock)))
FAKE(cuptiSubscribe, (CUpti_SubscriberHandle *handle, CUpti_CallbackFunc function, void *data), callback = function)
FAKE(cuptiEnableCallback, (uint32_t on, CUpti_SubscriberHandle handle, CUpti_CallbackDomain domain, CUpti_CallbackId id), )

FAKE(cuptiDeviceGetChipName, (CUpti_Device_GetChipName_Params *it), )
FAKE(cuptiProfilerGetCounterAvailability, (CUpti_Profiler_GetCounterAvailability_Params *it),
     it->counterAvailabilityImageSize = 8)
FAKE(cuptiProfilerHostInitialize, (CUpti_Profiler_Host_Initialize_Params *it), it->pHostObject = (void *)&profiles)
FAKE(cuptiProfilerHostConfigAddMetrics, (CUpti_Profiler_Host_ConfigAddMetrics_Params *it), )
FAKE(cuptiProfilerHostGetConfigImageSize, (CUpti_Profiler_Host_GetConfigImageSize_Params *it), it->configImageSize = 8)
FAKE(cuptiProfilerHostGetConfigImage, (CUpti_Profiler_Host_GetConfigImage_Params *it), )
FAKE(cuptiRangeProfilerEnable, (CUpti_RangeProfiler_Enable_Params *it), it->pRangeProfilerObject = (void *)&profiles)
FAKE(cuptiRangeProfilerGetCounterDataSize, (CUpti_RangeProfiler_GetCounterDataSize_Params *it), it->counterDataSize = 8)
FAKE(cuptiRangeProfilerCounterDataImageInitialize, (CUpti_RangeProfiler_CounterDataImage_Initialize_Params *it), )
FAKE(cuptiRangeProfilerSetConfig, (CUpti_RangeProfiler_SetConfig_Params *it), )
FAKE(cuptiRangeProfilerStart, (CUpti_RangeProfiler_Start_Params *it), profiles = true)
FAKE(cuptiRangeProfilerStop, (CUpti_RangeProfiler_Stop_Params *it), profiles = false)
FAKE(cuptiRangeProfilerDecodeData, (CUpti_RangeProfiler_DecodeData_Params *it), )
FAKE(cuptiRangeProfilerDisable, (CUpti_RangeProfiler_Disable_Params *it), profiled = NULL)

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params *it) {
    // clang-format on
    return getenv("FAKE_COUNTERS_DENIED") ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES : CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *records, size_t length, CUpti_Activity **record) {
    uint8_t *next = *record ? (uint8_t *)*record + sizeof(Record) : records;
    *record = (CUpti_Activity *)next;
    return next < records + length ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

// Every kind of instruction runs a million times.
CUptiResult cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params *it) {
    for (size_t i = 0; i < it->numMetrics; i++) {
        const char *name = it->ppMetricNames[i];
        it->pMetricValues[i] = strstr(name, "duration")            ? profiled->seconds * 1e9
                               : strstr(name, "sm__throughput")    ? profiled->compute_percent
                               : strstr(name, "memory_throughput") ? profiled->memory_percent
                                                                   : 1e6;
    }
    return CUPTI_SUCCESS;
}

// NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name,
// readability-non-const-parameter)
