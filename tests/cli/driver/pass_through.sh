#!/usr/bin/env bash
# Commands that cannot gain never reach the compiler proper, which would crash here.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

export SCRIPT=crash
write_fill a.cu

for flags in "-G -c" -ptx -cubin -E -M "-dc -dlto" "-c -Xcompiler -MD"; do
    read -ra words <<<"$flags"
    exits 0 cuhone --strict --report r.txt nvcc "${words[@]}" a.cu -o result
    has r.txt "missed: driver: nothing is rewritten under -"
    [[ -s result ]] || fail "no output under $flags"
    rm result r.txt
done
NVCC_APPEND_FLAGS=-G quietly cuhone --strict nvcc -c a.cu

exits 0 cuhone nvcc --version
has out "Cuda compiler driver"

# No launch, then a link.
echo 'int main() { return 0; }' >main.cu
quietly cuhone --strict nvcc -c main.cu
quietly cuhone --strict --report r.txt nvcc main.o a.o -o program
./program
absent r.txt

# A launch counts wherever it hides.
mkdir include
sed 's/<<</<< </; s/>>>/>> >/' a.cu >include/launch.cuh
echo '#  include <launch.cuh>' >direct.cu
printf '#define HEADER "include/launch.cuh"\n#include HEADER\n' >computed.cu
for source in direct.cu computed.cu; do
    exits 1 cuhone --strict nvcc -c -Iinclude "$source"
    has err "cuhone crashed"
done
