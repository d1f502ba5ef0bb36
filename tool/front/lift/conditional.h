// `&&`, `||` and `?:`. They stay expressions unless an operand that may be skipped needs statements.
#pragma once
#include "tool/front/lift/value.h"

Operand lift_logical(Lifter *lifter, Op op, CXCursor left, CXCursor right);
Operand lift_conditional(Lifter *lifter, CXCursor expression);
