#!/usr/bin/env bash
# The sensor example without a GPU: the real streaming and commands, with its kernels on the emulator.
# shellcheck source=tests/workloads/sensors/common.sh
source "$SOURCE_DIR/tests/workloads/sensors/common.sh"
hide_sensors

flags=(-DBATCH_PACKETS=100 "-I$example" "-I$SOURCE_DIR/runtime/include")
cc "${flags[@]}" "$example/generate.c" -o generate
cc "${flags[@]}" "$example/check.c" -o check
"$PYTHON" "$SOURCE_DIR/tests/workloads/run" link "$example/analyse.cu" --build "$BUILD_DIR/tests/workloads" \
    --cuhone "$CUHONE" --nvcc "$NVCC" --clangxx "$CLANGXX" --flags "${flags[@]}" \
    -include "$SOURCE_DIR/tests/workloads/sensors/emulated.h" "$RUNTIME" "$CUDA_DOUBLE" \
    "-Wl,-rpath,$(dirname "$RUNTIME"):$(dirname "$CUDA_DOUBLE")"
cp "$BUILD_DIR/tests/workloads/analyse" .
echo '{"format": 1, "kernels": [], "remarks": []}' >analyse.json
export ASAN_OPTIONS=detect_leaks=0 # the emulator never frees its fibers
demonstrate 250

# The reference could share a mistake with the kernels, but the generator knows each sensor's pattern.
"$PYTHON" - <<'PYTHON'
packets, verdicts = open("all.packets", "rb").read(), open("all.verdicts", "rb").read()
assert len(packets) == 250 * 125
assert verdicts == bytes(value for sensor in packets[::125] for value in (sensor % 16, sensor % 4))
PYTHON

for byte in 498 499; do
    { head -c $byte all.verdicts && printf '\77' && tail -c +$((byte + 2)) all.verdicts; } >wrong.verdicts
    exits 1 ./check all.packets wrong.verdicts
    has err "packet 249 has"
done
exits 1 ./check all.packets <(head -c 498 all.verdicts)
has err "no verdict for packet 249"
exits 1 ./check all.packets <(cat all.verdicts all.verdicts)
has err "more verdicts"

exits 1 ./analyse <(head -c $((31 * 125)) all.packets) short.verdicts
has err "within its survey"
head -c -1 all.packets >torn.packets
exits 1 ./analyse torn.packets torn.verdicts
exits 1 ./analyse absent.packets absent.verdicts
absent absent.verdicts
