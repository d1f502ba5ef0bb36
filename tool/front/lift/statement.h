// Lifts statements.
#pragma once
#include "tool/front/lift/value.h"

void lift_statement(Lifter *lifter, CXCursor statement);

// A statement that runs under a condition, or repeatedly.
Block lift_nested(Lifter *lifter, CursorList statements);

// Lifts the body of the current frame's function. Returns its result, or NULL if it has none.
const Value *lift_body(Lifter *lifter);

// Lifts what precedes the condition of an `if` or a `switch`, and returns the children from there on.
CursorList lift_preamble(Lifter *lifter, CXCursor statement);
