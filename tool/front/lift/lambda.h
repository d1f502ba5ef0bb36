// Lambdas. A closure is the set of places that its body sees; it leaves no object in the IR.
#pragma once
#include "tool/front/lift/value.h"

Operand lift_lambda(Lifter *lifter, CXCursor lambda);

// Makes the captures visible in the frame of the lambda's call operator. `closure` may be NULL.
void enter_closure(Lifter *lifter, Frame *frame, const Closure *closure);
