#!/usr/bin/env bash
# Past a limit of size or nesting the original is compiled, with no parse and with a remark.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler
use_copying_nvcc

repeat() { yes "$2" | head -n "$1" || true; }
with_header() {
    cat >large.h
    rm -f a.o
}
is_past_limit() {
    SCRIPT=crash exits 0 cuhone --strict --remarks nvcc -c a.cu
    has err "$1"
    has a.o "text before"
}
is_within_limit() {
    quietly cuhone --strict nvcc -c a.cu
    has a.o "text honed!"
}
write_fill a.cu
echo '#include "large.h"' >>a.cu

repeat $((1 << 20)) "int i;;" | with_header
is_within_limit
echo >>large.h
is_past_limit "large.h: remark: nothing is rewritten: the file is larger than 8 MiB"

{ repeat 128 "{ // :(" && repeat 128 "}"; } | with_header
is_within_limit
{ repeat 129 "(" && repeat 129 ")"; } | with_header
is_past_limit "large.h:129: remark: nothing is rewritten: brackets are nested more than 128 deep"

repeat 999 "__global__ void more();" | with_header
is_within_limit
repeat 1000 "__global__ void more();" | with_header
is_past_limit "a.cu: remark: nothing is rewritten: the source and its headers declare more than 1000 kernels"
