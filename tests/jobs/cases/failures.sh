# shellcheck shell=bash
# A failed job stops no other. Stages are retried, timed out and interrupted, and leave nothing behind.
# shellcheck source=tests/jobs/common.sh
source "$(dirname "$0")/../common.sh"

cat >jobs.json <<'JOBS'
{"name": "status", "run": ["sh", "-c", "exit 3"], "store": ["mark", "store"]}
{"name": "missing", "fetch": ["no-such-program"], "run": ["mark", "run"]}
{"name": "lost", "folder": "nowhere", "run": ["true"]}
{"name": "slow", "timeout_seconds": 0.1, "run": ["sleep", "1000"]}
{"name": "flaky", "retries": 2, "fetch": ["mark", "fetch"], "run": ["sh", "-c", "[ $CUHONE_ATTEMPT = 2 ]"]}
{"name": "hopeless", "retries": 1, "run": ["true"], "store": ["false"]}
{"name": "untidy", "run": ["sh", "-c", "sleep 1000 & echo $! >leftover"]}
JOBS
exits 1 cuhone run jobs.json --report report.json --quiet
has err 'job status failed: run exited with status 3'
has err 'job missing failed: fetch did not start: cannot run no-such-program'
has err 'job lost failed: run did not start: cannot enter the folder nowhere'
has err 'job slow failed: run timed out after 0.1 s'
events_are flaky.fetch
is_dead "$(cat leftover)"
holds report.json '[.jobs[].exit_status] == [3, 127, 127, 143, 0, 1, 0]'
holds report.json '[.jobs[] | select(.status == "done").name] == ["flaky", "untidy"]'
holds report.json '[.jobs[4, 5].attempts[].stage] == ["fetch", "run", "run", "run", "store", "store"]'

printf '{"run": ["false"]}\n{"run": ["false"], "retries": 0}\n{"run": ["sleep", "1000"], "retries": 0}' >jobs.json
exits 1 cuhone run jobs.json --retries 1 --timeout 0.5 --report report.json
holds report.json '[.jobs[].attempts | length] == [2, 1, 1]'

# Ctrl-C gives every process of a stage time to tidy up. One that exits with 0 has still not finished.
cat >tidy <<'SCRIPT'
trap 'hold tidying; exit 0' TERM
mark run
while :; do sleep 0.02; done
SCRIPT
cat >jobs.json <<'JOBS'
{"name": "a", "run": ["sh", "-c", "trap 'exit 0' TERM; sh tidy & wait"], "store": ["mark", "store"]}
{"name": "b", "run": ["mark", "run"]}
JOBS
: >events
start jobs.json --grace 1000 --report report.json
eventually happened a.run
kill -INT "$pid"
eventually happened a.tidying
is_locked slot-0.lock
let_go a.tidying
ends 130 "$pid"
events_are a.run a.tidying
has jobs.json.err '--resume'
holds report.json '[.jobs[].status] == ["unfinished", "unfinished"]'

# A second Ctrl-C, or the end of the grace, kills a stage that does not listen.
echo '{"name": "deaf", "run": ["sh", "-c", "trap \"\" TERM; hold run"]}' >jobs.json
for grace in 1000 0.1; do
    : >events
    start jobs.json --grace $grace
    eventually happened deaf.run
    kill -INT "$pid"
    eventually grep -q 'interrupt again' jobs.json.err
    [[ $grace == 0.1 ]] || kill -INT "$pid"
    ends 130 "$pid"
    is_dead "$(cat deaf.run.pid)"
done
