// How wide an access can be.
#pragma once
#include "passes/transform/twin.h"

// The greatest power of two from `least` to `most` that divides the address `root + bytes`, its constant
// term aside. What that assumes of pointers and strides is added to the twin's needs.
int aligned_width(Twin *twin, const Var *root, Poly bytes, int least, int most);
