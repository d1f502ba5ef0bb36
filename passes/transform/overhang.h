// Lets a thread whose run of lanes hangs over an end of a row take the interior's path, which keeps its warp
// together. The lanes that do not exist read into the neighbouring row, and store nothing.
#pragma once
#include "passes/transform/twin.h"

// Whether that is safe for the threads that have a further row of points on both sides of their own.
bool can_overhang(Twin *twin);
// Makes each store wide where `is_whole` holds, and else conditional on `exists`.
Block with_overhanging_stores(Arena *arena, Block body, const Expr *is_whole, const Expr *exists);
