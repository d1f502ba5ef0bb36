// NVML's functions, answered from a trace.
#include "tests/doubles/nvml/trace.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_GPUS = 64 };

struct NvmlDevice {
    int index;
};

struct NvmlEventSet {
    int delivered;
};

static NvmlDevice devices[MOST_GPUS];

#define ANSWER(device, field, scale, target)                                                                 \
    ({                                                                                                       \
        const Value value_ = trace_value((device)->index, field);                                            \
        *(target) = (__typeof__(*(target)))llround(strtod(value_.text, NULL) * (scale));                     \
        value_.result;                                                                                       \
    })

static NvmlResult unless_it_fails(int gpu, const char *field) {
    const NvmlResult result = trace_value(gpu, field).result;
    return result == NVML_NOT_SUPPORTED ? NVML_SUCCESS : result;
}

NvmlResult nvmlInit_v2(void) {
    return start_trace() ? unless_it_fails(0, "init") : NVML_DRIVER_NOT_LOADED;
}

const char *nvmlErrorString(NvmlResult result) {
    switch ((int)result) {
    case NVML_NOT_SUPPORTED: return "Not Supported";
    case 4: return "Insufficient Permissions";
    case NVML_DRIVER_NOT_LOADED: return "Driver Not Loaded";
    case 15: return "GPU is lost";
    default: return "Unknown Error";
    }
}

NvmlResult nvmlDeviceGetCount_v2(unsigned *count) {
    *count = (unsigned)trace_gpu_count();
    return NVML_SUCCESS;
}

NvmlResult nvmlDeviceGetHandleByIndex_v2(unsigned index, NvmlDevice **device) {
    if (index >= MOST_GPUS || (int)index >= trace_gpu_count())
        return NVML_INVALID_ARGUMENT;
    devices[index].index = (int)index;
    *device = &devices[index];
    return unless_it_fails((int)index, "handle");
}

NvmlResult nvmlDeviceGetUUID(NvmlDevice *device, char *text, unsigned size) {
    const Value value = trace_value(device->index, "uuid");
    if (value.result == NVML_SUCCESS)
        snprintf(text, size, "%s", value.text);
    else
        snprintf(text, size, "GPU-00000000-0000-0000-0000-%012x", (unsigned)device->index);
    return unless_it_fails(device->index, "uuid");
}

// The runtime has no use for this one, and so does not declare it.
NvmlResult nvmlDeviceGetHandleByUUID(const char *uuid, NvmlDevice **device);

NvmlResult nvmlDeviceGetHandleByUUID(const char *uuid, NvmlDevice **device) {
    for (unsigned index = 0; nvmlDeviceGetHandleByIndex_v2(index, device) == NVML_SUCCESS; index++) {
        char text[96];
        if (nvmlDeviceGetUUID(*device, text, sizeof text) == NVML_SUCCESS && strcmp(text, uuid) == 0)
            return NVML_SUCCESS;
    }
    return NVML_INVALID_ARGUMENT;
}

NvmlResult nvmlDeviceGetName(NvmlDevice *device, char *text, unsigned size) {
    const Value value = trace_value(device->index, "name");
    snprintf(text, size, "%s", value.text);
    return value.result;
}

NvmlResult nvmlDeviceGetCudaComputeCapability(NvmlDevice *device, int *major, int *minor) {
    int architecture = 0;
    const NvmlResult result = ANSWER(device, "architecture", 1, &architecture);
    *major = architecture / 10;
    *minor = architecture % 10;
    return result;
}

NvmlResult nvmlDeviceGetMemoryInfo(NvmlDevice *device, NvmlMemory *memory) {
    ANSWER(device, "used", 1, &memory->used);
    const NvmlResult result = ANSWER(device, "memory", 1, &memory->total);
    memory->free = memory->total - memory->used;
    return result == NVML_SUCCESS ? unless_it_fails(device->index, "used") : result;
}

NvmlResult nvmlDeviceGetFieldValues(NvmlDevice *device, int count, NvmlField *fields) {
    for (NvmlField *field = fields; field < fields + count; field++) {
        field->type = NVML_UNSIGNED_VALUE;
        field->result = field->field == NVML_INSTANT_POWER_FIELD
                            ? ANSWER(device, "power", 1e3, &field->value.narrow)
                            : NVML_NOT_SUPPORTED;
    }
    return NVML_SUCCESS;
}

NvmlResult nvmlDeviceGetPowerUsage(NvmlDevice *device, unsigned *milliwatts) {
    const NvmlResult result = ANSWER(device, "mean_power", 1e3, milliwatts);
    return result == NVML_NOT_SUPPORTED ? ANSWER(device, "power", 1e3, milliwatts) : result;
}

NvmlResult nvmlDeviceGetEnforcedPowerLimit(NvmlDevice *device, unsigned *milliwatts) {
    return ANSWER(device, "limit", 1e3, milliwatts);
}

NvmlResult nvmlDeviceGetTotalEnergyConsumption(NvmlDevice *device, unsigned long long *millijoules) {
    return ANSWER(device, "energy", 1e3, millijoules);
}

NvmlResult nvmlDeviceGetTemperature(NvmlDevice *device, int sensor, unsigned *celsius) {
    return sensor == NVML_DIE_TEMPERATURE ? ANSWER(device, "temperature", 1, celsius) : NVML_INVALID_ARGUMENT;
}

NvmlResult nvmlDeviceGetUtilizationRates(NvmlDevice *device, NvmlUtilization *utilization) {
    ANSWER(device, "memory_load", 1, &utilization->memory);
    return ANSWER(device, "load", 1, &utilization->gpu);
}

NvmlResult nvmlDeviceGetClockInfo(NvmlDevice *device, int clock, unsigned *megahertz) {
    return clock == NVML_SM_CLOCK ? ANSWER(device, "clock", 1, megahertz) : NVML_NOT_SUPPORTED;
}

NvmlResult nvmlDeviceGetTotalEccErrors(NvmlDevice *device, int kind, int period, unsigned long long *count) {
    if (period != NVML_SINCE_DRIVER_LOAD)
        return NVML_NOT_SUPPORTED;
    return ANSWER(device, kind == NVML_CORRECTED ? "corrected" : "uncorrected", 1, count);
}

NvmlResult nvmlDeviceGetComputeRunningProcesses_v3(NvmlDevice *device, unsigned *count,
                                                   NvmlProcess *processes) {
    Value value = trace_value(device->index, "processes");
    const unsigned capacity = *count;
    *count = 0;
    char *rest = value.text;
    for (unsigned long pid; (pid = strtoul(rest, &rest, 10)) != 0; ++*count) {
        if (*count == capacity)
            return NVML_INSUFFICIENT_SIZE;
        processes[*count] = (NvmlProcess){
            .pid = (unsigned)pid, .used_bytes = *rest == ':' ? strtoull(rest + 1, &rest, 10) : ULLONG_MAX};
    }
    return value.result;
}

NvmlResult nvmlEventSetCreate(NvmlEventSet **set) {
    *set = calloc(1, sizeof **set);
    return *set ? NVML_SUCCESS : NVML_INSUFFICIENT_SIZE;
}

NvmlResult nvmlDeviceRegisterEvents(NvmlDevice *device, unsigned long long types, NvmlEventSet *set) {
    if (!set || types != NVML_XID_EVENTS)
        return NVML_INVALID_ARGUMENT;
    return unless_it_fails(device->index, "events");
}

NvmlResult nvmlEventSetWait_v2(NvmlEventSet *set, NvmlEvent *event, unsigned milliseconds) {
    const double deadline = trace_time() + milliseconds * 1e-3;
    int gpu = 0, xid = 0;
    while (!trace_xid(set->delivered, &gpu, &xid)) {
        if (trace_time() >= deadline)
            return NVML_TIMEOUT;
        usleep(5000);
    }
    set->delivered++;
    *event = (NvmlEvent){.device = &devices[gpu], .type = NVML_XID_EVENTS, .data = (unsigned long long)xid};
    return NVML_SUCCESS;
}

NvmlResult nvmlEventSetFree(NvmlEventSet *set) {
    free(set);
    return NVML_SUCCESS;
}
