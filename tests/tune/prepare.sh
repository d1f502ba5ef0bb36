#!/usr/bin/env bash
# Builds program.cu for the emulator, as it is and as a tuning build.
# shellcheck source=tests/tune/common.sh
source "$(dirname "$0")/common.sh"

mkdir -p "$FIXTURE"
hone "$tests/tune/program.cu" tuning.cu --candidates 4

# With SABOTAGE=twin, the last candidate of `scale` gets a wrong factor. With SABOTAGE=original, the original
# gets a new one each time.
sed -i -e '/cuhone_which == 3/,/return cuhone_outcome/s/ in, factor,/ in, sabotages("twin") ? -factor : factor,/' \
    -e '/cuhone_kernel<<</s/ in, factor,/ in, sabotages("original") ? rand() : factor,/' \
    -e '/^struct Pair/i static bool sabotages(const char *who) { return getenv("SABOTAGE") && !strcmp(getenv("SABOTAGE"), who); }' \
    tuning.cu

sed -i '/scale_try_.*_ask(int /,/(void)n;/s/(void)n;/& if (cuhone_ask == CUHONE_ASK_LAUNCH) log_launch(cuhone_which);/' \
    tuning.cu
emulate tuning.cu "$tuning" -include "$tests/tune/launch_log.h"
emulate "$tests/tune/program.cu" "$plain"
"$CLANGXX" -c -I"$tests/../runtime/include" "$tests/tune/hooks.cpp" -o "$FIXTURE/hooks.o"
