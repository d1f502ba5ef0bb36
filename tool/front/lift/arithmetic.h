// C's arithmetic conversions, made explicit.
#pragma once
#include "passes/ir/expr.h"

// To int, if the value is narrower.
const Expr *promote_integer(Arena *arena, const Expr *value);

// `left op right` after the usual arithmetic conversions.
const Expr *usual_arithmetic(Arena *arena, Op op, const Expr *left, const Expr *right);
