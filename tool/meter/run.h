// The record of one metered run, as it is stored and shown. A figure that is unknown is NAN, and a text NULL.
// Times are seconds since the program started.
#pragma once
#include "passes/support/list.h"

typedef struct {
    double joules, uncertainty;
    const char *basis; // "measured", "apportioned" or "unknown"
} Energy;

// Something whose power is read. The last row of a run is their total, of kind "node".
typedef struct {
    const char *source; // "GPU 0", "CPU 0", "DRAM 0", "sensor 0" or "node"
    const char *kind;   // "gpu", "cpu", "sensor" or "node"
    const char *name, *uuid;
    const char *method; // "counter", "power readings" or "current readings"
    Energy energy;
    double idle_watts, idle_joules, dynamic_joules;
} SourceRow;

// A kernel or a region, on one source. A region has only the figures up to `watts`.
typedef struct {
    const char *source, *name;
    double count, seconds;
    Energy energy;
    double watts;
    const char *symbol;
    const char *class_name, *class_from; // "counters" or "analysis"
    double compute_share, memory_share;
    double gflops, peak_share, gflops_per_watt;
} ActivityRow;

typedef struct {
    const char *kernel, *outcome;
    double launches;
} OutcomeRow;

typedef struct {
    const char *source;
    double start, end;
    double watts, celsius, load;
} SampleRow;

// One launch or visit, or in a long run several that lie close together.
typedef struct {
    double row; // of its kernel or region, from 0
    double start, end;
    double count, seconds;
} SpanRow;

typedef struct {
    const char *text;
} NoteRow;

// A kernel that has just been running.
typedef struct {
    const char *source, *name;
    double share; // of the time since the run was last saved
} RunningRow;

typedef LIST(SourceRow) SourceRows;
typedef LIST(ActivityRow) ActivityRows;
typedef LIST(SpanRow) SpanRows;

typedef struct {
    double id; // in the history
    const char *host, *command;
    double started; // Unix time
    double seconds;
    double status; // the program's; NAN while it runs, or if the meter was killed

    SourceRows sources;
    ActivityRows kernels, regions;
    LIST(OutcomeRow) outcomes;
    LIST(NoteRow) notes;
    LIST(SampleRow) samples;
    SpanRows launches, visits;
    LIST(RunningRow) running;
} Run;

typedef LIST(Run) RunList;

// NULL if the history has been tampered with.
static inline const ActivityRow *owner_of(ActivityRows rows, const SpanRow *span) {
    return span->row >= 0 && span->row < rows.count ? &rows.items[(int)span->row] : NULL;
}
