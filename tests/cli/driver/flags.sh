#!/usr/bin/env bash
# The compiler proper sees the architectures and preprocessor flags that nvcc would use.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

sees() {
    exits 0 cuhone opt --strict a.cu --report - "${@:2}"
    has out "$1"
}

write_fill a.cu
default=$(nvcc --dryrun -c a.cu 2>&1 | grep -o 'arch=sm_[0-9]*')
sees "recipe:    ${default#arch=} rdc=0 fmad=1 lineinfo=0"
sees "recipe:    sm_90 rdc" --arch sm_90 -- -arch=sm_80
sees "sm_80 sm_90 rdc" -- -gencode arch=compute_90,code=sm_90 '--generate-code=arch=compute_80,code=[sm_80,compute_80]'
sees "rdc=1 fmad=0 lineinfo=1" -- -dc --fmad false -lineinfo -lm
sees "[-std=c++14] [-DHOST] [-Ia b] [-Ic] [-isystem] [d] [-DA=1] [-DB]" -- \
    --std c++14 -Xcompiler -DHOST,-Wall "-Ia b" --include-path=c -isystem d -DA=1,B
sees "[-DFORWARDED]" -- -forward-unknown-to-host-compiler -fPIC -D FORWARDED

echo '-I"a b" -optf inner.rsp' >outer.rsp
echo '-DINNER="1 + 1" -arch sm_80' >inner.rsp
sees "sm_80 rdc=0 fmad=1 lineinfo=0 [-Ia b] [-DINNER=1 + 1]" -- --options-file outer.rsp

mkdir build
cat >build/compile_commands.json <<JSON
[{"directory": "$PWD/build", "file": "../a.cu", "command": "g++ -c ../a.cu"},
 {"directory": "$PWD/build", "file": "../a.cu",
  "command": "ccache $NVCC '-DNAME=a b' -arch=sm_86 -MD -MF a.d -x cu -c ../a.cu -o a.o"}]
JSON
sees "sm_86 rdc=0 fmad=1 lineinfo=0 [-DNAME=a b] [-DMORE]" -p build -- -DMORE
has out "a.cu:2: fill"
absent build/a.o
absent build/a.d
cp a.cu b.cu
exits 1 cuhone opt b.cu -p build
has err "no nvcc command for b.cu"
echo '[{' >build/compile_commands.json
exits 1 cuhone opt a.cu -p build
has err "compile_commands.json:2"
