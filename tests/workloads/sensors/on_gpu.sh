#!/usr/bin/env bash
# The sensor example as the manual builds it, at its full size.
# shellcheck source=tests/workloads/sensors/common.sh
source "$SOURCE_DIR/tests/workloads/sensors/common.sh"
skip_without_gpu

exits 0 "$CMAKE" --build "$BUILD_DIR" --target sensors
cp "$BUILD_DIR"/examples/sensors/{analyse,analyse.json,check,generate} .
demonstrate 1000000
exits 0 cuhone history export --table outcomes --format csv
grep -q '"measure_distances","twin"' out || fail "no twin ran: $(cat out)"
