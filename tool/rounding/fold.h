// Takes over what nvcc worked out at compile time. It does not look into a pinned operation, and a
// pinned x * 1 would even flush a subnormal x under --ftz.
#pragma once
#include "tool/rounding/observe.h"

// Replaces each site whose copies all became the same constant or one of their operands, and turns a
// division by a power of two into the product that nvcc made of it.
Objection fold_sites(Arena *arena, Numbering *numbering, ObservationList observations);
