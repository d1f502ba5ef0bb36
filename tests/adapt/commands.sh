#!/usr/bin/env bash
# The limits of `cuhone meter` and `cuhone run` reach the program, from an installation with a space in its path.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

prefix="$sandbox/my tools"
install -D "$CUHONE" "$prefix/bin/cuhone"
install -D "$PACER" "$prefix/lib/cuhone/cuhone-pacer.so"
install "$(dirname "$PACER")/../libcuhone.so.0" "$prefix/lib"
PATH=$prefix/bin:$PATH
export HOME=$sandbox XDG_DATA_HOME=$sandbox
export LD_LIBRARY_PATH=$DRIVER_FOLDER:$NVML_FOLDER NVML_DOUBLE_TRACE=$PWD/trace
echo '0 0 power 100' >trace

# With no sensor to hold it by, the pacer names the limit that it was given.
exits 0 cuhone meter --max-temperature 70.5 -- "$LAUNCHER" once
has err "cannot hold 70.5 C"

echo '{"jobs": [{"run": ["launcher", "once"], "environment": {"LD_PRELOAD": "libm.so.6"}}]}' >jobs.json
ln -s "$LAUNCHER" "$prefix/bin/launcher"
exits 0 cuhone run jobs.json --no-journal --slots 1 --max-temperature 71
has err "cannot hold 71 C"

LD_PRELOAD=libm.so.6 exits 0 cuhone meter --max-power=400 --min-performance 55 -- env
has out CUHONE_MAX_POWER=400
has out CUHONE_MIN_PERFORMANCE=55
has out LD_PRELOAD=libm.so.6:cuhone-pacer.so
lacks out CUHONE_MAX_TEMPERATURE
exits 0 cuhone meter -- printenv LD_PRELOAD
lacks out cuhone-pacer.so

exits 2 cuhone meter --min-performance 101 -- true
has err "--min-performance: '101' is not a number from 1 to 100"
rm "$prefix/lib/cuhone/cuhone-pacer.so"
exits 1 cuhone meter --max-power 400 -- touch ran
has err "reinstall cuhone"
absent ran
