// The GPUs that jobs run on, or the slots that stand in for them, and who may use them together.
#pragma once
#include "cuhone/energy.h"
#include "tool/jobs/file.h"
#include "tool/jobs/lock.h"

enum { ANY_GPU = -1, MOST_SHARERS = 32 };

typedef struct {
    const char *name;         // the UUID, or "slot-N"
    const char *label;        // "GPU 0" or "slot 0"
    const CuhoneGpu *device;  // NULL for a slot
    CuhoneEnergyMeter *meter; // NULL without sensors
    int memory_mib;           // 0 if unknown
    GpuLock lock;
    int jobs;       // of ours, now
    bool is_shared; // by those
    bool is_queued; // we wait for other processes
} JobGpu;

typedef LIST(JobGpu) JobGpuList;

// Those that CUDA_VISIBLE_DEVICES leaves. Without any, or with `slots`, slots.
JobGpuList find_job_gpus(Arena *arena, int slots, int slot_memory_mib);

// Returns NULL, or why the job can use none of them.
const char *check_job_fits(Arena *arena, JobGpuList gpus, const Job *job);
// The index of the one that it asks for, or ANY_GPU.
int pinned_gpu(JobGpuList gpus, const Job *job);
bool gpu_has_memory_for(const JobGpu *gpu, const Job *job);

// As try_gpu_lock().
int claim_gpu(JobGpu *gpu, const Job *job);
void release_gpu(JobGpu *gpu, int held);
void stop_queueing(JobGpu *gpu);
