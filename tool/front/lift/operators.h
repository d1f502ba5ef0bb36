// The built-in operators. `is_used` tells whether anything needs the result.
#pragma once
#include "tool/front/lift/value.h"

Operand lift_unary(Lifter *lifter, CXCursor expression, bool is_used);
Operand lift_binary(Lifter *lifter, CXCursor expression, bool is_used);
Operand lift_subscript(Lifter *lifter, CXCursor expression);

// These serve the operators of classes too.
Operand lift_arithmetic(Lifter *lifter, Op op, CXCursor left, CXCursor right);
Operand lift_assignment(Lifter *lifter, CXCursor target, CXCursor source, bool is_used);
Operand lift_update(Lifter *lifter, Op op, CXCursor target, CXCursor source,
                    bool is_used); // target op= source
