#!/usr/bin/env bash
# The pass through the command line: its report, its parameter, and the ways to leave it out.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

cat >feed.cu <<'SOURCE'
#include <unistd.h>
// cuhone: off
__global__ void use(char *piece) { *piece = 1; }
void feed(int fd, char *piece) {
    for (long offset = 0; pread(fd, piece, 4096, offset) > 0; offset += 1 << 20)
        use<<<1, 1>>>(piece);
}
SOURCE

quietly cuhone opt feed.cu --strict --set readahead.distance=7 -o honed.cu --report report.txt
has honed.cu '#define CUHONE_READAHEAD_DISTANCE 7'
lacks honed.cu CUHONE_GUARDS
has report.txt 'feed.cu:5: applied: readahead: pread prefetches at a distance of 7'

exits 0 cuhone opt feed.cu --strict --skip readahead
cmp out feed.cu

quietly cuhone --strict nvcc -c feed.cu
has feed.o posix_fadvise

# What the linker may merge is named after its own text. nvcc names an unnamed namespace after its file.
readelf --syms --wide --demangle feed.o | grep -E ' (WEAK|UNIQUE) .* cuhone::' >merged
if grep -vE ' cuhone::(edition_[0-9a-f]{8}|\(anonymous namespace\))::' merged; then fail "these could be another version's"; fi
