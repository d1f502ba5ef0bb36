#!/usr/bin/env bash
# Energy is the power of a replayed GPU times a launch's time, and a GPU without sensors is still timed.
# shellcheck source=tests/tune/common.sh
source "$(dirname "$0")/../common.sh"
export LD_LIBRARY_PATH=$NVML_DOUBLE_FOLDER

tunes 0 --energy best -- 3000 scale
has err "no energy was metered"
holds cuhone-profile.json "'joules' not in entries[0]['original'] and entries[0]['original']['seconds'] > 0"

printf '0 0 power 200\n0 0 energy auto\n' >trace
LAUNCH_LOG=launches NVML_DOUBLE_TRACE=trace tunes 0 --energy all --profile metered.json -- 3000 unaligned
"$PYTHON" "$tests/tune/paces.py" metered.json launches 200

# A reading above the power limit is repeated after a second, so the original runs that much longer at a stretch.
printf '0 0 limit 100\n' | cat trace - >hot
LAUNCH_LOG=hot_launches NVML_DOUBLE_TRACE=hot tunes 0 --energy best --budget 2 --profile hot.json -- 3000 scale
awk '$1 != last { last = $1; start = $2 } $2 - start > 1.5 { found = 1 } END { exit !found }' hot_launches ||
    fail "a reading above the limit was taken as it was"

# The original's energy alone would beat every candidate's. The budget is too short to meter three.
NVML_DOUBLE_TRACE=trace tunes 0 --energy best --budget 1 --profile brief.json -- 3000 scale
holds brief.json "not any('joules' in c for c in [entries[0]['original'], *entries[0]['candidates']])"
