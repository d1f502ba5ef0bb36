// Tiles that cross an end of their axis. A lane beyond it repeats the work of the nearest point, so that
// it reads only what that point reads, and its stores and atomics are masked.
#pragma once
#include "passes/transform/twin.h"

// Whether such a lane is sure to take the addresses and loops that the nearest point takes.
bool can_clamp(const Twin *twin);
// Whether what the arrays hold decides an address, a divisor, a loop or whether something is read.
bool is_steered_by(Arena *arena, Block body, VarList roots);
const Expr *clamped(Arena *arena, const Dimension *dimension, const Expr *index);
// Whether all (or any) of the indices from `first` to `first + length - 1` are on the axis.
const Expr *all_within(Arena *arena, const Axis *axis, const Expr *first, int length);
const Expr *any_within(Arena *arena, const Axis *axis, const Expr *first, int length);
// Makes every write of a point to global memory conditional. Copies of tiles mind the edge themselves.
Block masked(Arena *arena, Block body, const Expr *mask);
