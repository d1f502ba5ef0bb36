#!/usr/bin/env bash
# The manual's commands run or exist, its examples compile or are read, and its links lead somewhere.
# shellcheck source=tests/cli/common.sh
source "$SOURCE_DIR/tests/cli/common.sh"
hide_sensors

exits 0 "$SOURCE_DIR/tests/manual/check"
cat out
for kind in "running cuhone opt" "running cuhone history" "compiling a program" "compiling a fragment" \
    "reading a file"; do
    has out "$kind"
done
