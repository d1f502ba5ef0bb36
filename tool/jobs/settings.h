// The options of `cuhone run`.
#pragma once
#include "tool/adapt/limits.h"

typedef struct {
    const char *file;    // NULL for standard input
    const char *journal; // NULL for the default
    bool resumes, keeps_no_journal, syncs;
    const char *logs;
    StringList reports;
    bool quiet;
    int slots, slot_memory_mib;
    int most_depth; // for each GPU
    int retries;
    double timeout_seconds, grace_seconds;
    CuhoneLimits limits;
} RunSettings;

// Returns CARRY_ON, or the exit status.
int read_run_settings(Arena *arena, RunSettings *settings, StringList arguments);
