#!/usr/bin/env bash
# Tunes program.cu on a GPU. With $PREBUILT, a folder that holds `tuning` and `plain`, it needs no libclang.
# shellcheck source=tests/tune/common.sh
source "$(dirname "$0")/common.sh"

skip_without_gpu
tuning=${PREBUILT-$PWD}/tuning plain=${PREBUILT-$PWD}/plain
if [[ ! -v PREBUILT ]]; then
    cuhone --strict --candidates 6 nvcc -arch=native "$tests/tune/program.cu" -o "$tuning"
    nvcc -arch=native "$tests/tune/program.cu" -o "$plain"
fi

size=$((1 << 22))
tunes 0 -- $size capture stream half unaligned hop visit
cat err
has err "being captured"
has err "measured: 5, skipped: 1"
holds cuhone-profile.json "all(c['bits'] == 'equal' and c['seconds'] > 1e-6 for e in entries[:4] for c in e['candidates'])"
holds cuhone-profile.json "entries[4]['original']['bits'] == 'unordered'"

tunes 0 --energy best -- $size in_place thread
cat err
grep -q "no energy was metered" err ||
    holds cuhone-profile.json "10 < entries[3]['original']['joules'] / entries[3]['original']['seconds'] < 2000"
