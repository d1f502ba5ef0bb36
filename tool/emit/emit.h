// Prints the IR as CUDA.
#pragma once
#include "passes/plan/plan.h"
#include "passes/support/text.h"

// The text of helpers.cuh, which twins use, and of guard.cuh, which guards use. Both have include guards.
const char *emit_helpers(void);
const char *emit_guard_helpers(void);

// Prints `extern "C" __global__ void NAME(params) { body }` with the user's own qualifiers. With
// `line_marks`, each statement that has a location follows a #line directive for it.
void emit_kernel(Text *out, const Kernel *kernel, const char *name, bool line_marks);

// Prints `__global__ void NAME(params) { body }`, for the caller to give a linkage.
void emit_twin(Text *out, const Twin *twin, const char *name, bool line_marks);
VarList twin_parameters(const Twin *twin);

// Prints statements for a person to read.
void emit_dump(Text *out, Block body);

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
