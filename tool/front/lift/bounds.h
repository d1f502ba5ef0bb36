// Reads a kernel's __launch_bounds__, which libclang shows only as text.
#pragma once
#include "tool/front/lift/lifter.h"

// The most threads in a block, or 0 if the kernel sets no bound.
int read_launch_bounds(Lifter *lifter, CXCursor kernel);
