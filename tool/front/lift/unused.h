// Drops the locals that nothing reads. Splitting structs and naming intermediate results leaves many.
#pragma once
#include "passes/ir/stmt.h"

// Every variable of the block was made after the arena's serial number was `first_id`.
Block drop_unused(Arena *arena, Block block, int first_id);
