// Runs the compiler proper in a child process, so that no crash or hang of it can break a build. It is a
// module that only the child loads, so that every other command starts without libclang.
#pragma once
#include "tool/hone.h"

typedef Outcome Compiler(Arena *arena, const Request *request);

const char *module_path(Arena *arena);

// NULL if the module or libclang cannot be loaded; `*problem` then says why.
Compiler *load_compiler(Arena *arena, const char **problem);

// Like hone(), but a crash or `time_limit` seconds end in a fault. `*printed` is what the child printed.
Outcome hone_in_isolation(Arena *arena, const Request *request, int time_limit, const char **printed);
const char *describe_timeout(Arena *arena, int time_limit);
