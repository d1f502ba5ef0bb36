#!/usr/bin/env bash
# A cuhone that is killed leaves no temporary files.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

# Waits up to a minute for a command to succeed.
eventually() {
    for _ in {1..600}; do
        if "$@" >/dev/null; then return; fi
        sleep 0.1
    done
    fail "never true: $*"
}
is_clean() { ! compgen -G "$TMPDIR/cuhone-*"; }

write_fill a.cu
SCRIPT=hang cuhone nvcc -c a.cu &
victim=$!
eventually compgen -G "$TMPDIR/cuhone-*/outcome"
kill -KILL "$victim"
eventually is_clean
