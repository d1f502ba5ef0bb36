// Prints the IR as CUDA.
#pragma once
#include "passes/ir/kernel.h"
#include "passes/support/text.h"

// The text of helpers.cuh, which twins use, and of guard.cuh, which guards use. Both have include guards.
const char *emit_helpers(void);
const char *emit_guard_helpers(void);

// Prints `extern "C" __global__ void NAME(params) { body }` with the user's own qualifiers. With
// `line_marks`, each statement that has a location follows a #line directive for it.
void emit_kernel(Text *out, const Kernel *kernel, const char *name, bool line_marks);

// Prints statements for a person to read.
void emit_dump(Text *out, Block body);
