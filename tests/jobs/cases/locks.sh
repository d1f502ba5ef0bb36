# shellcheck shell=bash
# Separate runs take turns on a GPU, and any death frees it.
# shellcheck source=tests/jobs/common.sh
source "$(dirname "$0")/../common.sh"

printf '{"name": "%s", "run": ["hold", "run"]}\n' a1 a2 >a.json
echo '{"name": "b", "run": ["hold", "run"]}' >b.json

# The run that waits gets the GPU before the one that had it gets it again.
start a.json
first=$pid
eventually happened a1.run
start b.json
eventually grep -q 'another process holds .*cuhone-slot-0.lock' b.json.err
not_yet b.run
let_go all
ends 0 "$first"
ends 0 "$pid"
events_are a1.run b.run a2.run

# The stage's own children die with the run.
rm all.go
: >events
echo '{"name": "a", "run": ["sh", "-c", "hold run; true"]}' >a.json
start a.json
first=$pid
eventually happened a.run
start b.json
eventually is_locked slot-0.queue
kill -9 "$first"
eventually happened b.run
eventually is_dead "$(cat a.run.pid)"

kill -9 "$(cat b.run.pid)"
ends 1 "$pid"
has b.json.err 'run died of signal 9'
if is_locked slot-0.lock; then fail 'the lock is held'; fi

# A daemon that a job started does not keep the lock.
cat >a.json <<'JOBS'
{"name": "c", "run": ["sh", "-c", "setsid hold daemon & until grep -q daemon events; do sleep 0.02; done"]}
{"name": "d", "run": ["mark", "run"]}
JOBS
exits 0 cuhone run a.json
happened d.run
let_go c.daemon
