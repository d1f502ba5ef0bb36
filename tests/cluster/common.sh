# shellcheck shell=bash
# Adds to the common ground: the double of NVML, and ways to write and count jobs.
cases=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
# shellcheck source=tests/cli/common.sh
source "$cases/../cli/common.sh"

unset CUDA_VISIBLE_DEVICES SLURMD_NODENAME
hide_sensors
history=$XDG_STATE_HOME/cuhone/cluster
patience_seconds=240 poll_seconds=0.2 # Slurm is slow

# is ACTUAL WANTED
is() { [[ $1 == "$2" ]] || fail "'$1' instead of '$2'"; }

# job NAME SHELL_TEXT [MORE_FIELDS]: a line of a job file. The text finds the name in $0.
job() { printf '{"name": "%s", "run": ["sh", "-c", "%s", "%s"]%s}\n' "$1" "$2" "$1" "${3:+, $3}"; }

# query SQL [DATABASE]: the rows, as words.
query() {
    python3 -c 'import sqlite3, sys
with sqlite3.connect(sys.argv[2], timeout=60) as database:
    print(*(value for row in database.execute(sys.argv[1]) for value in row))' "$1" "${2:-$history/history.db}"
}

# figure EXPRESSION [OPTIONS]: of `cluster` and of `nodes` by name, as `cuhone nodes --json` gives them.
figure() {
    cuhone nodes --json "${@:2}" | python3 -c 'import json, sys
listing = json.load(sys.stdin)
print(eval(sys.argv[1], {"cluster": listing["cluster"], "nodes": {n["name"]: n for n in listing["nodes"]}}))' "$1"
}

# sound_gpu INDEX NAME ARCHITECTURE MIB: lines for the double.
sound_gpu() {
    printf "0 $1 %s\n" "name $2" "architecture $3" "memory $(($4 << 20))" "used 0" "temperature 35" "power 50" \
        "uncorrected 0" "processes none"
}
