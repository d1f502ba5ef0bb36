#!/usr/bin/env bash
# --strict fails on a fault of ours and leaves no output. It accepts a kernel that stays as it is.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

write_fill a.cu
for script in crash miscompile; do
    SCRIPT=$script exits 1 cuhone --strict --report r.json nvcc -c a.cu -MD
    has err "a.cu: error: "
    has r.json '"kind": "fault"'
    absent a.o
    [[ ! -e a.d ]] || lacks a.d "$TMPDIR"
    SCRIPT=$script exits 1 cuhone opt --strict a.cu -o b.cu
    has err "[cuhone-driver]"
    absent b.cu
done

SCRIPT=decline quietly cuhone --strict nvcc -c a.cu
has a.o "text before"

SCRIPT=warn exits 0 cuhone --strict nvcc -c a.cu
has err "a.cu:3:5: warning: threads race [cuhone-race]"
