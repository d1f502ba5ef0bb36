// A kernel's parameters: one variable for each scalar and pointer, with the host expression that gives it.
#pragma once
#include "tool/front/lift/shape.h"

typedef struct {
    Var *var;
    bool is_member;       // of a struct
    bool points_at_const; // so a twin that writes through it needs a cast
} Argument;

typedef struct {
    StringList declarations, names; // as in Lifted
    LIST(Argument) arguments;
} Signature;

// Binds the parameters in the current frame.
Signature lift_parameters(Lifter *lifter, CXCursor kernel);

// Leaves out the members that `body` does not use.
VarList finish_parameters(Lifter *lifter, const Signature *signature, Block body);
