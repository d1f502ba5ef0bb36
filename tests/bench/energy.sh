# shellcheck shell=bash
# Runs energy.cpp against the double of NVML.
# shellcheck source=tests/cli/common.sh
source "$SOURCE_DIR/tests/cli/common.sh"
here=$SOURCE_DIR/tests/bench

cat >burst.trace <<'TRACE'
0 0 limit 700
0 0 power 2000
0 0 energy auto
1 0 power 200
TRACE
"$here/nvcc" "$here/energy.cpp" -o energy
hide_sensors
NVML_DOUBLE_TRACE=burst.trace ./energy
