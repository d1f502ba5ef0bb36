# shellcheck shell=bash
# shellcheck source=tests/cli/common.sh
source "$SOURCE_DIR/tests/cli/common.sh"

example=$SOURCE_DIR/examples/sensors

# demonstrate PACKETS: each of the three ways must have checked all of its packets.
demonstrate() {
    exits 0 "$example/demo" "$1" --local --rest 0
    has out "all.verdicts: all $1 verdicts equal"
    [[ $(grep -c "th.verdicts: all $(($1 / 2)) verdicts equal" out) == 4 ]] || fail "a feed went unchecked: $(cat out)"
    [[ -s meter.html && -s timeline.html ]] || fail "a report is missing"
}
