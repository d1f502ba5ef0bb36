#!/usr/bin/env bash
# The same input gives the same bytes in any folder, and the output is a fixed point.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

for folder in one "another \"folder\"/it's deeper"; do
    mkdir -p "$folder"
    write_scale "$folder/a.cu"
    (cd "$folder" && cuhone opt --strict --arch sm_90 a.cu -o honed.cu --report r.txt --report r.json)
done
has one/honed.cu "scale_honed"
diff -r one another*/it*

quietly cuhone opt --strict --arch sm_90 one/honed.cu -o again.cu
cmp one/honed.cu again.cu
