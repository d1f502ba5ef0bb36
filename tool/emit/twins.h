// Prints twins, and the guard that launches them.
#pragma once
#include "passes/plan/plan.h"
#include "tool/emit/emit.h"

// Prints `__global__ void NAME(params) { body }`, for the caller to give a linkage.
void emit_twin(Text *out, const Twin *twin, const char *name, bool line_marks);
VarList twin_parameters(const Twin *twin);

// A kernel with its twins.
typedef struct {
    const char *name;    // for CUHONE_OFF and CUHONE_OBSERVE
    const char *address; // of the original
    const char *attempt; // the name of the function to define
    StringList parameters, parameter_names;
    const Nest *nest;
    ChoiceList choices;
    StringList twin_names;
} Guard;

// Prints `static bool ATTEMPT(dim3 grid, dim3 block, size_t shared, cudaStream_t stream, parameters)`, which
// launches the first twin whose needs hold and returns whether there was one.
void emit_guard(Text *out, const Guard *guard);
