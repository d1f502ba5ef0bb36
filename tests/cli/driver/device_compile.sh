#!/usr/bin/env bash
# Device-only compiles find quoted includes, take odd paths, and obey the user's flags.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

folder="it's a \"folder\""
mkdir "$folder"
echo '#define WORDS 100' >"$folder/size.h"
cat >"$folder/a.cpp" <<'SOURCE'
#include "size.h"
__global__ void fill(int *a) {
    __shared__ int tile[WORDS * TIMES];
    int live[64];
    for (int i = 0; i < 64; i++)
        live[i] = a[i * a[0]];
    tile[a[0]] = 1;
    __syncthreads();
    for (int i = 0; i < 64; i++)
        a[i] = live[i] * tile[i];
}
void run(int *a) { fill<<<1, 32>>>(a); }
SOURCE
SCRIPT=measure exits 0 cuhone --strict --report - nvcc -x cu -c "$folder/a.cpp" -DTIMES=2 -maxrregcount 32
grep -qE '32 registers, [1-9][0-9]* spill bytes, 800 shared bytes' out
no_temporaries
