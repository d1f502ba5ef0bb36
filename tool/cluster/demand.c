#include "tool/cluster/demand.h"

#include "tool/cluster/evidence.h"

#include <string.h>

// A kernel that is bound by latency gains as little from a large GPU as a balanced one.
static Bound bound_of(CuhoneClass class) {
    switch (cuhone_strong_class(class)) {
    case CUHONE_CLASS_MEMORY: return BOUND_BY_MEMORY;
    case CUHONE_CLASS_COMPUTE: return BOUND_BY_COMPUTE;
    case CUHONE_CLASS_UNKNOWN: return BOUND_UNKNOWN;
    default: return BOUND_BY_NEITHER;
    }
}

static void take_class(JobNeeds *needs, CuhoneClass class, const char *source) {
    if (class != CUHONE_CLASS_UNKNOWN) {
        needs->class = class;
        needs->class_source = source;
    }
}

static void take_amount(int *amount, int declared) {
    if (declared)
        *amount = declared;
}

static const char *take_declared(Arena *arena, const Job *job, JobNeeds *needs) {
    if (job->class) {
        CuhoneClass class = cuhone_class_named(job->class);
        if (class == CUHONE_CLASS_UNKNOWN)
            class = cuhone_class_named(arena_format(arena, "%s-bound", job->class));
        if (class == CUHONE_CLASS_UNKNOWN && strcmp(job->class, "unknown") != 0)
            return arena_format(
                arena, "'%s' is no class; write memory-bound, compute-bound, balanced or latency-bound",
                job->class);
        take_class(needs, class, "the job file");
    }
    Demand *demand = &needs->demand;
    take_amount(&demand->architecture, job->architecture ? architecture_named(job->architecture) : 0);
    take_amount(&demand->thread_registers, job->registers);
    take_amount(&demand->shared_bytes, job->shared_memory_bytes);
    take_amount(&demand->constant_bytes, job->constant_memory_bytes);
    take_amount(&demand->memory_mib, job->gpu_memory_mib);
    if (job->seconds)
        demand->seconds = job->seconds;
    FOR_EACH (feature, job->features)
        demand_feature(arena, demand, *feature);
    if (job->gpu)
        demand_feature(arena, demand, job->gpu);
    return NULL;
}

static const char *find_job_needs(EvidenceReader *reader, const Job *job, JobNeeds *needs) {
    Evidence reported = {0};
    if (job->report && !evidence_of_report(reader, job->report, &reported))
        return "its report cannot be used";
    const Evidence metered = evidence_of_runs(reader, job->stages[STAGE_RUN]);
    needs->demand = reported.demand;
    needs->demand.seconds = metered.demand.seconds;
    take_class(needs, reported.class, "its report");
    take_class(needs, metered.class, "its metered history");
    const char *error = take_declared(reader->arena, job, needs);
    needs->demand.bound = bound_of(needs->class);
    return error;
}

const char *find_needs(Arena *arena, const char *path, JobList jobs, JobNeeds **needs) {
    *needs = NEW_ARRAY(arena, JobNeeds, jobs.count);
    EvidenceReader reader = open_evidence_reader(arena);
    const char *error = NULL;
    for (int i = 0; i < jobs.count && !error; i++) {
        const Job *job = &jobs.items[i];
        const char *cause = find_job_needs(&reader, job, &(*needs)[i]);
        if (cause)
            error = arena_format(arena, "%s:%d: job '%s': %s", path, job->line, job->name, cause);
    }
    close_evidence_reader(&reader);
    return error;
}
