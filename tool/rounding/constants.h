// Values that a compiler can work out once it has unrolled the loops around them.
#pragma once
#include "passes/ir/walk.h"
#include "tool/rounding/rules.h"
#include "tool/toolchain.h"

typedef struct {
    VarList unknown; // locals that depend on memory, parameters or the thread
    VarList varying; // locals that can take more than one value
} Constants;

Constants find_constants(Arena *arena, Block body);
bool may_be_constant(const Constants *constants, const Expr *expr);

// Objects to an approximate operation whose operand is a constant only if a loop is unrolled.
Objection check_constants(Arena *arena, const Toolchain *toolchain, Block body);
