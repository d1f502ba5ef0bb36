// nvcc preprocesses device code with the host compiler, so that compiler's flags and headers bear on kernels.
// These add the flags that give clang the same view.
#pragma once
#include "passes/support/list.h"

// Macros that options define, such as _OPENMP and __AVX2__. `command` is nvcc's call of the preprocessor.
void add_option_macros(Arena *arena, StringList *flags, const char *compiler, StringList command);

// Headers that come with the compiler, such as omp.h.
void add_header_folder(Arena *arena, StringList *flags, const char *compiler);
