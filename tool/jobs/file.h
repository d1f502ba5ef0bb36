// Jobs, and the file that holds them: {"jobs": [JOB, ...]}, or one JOB on each line.
#pragma once
#include "passes/support/list.h"

#include <jansson.h>

enum { JOB_FILE_FORMAT = 1, JOB_FILE_MOST_BYTES = 64 << 20, JOB_MOST_RETRIES = 1000 };

typedef enum { STAGE_FETCH, STAGE_RUN, STAGE_STORE, STAGE_COUNT } JobStage;

// What the file leaves out is 0, NULL or empty, except `retries`. Paths start at the working folder.
typedef struct {
    const char *name;               // unique in its file; "job-N" for the Nth, unless it has one
    int line;                       // where it starts in its file
    StringList stages[STAGE_COUNT]; // argument lists; only STAGE_RUN is never empty
    const char *folder;             // where the stages run
    StringList environment;         // "NAME=VALUE", on top of ours
    double timeout_seconds;         // for each attempt at each stage
    int retries;                    // further attempts at a stage that fails; -1 leaves it to the command
    int gpu_memory_mib;             // a job that declares it may share a GPU
    const char *gpu;                // the UUID of the one GPU that it may use

    // For placement.
    const char *report;       // the path of cuhone's JSON report on the program
    const char *class;        // not checked here
    StringList features;      // of the node
    const char *architecture; // the least, as "sm_80"
    int registers, shared_memory_bytes, constant_memory_bytes;
    double seconds; // expected length of the GPU stage
} Job;

typedef LIST(Job) JobList;

const char *stage_name(JobStage stage); // "fetch", "run" or "store"

// Reads a whole file, or standard input if `path` is "-". Returns NULL, or "FILE:LINE:COLUMN: the cause".
const char *read_job_file(Arena *arena, const char *path, JobList *jobs);

// Reads jobs piece by piece. Start with `{.arena = arena, .source = "name for messages"}`.
typedef struct {
    Arena *arena;
    const char *source;
    int lines;     // in the pieces so far
    int count;     // of the jobs so far, the refused ones too
    json_t *names; // the line of each
} JobReader;

// Appends the jobs in `bytes`, which end at the end of a line. Returns as read_job_file() does.
const char *read_jobs(JobReader *reader, const char *bytes, size_t size, JobList *jobs);
void close_job_reader(JobReader *reader);

// Each gives what the readers take. The first returns a new reference, and the last leaves errno if it fails.
json_t *job_to_json(const Job *job);
const char *format_job_file(Arena *arena, JobList jobs);
bool write_job_file(Arena *arena, const char *path, JobList jobs);
