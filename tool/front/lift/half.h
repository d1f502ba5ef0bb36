// The 16-bit floating-point classes, which the IR treats as scalars.
#pragma once
#include "tool/front/lift/library.h"

const Expr *convert_half(Lifter *lifter, const Expr *value, const Type *type); // to or from one
const Expr *half_zero(Lifter *lifter, const Type *type);
const Expr *half_lane(Lifter *lifter, const Expr *pair, int lane);
const Expr *half_pair(Lifter *lifter, const Expr *low, const Expr *high);

const Expr *construct_half(Lifter *lifter, const Type *type, CursorList arguments);
// A call of a conversion operator. `callee` is its member expression.
Operand lift_half_conversion(Lifter *lifter, CXCursor expression, CXCursor callee);

// Lifts the call if it is to an operator or a pure function of cuda_fp16.h or cuda_bf16.h.
bool lift_half_call(Lifter *lifter, const LibraryCall *library, Operand *result);
