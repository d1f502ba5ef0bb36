#include "tool/jobs/summary.h"
#include "tool/report/phrases.h"
#include "tool/system/json_text.h"

#include <math.h>

static void put(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value ?: json_null());
}

// To a millionth. jansson makes no value of NAN.
static void put_number(json_t *object, const char *key, double value) {
    put(object, key, json_real(round(value * 1e6) / 1e6));
}

static void put_text(Arena *arena, json_t *object, const char *key, const char *text) {
    put(object, key, text ? json_string(as_utf8(arena, text)) : NULL);
}

static json_t *attempt_to_json(const Batch *batch, const Attempt *attempt) {
    const char *gpu = attempt->stage == STAGE_RUN ? batch->schedule.gpus.items[attempt->gpu].name : NULL;
    json_t *object = json_object();
    put_text(batch->arena, object, "stage", stage_name(attempt->stage));
    put_number(object, "start", attempt->start - batch->start);
    put_number(object, "end", attempt->end - batch->start);
    put_text(batch->arena, object, "gpu", gpu);
    put(object, "exit_status", json_integer(attempt->status));
    put_text(batch->arena, object, "problem", attempt->problem);
    return object;
}

static json_t *outcome_to_json(const Batch *batch, const JobOutcome *job) {
    const Task *task = job->task;
    json_t *object = json_object(), *attempts = json_array();
    FOR_EACH (attempt, task->attempts)
        json_array_append_new(attempts, attempt_to_json(batch, attempt));
    put_text(batch->arena, object, "name", task->job.name);
    put_text(batch->arena, object, "status", task_state_name(task->state));
    put_text(batch->arena, object, "problem", task->problem);
    put(object, "exit_status", task->attempts.count ? json_integer(last_attempt(task)->status) : NULL);
    put_text(batch->arena, object, "gpu", job->gpu ? job->gpu->name : NULL);
    put_number(object, "arrival", task->arrived - batch->start);
    put_number(object, "wait_seconds", job->wait);
    put_number(object, "run_seconds", job->stages[STAGE_RUN]);
    put_number(object, "response_seconds", job->response);
    put_number(object, "joules", job->joules);
    put(object, "attempts", attempts);
    return object;
}

const char *summary_json(Arena *arena, const Outcome *outcome) {
    const Batch *batch = outcome->batch;
    json_t *summary = json_object(), *jobs = json_array();
    FOR_EACH (job, outcome->jobs)
        json_array_append_new(jobs, outcome_to_json(batch, job));
    put(summary, "format", json_integer(SUMMARY_FORMAT));
    put_number(summary, "seconds", outcome->seconds);
    put_number(summary, "joules", outcome->joules);
    put_number(summary, "mean_response_seconds", outcome->mean_response);
    put_number(summary, "worst_response_seconds", outcome->worst_response);
    put_number(summary, "gpu_share", outcome->busy_share);
    put(summary, "depth", json_integer(batch->schedule.deepest));
    put(summary, "refused_lines", json_integer(batch->feed.refusals));
    put(summary, "jobs", jobs);
    return json_text(arena, summary, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
}
