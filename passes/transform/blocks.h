// Lanes that stand for whole blocks of a kernel whose threads cooperate.
#pragma once
#include "passes/transform/twin.h"

// Gives each such lane its own copy of the shared arrays whose contents differ between the lanes. The others
// are filled once, for all of them. False, with a remark, if the blocks cannot run together.
bool copy_shared_arrays(Twin *twin);
