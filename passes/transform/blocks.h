// Lanes that stand for whole blocks of a kernel whose threads cooperate.
#pragma once
#include "passes/transform/twin.h"

// Makes a shared array `count` times as long, and moves every access to the part that `which` selects. False
// if that does not fit.
bool make_copies(Twin *twin, const Var *array, int count, const Expr *which);

// Gives each such lane its own copy of the shared arrays whose contents differ between the lanes. The others
// are filled once, for all of them. False, with a remark, if the blocks cannot run together.
bool copy_shared_arrays(Twin *twin);
