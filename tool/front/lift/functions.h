// What the functions of the CUDA library do.
#pragma once
#include "passes/ir/expr.h"

typedef struct {
    bool is_known;
    Effect effect;
    bool is_overloaded; // for float and double
} FunctionTraits;

FunctionTraits function_traits(const char *name);
