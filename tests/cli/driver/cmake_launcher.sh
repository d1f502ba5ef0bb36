#!/usr/bin/env bash
# One CMake variable adds cuhone to a build, which still rebuilds exactly when it should.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

mkdir -p "project/my include"
write_fill project/a.cu
echo '#include "a.h"' >>project/a.cu
echo 'const char *header() { return "header before"; }' >"project/my include/a.h"
cat >project/CMakeLists.txt <<'PROJECT'
cmake_minimum_required(VERSION 3.20)
project(launched CUDA)
add_library(a STATIC a.cu)
target_include_directories(a PRIVATE "my include")
target_compile_options(a PRIVATE -Wall)
PROJECT
export HEADERS="$PWD/project/my include/a.h"

exits 0 "$CMAKE" -S project -B build -DCMAKE_CUDA_COMPILER="$NVCC" -DCMAKE_CUDA_ARCHITECTURES=80 \
    "-DCMAKE_CUDA_COMPILER_LAUNCHER=cuhone;--strict"
exits 0 "$CMAKE" --build build
has build/liba.a "text honed!"
has build/liba.a "header honed!"

exits 0 "$CMAKE" --build build
lacks out "Building"
sed -i 's/header before/edited before/' "project/my include/a.h"
exits 0 "$CMAKE" --build build
has build/liba.a "edited honed!"
