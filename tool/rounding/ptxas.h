// Finds out which additions ptxas fuses. It is free to fuse any whose rounding the PTX leaves open.
#pragma once
#include "tool/rounding/dataflow.h"
#include "tool/toolchain.h"

// Sets `fused` in each sum that ptxas fuses. False if that cannot be established.
bool settle_fusions(Arena *arena, const Toolchain *toolchain, Target target, const Dataflow *dataflow);

// Whether the value is a product, or an approximation that ptxas expands into code that ends in one.
bool ends_in_product(const Value *value);
// Whether ptxas can apply this product, by 2, 4 or 8 or their reciprocals, as part of the one before it.
bool is_scaling(const Value *product);
