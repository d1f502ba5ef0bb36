// Turns numbered sites back into operations, with the roundings that were observed.
#pragma once
#include "tool/rounding/observe.h"

Objection pin_sites(Arena *arena, const Numbering *numbering, ObservationList observations, Block *pinned);
