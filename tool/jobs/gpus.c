#include "tool/jobs/gpus.h"

#include "passes/support/text.h"
#include "tool/system/words.h"

#include <stdlib.h>
#include <string.h>

// What CUDA takes for each process, and the share of a GPU that the driver keeps.
enum { CONTEXT_MIB = 640, RESERVED_PERCENT = 2, MEGABYTE = 1 << 20 };

static void add_device(Arena *arena, JobGpuList *gpus, const CuhoneGpu *device) {
    APPEND(arena, *gpus,
           (JobGpu){.name = device->uuid,
                    .label = arena_format(arena, "GPU %d", device->index),
                    .device = device,
                    .memory_mib = device->memory_bytes > 0 ? (int)(device->memory_bytes / MEGABYTE) : 0});
}

// A number counts in CUDA's order, which only CUDA knows.
static const CuhoneGpu *find_visible(const char *entry, int position) {
    if (!after_prefix(entry, "GPU-"))
        return cuhone_gpu_by_ordinal(position, NULL);
    for (int i = 0; cuhone_gpu(i); i++)
        if (after_prefix(cuhone_gpu(i)->uuid, entry))
            return cuhone_gpu(i);
    return NULL;
}

static JobGpuList find_devices(Arena *arena) {
    JobGpuList gpus = {0};
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    const int count = cuhone_gpu_count(NULL);
    for (int i = 0; !visible && i < count; i++)
        add_device(arena, &gpus, cuhone_gpu(i));
    const StringList entries = split_at(arena, visible && count ? visible : "", ',');
    const CuhoneGpu *device = NULL;
    for (int i = 0; i < entries.count && (device = find_visible(entries.items[i], i)); i++)
        add_device(arena, &gpus, device);
    return gpus;
}

JobGpuList find_job_gpus(Arena *arena, int slots, int slot_memory_mib) {
    JobGpuList gpus = slots ? (JobGpuList){0} : find_devices(arena);
    while (!gpus.count || gpus.count < slots)
        APPEND(arena, gpus,
               (JobGpu){.name = arena_format(arena, "slot-%d", gpus.count),
                        .label = arena_format(arena, "slot %d", gpus.count),
                        .memory_mib = slot_memory_mib});
    return gpus;
}

int pinned_gpu(JobGpuList gpus, const Job *job) {
    for (int i = 0; job->gpu && i < gpus.count; i++)
        if (!strcasecmp(job->gpu, gpus.items[i].name))
            return i;
    return ANY_GPU;
}

bool gpu_has_memory_for(const JobGpu *gpu, const Job *job) {
    return !gpu->memory_mib || job->gpu_memory_mib <= gpu->memory_mib;
}

const char *check_job_fits(Arena *arena, JobGpuList gpus, const Job *job) {
    const int pinned = pinned_gpu(gpus, job);
    for (int i = 0; i < gpus.count; i++)
        if ((!job->gpu || i == pinned) && gpu_has_memory_for(&gpus.items[i], job))
            return NULL;
    Text cause = {.arena = arena};
    if (job->gpu && pinned == ANY_GPU)
        text_format(&cause, "asks for the GPU %s", job->gpu);
    else
        text_format(&cause, "needs %d MiB of %s", job->gpu_memory_mib, job->gpu ? job->gpu : "GPU memory");
    FOR_EACH (gpu, gpus) {
        text_format(&cause, "%s %s", gpu == gpus.items ? ", and this node has" : ",", gpu->name);
        if (gpu->memory_mib)
            text_format(&cause, " (%d MiB)", gpu->memory_mib);
    }
    return text_string(&cause);
}

static int shareable_megabytes(const JobGpu *gpu) {
    return gpu->memory_mib - (gpu->device ? gpu->memory_mib / 100 * RESERVED_PERCENT : 0);
}

// What the job takes of those, or 0 if it needs the whole GPU.
static int share_of(const JobGpu *gpu, const Job *job) {
    const int capacity = shareable_megabytes(gpu), context = gpu->device ? CONTEXT_MIB : 0;
    if (!job->gpu_memory_mib || job->gpu_memory_mib > capacity - context)
        return 0;
    const int least = (capacity - 1) / MOST_SHARERS + 1;
    return job->gpu_memory_mib + context > least ? job->gpu_memory_mib + context : least;
}

// Programs that know nothing of our locks use memory too, and so do jobs that declare too little.
static bool is_too_full(const JobGpu *gpu, int megabytes) {
    return cuhone_read_sensor(gpu->device, CUHONE_SENSOR_USED_BYTES) / MEGABYTE + megabytes > gpu->memory_mib;
}

int claim_gpu(JobGpu *gpu, const Job *job) {
    const int share = share_of(gpu, job);
    if (gpu->jobs && (!gpu->is_shared || !share || is_too_full(gpu, share)))
        return -1;
    const int held = try_gpu_lock(&gpu->lock, share, shareable_megabytes(gpu));
    gpu->is_queued = held < 0;
    if (gpu->jobs) // we are having our turn
        stop_queueing(gpu);
    if (held >= 0)
        gpu->jobs++, gpu->is_shared = share > 0;
    return held;
}

void release_gpu(JobGpu *gpu, int held) {
    release_gpu_lock(held);
    gpu->jobs--;
}

void stop_queueing(JobGpu *gpu) {
    if (gpu->is_queued)
        leave_gpu_queue(&gpu->lock);
    gpu->is_queued = false;
}
