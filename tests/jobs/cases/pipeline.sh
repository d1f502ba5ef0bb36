# shellcheck shell=bash
# Fetches and stores overlap other jobs' GPU stages, at a depth that adapts and is bounded.
# shellcheck source=tests/jobs/common.sh
source "$(dirname "$0")/../common.sh"

# write_jobs FIELDS NAME...
write_jobs() {
    local name
    for name in "${@:2}"; do echo "{\"name\": \"$name\", $1}"; done >jobs.json
    rm -f ./*.go
    : >events
}

write_jobs '"fetch": ["hold", "fetch"], "run": ["hold", "run"], "store": ["hold", "store"]' a b c d
start jobs.json --max-depth 1 --report report.json
let_go {a,b}.fetch a.run
for event in a.store b.run c.fetch; do eventually happened $event; done
not_yet d.fetch

# While b waits to store, the GPU takes no further job.
let_go b.run c.fetch
eventually grep -q '3 waiting, 0 fetching, 0 running, 1 storing' jobs.json.err
not_yet c.run
let_go all
ends 0 "$pid"
[[ $(most_at_once report.json run) == 1 && $(most_at_once report.json store) == 1 ]]
holds report.json '.depth == 1'

# Fetches that take much longer than the GPU stage run further ahead, up to the bound.
write_jobs '"fetch": ["hold", "fetch"], "run": ["true"]' a b c d e f g
let_go a.fetch
start jobs.json --max-depth 4 --report report.json
eventually happened e.fetch
let_go all
ends 0 "$pid"
holds report.json '.depth == 4'

# Quick ones do not.
write_jobs '"fetch": ["true"], "run": ["hold", "run"], "seconds": 1000' a b c
start jobs.json --report report.json
eventually grep -q '2 waiting, 0 fetching, 1 running' jobs.json.err
kill -TERM "$pid"
ends 143 "$pid"
holds report.json '.depth == 1 and (.jobs[2].attempts | length) == 0'
