// The compiler proper: one source file in, edited files and a report out. It needs libclang.
#pragma once
#include "passes/plan/settings.h"
#include "passes/support/remark.h"
#include "tool/toolchain.h"

typedef struct {
    const char *path; // absolute, as the parser found it
    const char *bytes;
    size_t size;
} EditedFile;

typedef LIST(EditedFile) EditedFileList;

typedef struct {
    const char *name;   // the twin's identifier
    const char *recipe; // "coarsen.x=4 vectorize.bytes=16"
    const char *when;   // the launches that it takes, in words
    int threads, registers, spill_bytes, shared_bytes;
    double occupancy;      // 0 to 1
    double predicted_gain; // in time, by the model
} TwinReport;

typedef struct {
    const char *name; // qualified, with template arguments: "blas::scale<float>"
    Location at;
    LIST(TwinReport) twins; // none for an unchanged kernel
    RemarkList remarks;
} KernelReport;

typedef struct {
    EditedFileList files;       // only those that changed: the source, and headers with kernels or launches
    StringList user_files;      // every file that the source includes from outside system folders, and itself
    LIST(KernelReport) kernels; // in source order
    RemarkList remarks;         // about the file as a whole
} Outcome;

typedef struct {
    const char *source;
    const Toolchain *toolchain;
    const Settings *settings;
    bool edit_headers; // whether the caller can write changed headers
} Request;

// A failure is a REMARK_FAULT in the outcome, with the file or kernel left as it was.
Outcome hone(Arena *arena, const Request *request);
