#!/usr/bin/env bash
# Runs on_gpu.cu, linked with the static library at $RUNTIME.
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/cli/common.sh
source "$root/tests/cli/common.sh"
skip_without_gpu

nvcc -arch=native -I"$root" -I"$root/runtime/include" "$root/tests/stream/on_gpu.cu" "$RUNTIME" -o on_gpu
./on_gpu
