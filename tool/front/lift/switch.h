// Turns a switch into branches.
//
//     case 0: A; case 1: B; break; default: C;   =>   if (s == 0) A; if (s == 0 || s == 1) B; else ... C;
#pragma once
#include "tool/front/lift/lifter.h"

void lift_switch(Lifter *lifter, CXCursor statement);
