// Finds code that ptxas is known to compile wrongly.
#pragma once
#include "passes/support/list.h"

// For sm_90 and sm_100, ptxas 13.0 merges `max(max(x, -a), b)` on ints into one instruction, and loses the
// minus sign; likewise for min. nvcc makes such chains out of loop bounds that have none in the source. The
// driver may compile an older target's PTX for such a GPU, so every target counts.
bool meets_ptxas_erratum(Arena *arena, const char *ptx, const char *entry);
