#!/usr/bin/env bash
# A byte order mark, CRLF, Latin-1, tabs and a missing final newline do not change the rewrite.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

write_scale plain.cu
{
    printf '\xef\xbb\xbf// d\xe9j\xe0 vu\r\n'
    sed 's/    /\t/g; s/$/\r/' plain.cu
    printf '// the end'
} >"odd one.cu"

quietly cuhone --strict --report plain.txt nvcc -arch=sm_90 -c plain.cu
quietly cuhone --strict --report odd.txt nvcc -arch=sm_90 -c "odd one.cu"
has "odd one.o" "scale_honed"
diff <(grep recipe: plain.txt) <(grep recipe: odd.txt)
