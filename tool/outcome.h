// What comes of honing one source: edited files, and an account of each kernel.
// It crosses from a child process, so tool/report/transfer.c must name every pointer in it.
#pragma once
#include "passes/support/remark.h"

typedef struct {
    const char *path; // absolute, as the parser found it
    const char *bytes;
    size_t size;
} EditedFile;

typedef LIST(EditedFile) EditedFileList;

// What the cost model expects of one launch.
typedef struct {
    const char *class_name; // "memory-bound"; NULL if the model has not seen the kernel
    const char *bound;      // the highest roof: "DRAM"
    double seconds, joules;
    double operations, bytes; // floating-point operations, and traffic to device memory
    int threads, registers;
    double occupancy;            // 0 to 1
    const char *occupancy_limit; // "registers"
} Forecast;

// What a profile says of one launch. A figure that was not measured is 0.
typedef struct {
    double seconds, joules;
} Measurement;

typedef struct {
    const char *recipe;
    const char *reason; // why it lost
} RunnerUp;

typedef struct {
    const char *name;   // the twin's identifier
    const char *recipe; // "coarsen.x=4 vectorize.bytes=16"
    const char *when;   // the launches that it takes, in words
    int threads, registers, spill_bytes, shared_bytes;
    double occupancy;      // 0 to 1
    double predicted_gain; // in time, by the model

    const char *code;       // its source
    const char *launch;     // the one that the figures below are for, in words
    Forecast before, after; // of the original and of the twin
    Measurement measured_before, measured_after;
    LIST(RunnerUp) runners_up;
} TwinReport;

typedef struct {
    const char *name; // qualified, with template arguments: "blas::scale<float>"
    Location at;
    const char *lacks;      // "definition" or "instantiation", if the source has only a mention of it
    LIST(TwinReport) twins; // none for an unchanged kernel
    RemarkList remarks;
    Forecast forecast; // of the original, in a launch that fills the GPU

    // Its text, and the line that this starts on. Added when a report is written.
    const char *source;
    int source_line;
} KernelReport;

// The GPU that the forecasts are for.
typedef struct {
    const char *name; // NULL if nothing was planned
    double operations_per_second, bytes_per_second;
} Peaks;

typedef struct {
    EditedFileList files;       // only those that changed: the source, and headers with kernels or launches
    StringList user_files;      // every file that the source includes from outside system folders, and itself
    LIST(KernelReport) kernels; // in source order
    RemarkList remarks;         // about the file as a whole
    Peaks peaks;
} Outcome;
