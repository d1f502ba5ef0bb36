// A temporary folder that is removed however the process ends.
#pragma once
#include "passes/support/arena.h"

#include <sys/types.h>

typedef struct {
    const char *path; // NULL if none could be made; needs no quoting in a shell or in nvcc's lists
    pid_t janitor;
    int lifeline;
} Scratch;

Scratch open_scratch(Arena *arena);
void close_scratch(Scratch scratch);
