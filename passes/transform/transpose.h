// The half of `stage` for kernels without loops.
#pragma once
#include "passes/transform/twin.h"

void stage_transposes(Twin *twin);
