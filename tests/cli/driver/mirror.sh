#!/usr/bin/env bash
# The edited files are compiled, yet names, lines, warnings and dependencies are the user's own.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

mkdir -p "my src" include common objects
ln -s include linked
cat >"my src/main.cu" <<'SOURCE'
#include "../common/first.h"
#include <second.h>
#include <cstdio>
__global__ void fill(int *a) { int unused; }
void run(int *a) { fill<<<1, 32>>>(a); }
int main() {
    printf("before %s:%d\n", __FILE__, __LINE__);
    first(), second(), third();
}
SOURCE
header() {
    cat <<HEADER
#pragma once
#include <cstdio>
${2:-}
inline void $1() { printf("before %s:%d\n", __FILE__, __LINE__); }
HEADER
}
header first '#include "../include/second.h"' >common/first.h
header second '#include "third.h"' >include/second.h
header third | sed 's/before/never edited/' >include/third.h
export HEADERS=common/first.h,include/second.h
cp -a . ../saved

# Builds plainly and through cuhone, and compares all that a user or a build system can see.
compare() {
    local dependencies=$1
    shift
    nvcc "$@" 2>plain.err
    nvcc objects/main.o -o program
    ./program | sed 's/before/honed!/' >plain.out
    mv "$dependencies" plain.d
    rm objects/main.o

    exits 0 cuhone --strict nvcc "$@"
    has err '"unused" was declared'
    diff plain.err err
    diff plain.d "$dependencies"
    nvcc objects/main.o -o program
    ./program | diff plain.out -
}

compare objects/main.d -c "my src/main.cu" -Ilinked -MD -MP -odir objects
compare objects/main.d -c "my src/main.cu" -I./include/ -MD -o objects/main.o
echo "-I\"$PWD/include\" \"$PWD/my src/main.cu\"" >flags.rsp
compare custom.d -c --options-file flags.rsp -MMD -MF custom.d -MT target -o objects/main.o

# Debug information and line tables lead to the user's files.
HEADERS=$HEADERS,include/third.h exits 0 cuhone --strict nvcc -g -lineinfo -c "my src/main.cu" -Iinclude
readelf --debug-dump=line,info main.o >debug.txt
has debug.txt "my src"
lacks debug.txt "$TMPDIR/cuhone"

for folder in "my src" include common; do
    diff -r "$folder" "../saved/$folder"
done
no_temporaries
