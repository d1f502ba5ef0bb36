#!/usr/bin/env bash
# Input that is not CUDA gets nvcc's verdict; an empty file is not an error.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

write_scale truncated.cu
echo '__global__ void half_written(float *a) { a[' >>truncated.cu
write_scale unresolved.cu
echo '#include "missing.h"' >>unresolved.cu
printf '__global__ <<< \x00\x01\xff\xfe' >binary.cu
for source in truncated.cu unresolved.cu binary.cu; do
    status=0
    nvcc -c "$source" 2>wanted || status=$?
    [[ $status != 0 ]] || fail "nvcc accepts $source"
    exits "$status" cuhone opt "$source"
    cmp err wanted
done

: >empty.cu
exits 0 cuhone opt --strict empty.cu --report -
has out "0 of 0 kernels rewritten"
