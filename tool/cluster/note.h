// What a node says of an attempt at a job. Nodes never open the history: each leaves notes in a folder beside
// it, which is safe on any shared file system, and the history's writer collects them.
#pragma once
#include "passes/support/list.h"

typedef enum {
    VERDICT_RUNNING,
    VERDICT_DONE,
    VERDICT_FAILED,      // the job's own doing, or final for another reason
    VERDICT_NODE_FAULT,  // the job moves
    VERDICT_INTERRUPTED, // Slurm stopped it
    VERDICT_LOST,        // its node fell silent; only the history says this
} Verdict;

// Times are seconds since the epoch. A figure that could not be read is 0.
typedef struct {
    const char *batch;
    int job;             // its position in the batch from 1, or 0 for all the jobs on a local GPU
    const char *attempt; // unique for the job
    const char *node;
    Verdict verdict;
    const char *fault;     // the node's, or ""
    double started, ended; // a running attempt ends when the note was written

    const char *gpu; // its name, or ""
    int architecture, memory_mib;
    double first_celsius, last_celsius, first_watts, joules;
} AttemptNote;

const char *verdict_name(Verdict verdict);

const char *inbox_of(Arena *arena, const char *history_folder);

// A later note that a job still runs replaces the earlier one. Each leaves errno if it fails.
bool deliver_note(Arena *arena, const char *history_folder, const AttemptNote *note);
bool write_attempt_note(Arena *arena, const char *path, const AttemptNote *note);

// False for a file that is missing, damaged or of a newer format.
bool read_attempt_note(Arena *arena, const char *path, AttemptNote *note);
