// nvcc preprocesses a file once for the host and once for each architecture, and `#if __CUDA_ARCH__` can give
// each pass another program. A twin is made from the first and compiled in all.
#pragma once
#include "tool/front/errors.h"
#include "tool/front/source.h"

typedef struct {
    const Target *target; // NULL for the host
    Unit *unit;
    ErrorList errors;
    Catalog catalog;
} Pass;

bool passes_may_differ(UserFileList files);

// Leaves alone each instance of `source` that is declared, launched or defined differently in `pass`.
void require_agreement(Source *source, const Pass *pass);
