#!/usr/bin/env bash
# A byte order mark, CRLF, Latin-1 and a missing final newline survive, and reports stay valid.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

write_fill plain.cu
name=$'caf\xe9.cu'
{
    printf '\xef\xbb\xbf'
    sed 's/$/\r/' plain.cu
    printf '// d\xe9j\xe0 vu'
} >"$name"

TMPDIR="$PWD/odd temporary"
mkdir "$TMPDIR"
exits 0 cuhone --strict --report r.json nvcc -c "$name" -o a.o
has a.o "text honed!"
has r.json '"file": "café.cu"'

exits 0 cuhone opt --strict "$name"
LC_ALL=C sed 's/before/honed!/' "$name" | cmp - out
