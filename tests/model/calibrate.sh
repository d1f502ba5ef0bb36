# shellcheck shell=bash
# On a GPU, `cuhone calibrate` writes a description that --device takes, with its levels of memory in order.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"
skip_without_gpu
exits 0 cuhone calibrate -o measured.json
exits 0 cuhone --device measured.json --version
jq -e '.l1_cycles < .l2_cycles and .l2_cycles < .dram_cycles and .l2_bytes_per_second > .dram_bytes_per_second' measured.json
