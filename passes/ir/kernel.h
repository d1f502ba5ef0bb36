// A kernel as the front end lifts it: one instantiation, its callees inlined, its structs split into
// scalars, its pointers turned into a root and an index, and its early returns turned into guards.
#pragma once
#include "passes/ir/stmt.h"

// An integer parameter's value at a launch.
typedef struct {
    const Var *param;
    int64_t value;
} KnownValue;

// What the host code says about a launch. These are hints: the guard checks whatever a twin relies on.
typedef struct {
    Location at;
    int64_t grid[3], block[3]; // 0 where it is not constant
    LIST(KnownValue) arguments;
} Launch;

typedef LIST(Launch) LaunchList;

typedef struct {
    const char *name; // an identifier: the user's name without namespace or template arguments
    Location at;
    VarList params;    // in the user's order; a struct gives one for each member in use
    int launch_bounds; // the most threads that the user's __launch_bounds__ allows, or 0
    bool approximates; // division and square root are compiled to approximations
    Block body;
} Kernel;

// NULL if the body is well formed (types agree, locals are in scope), else what is wrong with it.
const char *verify_block(Arena *arena, Block body);
