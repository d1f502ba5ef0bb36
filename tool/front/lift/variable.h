// Declares local variables, and finds the place of any variable: local, shared, global or built in.
#pragma once
#include "tool/front/lift/place.h"

void lift_variable(Lifter *lifter, CXCursor declaration);

// `name` is the expression that refers to the declaration.
const Place *variable_place(Lifter *lifter, CXCursor name, CXCursor declaration);
