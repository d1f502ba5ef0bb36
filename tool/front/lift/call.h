// Sorts calls into constructions, library functions and functions to inline.
#pragma once
#include "tool/front/lift/value.h"

Operand lift_call(Lifter *lifter, CXCursor expression, bool is_used);
