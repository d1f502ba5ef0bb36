// The part of cooperative groups that only renames the block's barrier and indices.
#pragma once
#include "tool/front/lift/value.h"

Operand lift_group_call(Lifter *lifter, CXCursor expression, CXCursor function);
