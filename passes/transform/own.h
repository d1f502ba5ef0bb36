// Elements that belong to one thread of a block that cooperates.
#pragma once
#include "passes/analysis/access.h"
#include "passes/normal/nest.h"

// Whether all the accesses are plain loads and stores of one element, which is another for each thread.
bool keep_to_own_element(Arena *arena, const Nest *nest, AccessList accesses);
