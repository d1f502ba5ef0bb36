// Lifts expressions. Their side effects are emitted as statements, and what remains is pure.
#pragma once
#include "tool/front/lift/value.h"

Operand lift_expression(Lifter *lifter, CXCursor expression);
const Expr *lift_condition(Lifter *lifter, CXCursor expression);
void lift_discarded(Lifter *lifter, CXCursor expression); // for its effects alone

// What a reference binds to. `name` is for a temporary.
const Place *lift_referent(Lifter *lifter, CXCursor expression, const char *name);
// The value that initialises an object of this shape, which may be a reference.
const Value *lift_as(Lifter *lifter, CXCursor expression, const Shape *shape);
// The object that a member expression selects from.
const Place *lift_owner(Lifter *lifter, CXCursor member);

// The constant that clang finds for an expression or variable, or NULL. It ignores side effects.
const Expr *evaluate_scalar(Lifter *lifter, CXCursor cursor);
