#!/usr/bin/env bash
# A broken source gets nvcc's own words and status, once, and is never overwritten.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

write_fill a.cu
echo 'int broken() { return missing; }' >>a.cu
cp a.cu saved.cu
status=0
nvcc -c a.cu 2>wanted || status=$?
has wanted "missing"

exits "$status" cuhone nvcc -c a.cu
cmp err wanted
SCRIPT=crash exits "$status" cuhone --strict nvcc -c a.cu
cmp err wanted
exits "$status" cuhone opt a.cu -o a.cu
cmp err wanted
cmp a.cu saved.cu

write_fill a.cu
exits 1 cuhone nvcc -c a.cu --no-such-option
has err "nvcc fatal"
exits 1 cuhone opt a.cu -- --options-file missing.rsp
has err "missing.rsp"
no_temporaries
