// Inlines a call: its parameters become locals, and its returns become guards.
#pragma once
#include "tool/front/lift/value.h"

CursorList call_arguments(Arena *arena, CXCursor call);
bool is_default_argument(CXCursor argument);

// Lifts the arguments, and returns the frame in which to lift the function's body.
Frame *prepare_call(Lifter *lifter, CXCursor function, CursorList arguments);

// `self` is NULL for a function that is no member.
Operand inline_call(Lifter *lifter, CXCursor function, const Place *self, CursorList arguments);
