// Runs the threads of a launch.
#pragma once
#include "cuda_runtime.h"

namespace emulator {

constexpr size_t MOST_DYNAMIC_SHARED = size_t(227) * 1024;

void run_grid(const Body &body, dim3 grid, dim3 block, size_t shared_bytes);

} // namespace emulator
