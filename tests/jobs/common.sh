# shellcheck shell=bash
# Gives a case no GPU, and stages that it can hold and let go.
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"

hide_sensors
unset CUDA_VISIBLE_DEVICES
trap 'jobs -p | xargs -r kill -9 2>/dev/null || true; rm -rf "$sandbox"' EXIT

# `mark WORD` appends JOB.WORD to the file `events`. `hold WORD` does, and then waits for the file JOB.WORD.go.
mkdir "$sandbox/bin"
PATH=$sandbox/bin:$PATH
cat >"$sandbox/bin/mark" <<'SCRIPT'
#!/bin/sh
echo "$CUHONE_JOB.$1" >>events
SCRIPT
cat >"$sandbox/bin/hold" <<'SCRIPT'
#!/bin/sh
echo $$ >"$CUHONE_JOB.$1.pid"
echo "$CUHONE_GPU" >"$CUHONE_JOB.gpu"
mark "$1"
until [ -e "$CUHONE_JOB.$1.go" ] || [ -e all.go ] || [ ! -e events ]; do sleep 0.02; done
SCRIPT
chmod +x "$sandbox"/bin/*
touch events

happened() { grep -qxF -- "$1" events; }
not_yet() { ! happened "$1" || fail "$1 has happened:"$'\n'"$(cat events)"; }
let_go() { touch "${@/%/.go}"; }
events_are() { [[ $(xargs <events) == "$*" ]] || fail "the events are: $(xargs <events)"; }
is_dead() { [[ ! -e /proc/$1 ]] || grep -qs '^State:.*Z' "/proc/$1/status"; }
is_locked() { ! flock -n "$CUHONE_LOCK_DIR/cuhone-$1" true; }

# start FILE [OPTIONS]: runs it in the background, as process $pid, with its messages in FILE.err.
start() {
    : >"$1.err" # now, so that nobody reads an earlier run's
    cuhone run "$@" 2>>"$1.err" &
    # shellcheck disable=SC2034 # the cases read it
    pid=$!
}

# ends STATUS PID
ends() {
    local status=0
    wait "$2" 2>/dev/null || status=$?
    [[ $status == "$1" ]] || fail "status $status instead of $1"$'\n'"$(tail ./*.err)"
}

# holds FILE CONDITION: a jq expression is true of the file.
holds() { jq -e "$2" "$1" >/dev/null || fail "not true of $1: $2"$'\n'"$(head -c 3000 "$1")"; }

# The most attempts at a stage that were ever under way together, in a report.
most_at_once() {
    jq --arg stage "$2" '[.jobs[].attempts[] | select(.stage == $stage)] as $all
        | [$all[] | .start as $at | [$all[] | select(.start <= $at and $at < .end)] | length] | max' "$1"
}
