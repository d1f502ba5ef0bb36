// Reaching definitions and liveness in PTX, whose registers are assigned once except where control merges.
#pragma once
#include "tool/rounding/ptx.h"

typedef struct {
    const char *name;
    int block;
} Label;

typedef LIST(Label) LabelList;

// Whether the instruction ends a basic block.
bool is_jump(const Instruction *instruction);

// Fills in each operand's `definitions`, and each instruction's `uses` and `is_live`.
void link_definitions(Arena *arena, Entry *entry, LabelList labels, int block_count);
