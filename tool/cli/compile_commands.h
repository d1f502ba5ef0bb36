// Looks a source up in a build's compile_commands.json.
#pragma once
#include "passes/support/list.h"

typedef struct {
    const char *folder; // where the command runs; its paths are relative to this
    const char *nvcc;
    const char *source;
    StringList arguments;
} CompileCommand;

// `location` is the database or its folder. Returns NULL, or what went wrong.
const char *find_compile_command(Arena *arena, CompileCommand *command, const char *location,
                                 const char *source);
