// The commands. Each returns its exit status.
#pragma once
#include "tool/cli/options.h"
#include "tool/report/report.h"

int run_opt(Arena *arena, const Options *options);
int run_nvcc(Arena *arena, const Options *options);
int run_doctor(Arena *arena, const Options *options);

// Prints "cuhone: error: ..." and returns EXIT_FAILURE.
int print_error(const char *format, ...) PRINTF_LIKE(1);

// The path of the nvcc to use. If there is none, prints why and returns NULL.
const char *require_nvcc(Arena *arena, const char *name);

// Like require_nvcc(), but silent.
const char *locate_nvcc(Arena *arena, const char *name);

// Writes each --report. If one fails, prints why and returns false.
bool write_reports(Arena *arena, const Options *options, Report report);
