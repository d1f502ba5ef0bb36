#!/usr/bin/env bash
# The cache stays within its limit, and survives damage, parallel builds and kill -9.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler
use_copying_nvcc
export CUHONE_CACHE=on

entries() { find "$CUHONE_CACHE_DIR/v1" -type f; }
builds() {
    cuhone --strict nvcc -c a.cu -o "$1"
    has "$1" "text honed!"
}
write_fill a.cu

SCRIPT=hang cuhone nvcc -c a.cu &
victim=$!
eventually compgen -G "$TMPDIR/cuhone-*/outcome"
kill -KILL "$victim"

builders=()
for name in one two one two; do
    builds $name-${#builders[@]}.o &
    builders+=($!)
done
for builder in "${builders[@]}"; do wait "$builder"; done
exits 0 cuhone cache
has out "entries: 5" # the rewritten source, and an object for each name

builds a.o
entries | xargs sed -i 's/honed!/broken/'
builds a.o
entries | xargs truncate -s 70
builds a.o

# Old entries, and drafts that a killed build left, make room for new ones. Other files are not ours.
exits 0 cuhone cache --clear
has out "entries: 0"
mkdir -p "$CUHONE_CACHE_DIR"/v1/{{0..9},{a..f}} "$CUHONE_CACHE_DIR/v2"
touch "$CUHONE_CACHE_DIR/v2/newer"
for shard in "$CUHONE_CACHE_DIR"/v1/*; do truncate -s 64K "$shard/.cuhone-1.tmp"; done
export CUHONE_CACHE_MIB=1
builds a.o
SCRIPT=crash builds a.o
(($(entries | xargs cat | wc -c) <= 1 << 20)) || fail "the cache is over its limit"
exits 0 cuhone cache --clear
[[ -e $CUHONE_CACHE_DIR/v2/newer ]] || fail "a newer format was touched"

CUHONE_CACHE_DIR=$PWD/a.cu/impossible builds a.o
CUHONE_CACHE_DIR='' XDG_CACHE_HOME='' HOME=$PWD/home CUHONE_CACHE=off builds a.o
absent home
CUHONE_CACHE_MIB=lots exits 2 cuhone nvcc -c a.cu
has err "CUHONE_CACHE_MIB: 'lots' is not a whole number"
CUHONE_CACHE=0 exits 2 cuhone cache
has err "neither on nor off"
