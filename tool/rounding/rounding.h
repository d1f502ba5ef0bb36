// Finds out which products nvcc fuses in the user's kernels, and pins every rounding accordingly, so
// that no later pass can change a bit.
#pragma once
#include "tool/front/front.h"

// Replaces each instance's kernel by one with pinned operations. Where the roundings cannot be
// established for every target, the kernel becomes NULL and a remark says why.
void pin_roundings(Arena *arena, const Request *request, const Source *source, InstanceList instances);

// Whether every OP_ADD_FUSING of the twin `entry` was fused. `ptx` was compiled with -lineinfo from
// text that holds emit_helpers().
bool twin_fuses_alike(Arena *arena, const Toolchain *toolchain, Target target, const char *ptx,
                      const char *entry);
