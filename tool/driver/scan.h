// Tells from the text alone whether a source is worth a parse. It reads through comments and disabled
// code, so it may see too much, which only costs time.
#pragma once
#include "tool/nvcc/arguments.h"

typedef struct {
    bool kernel, launch;
} Sighting;

// Looks at the source and at what it includes from its own folder and the -I folders.
Sighting scan_source(Arena *arena, const char *source, ArgumentList arguments);
