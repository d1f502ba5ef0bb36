#!/usr/bin/env bash
# One command may compile and link several sources, in CUDA and in C++.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

write_fill a.cu
sed 's/text()/other()/; s/fill/more/; s/run/walk/' a.cu >b.cu
cat >main.cpp <<'SOURCE'
#include <cstdio>
const char *text(), *other();
int main() { printf("%s, %s, before\n", text(), other()); }
SOURCE
quietly cuhone --strict --report r.txt "$NVCC" a.cu b.cu main.cpp
exits 0 ./a.out
has out "text honed!, text honed!, before"
has r.txt "b.cu:2: fill: rewritten"
has r.txt "2 of 2 kernels rewritten"
