# shellcheck shell=bash
# Jobs share a GPU only while their declared memory fits, also across runs.
# shellcheck source=tests/jobs/common.sh
source "$(dirname "$0")/../common.sh"

job() { echo "{\"name\": \"$1\", \"run\": [\"hold\", \"run\"], \"gpu_memory_mib\": $2}"; }
slot=(--slots 1 --slot-memory 1000)

{ job a 400 && job b 400 && job c 400 && job alone null && job d 100; } >jobs.json
start jobs.json "${slot[@]}" --report report.json
eventually happened a.run
eventually happened b.run
let_go a.run
eventually happened c.run
let_go all
ends 0 "$pid"
[[ $(most_at_once report.json run) == 2 ]]
holds report.json '[.jobs[].attempts[0]] | .[2].start >= .[0].end and .[3].start >= ([.[1, 2].end] | max) and .[4].start >= .[3].end'

# What is free need not be in one piece.
rm all.go
{ job e 300 && job f 400 && job g 300; } >first.json
job h 600 >second.json
start first.json "${slot[@]}"
first=$pid
eventually happened g.run
start second.json "${slot[@]}"
eventually is_locked slot-0.queue
let_go e.run
eventually grep -q 'e is done' first.json.err
eventually grep -q 'another process holds' second.json.err
not_yet h.run
let_go g.run
eventually happened h.run
let_go all
ends 0 "$first"
ends 0 "$pid"

# Without a size, nothing shows that they fit.
exits 0 cuhone run first.json --slots 2 --report report.json
holds report.json '[.jobs[].attempts[0]] | .[0].gpu != .[1].gpu and .[2].start >= ([.[0, 1].end] | min)'
