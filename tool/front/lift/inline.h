// Inlines a call: its parameters become locals, and its returns become guards.
#pragma once
#include "tool/front/lift/value.h"

CursorList call_arguments(Arena *arena, CXCursor call);
bool is_default_argument(CXCursor argument);
// These evaluate their right operand first.
bool is_assignment_operator(Arena *arena, CXCursor function);

// Lifts the arguments, and returns the frame in which to lift the function's body.
Frame *prepare_call(Lifter *lifter, CXCursor function, CursorList arguments);

// Lifts that body. `object` is frozen, or NULL for a function that is no member.
Operand finish_call(Lifter *lifter, Frame *frame, const Place *object);

// Both steps, for an object that is evaluated before the arguments. `self` may be NULL.
Operand inline_call(Lifter *lifter, CXCursor function, const Place *self, CursorList arguments);
