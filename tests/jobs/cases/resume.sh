# shellcheck shell=bash
# After any death, --resume loses no job and repeats no finished stage.
# shellcheck source=tests/jobs/common.sh
source "$(dirname "$0")/../common.sh"

cat >jobs.json <<'JOBS'
{"name": "a", "run": ["mark", "run"]}
{"name": "b", "run": ["mark", "run"], "store": ["hold", "store"]}
{"name": "c", "run": ["hold", "run"]}
{"name": "d", "run": ["mark", "run"]}
JOBS
start jobs.json
eventually happened b.store
eventually happened c.run
exits 1 cuhone run jobs.json --resume
has err 'another cuhone run is using the journal'
kill -9 "$pid"
ends 137 "$pid"
eventually is_dead "$(cat c.run.pid)"
cp jobs.json.journal unfinished

printf '{"event": "finished", "name": "c", "st' >>jobs.json.journal
let_go all
: >events
exits 0 cuhone run jobs.json --resume
sort -o events events
events_are b.store c.run d.run
has err '3 done, 1 done earlier'

# Only what has changed runs again, and a new limit is no change.
: >events
sed -i 's/"hold", "store"/"mark", "elsewhere"/; s/"name": "a"/&, "retries": 3/' jobs.json
exits 0 cuhone run jobs.json --resume
exits 0 cuhone run jobs.json --resume
events_are b.elsewhere

# Without --resume everything runs, and the record of unfinished work is kept.
: >events
cp unfinished jobs.json.journal
exits 0 cuhone run jobs.json
happened a.run
cmp unfinished jobs.json.journal.old

# A failed job gets another try.
echo '{"name": "e", "run": ["mark", "run"], "store": ["rm", "needed"]}' >jobs.json
: >events
exits 1 cuhone run jobs.json
touch needed
exits 0 cuhone run jobs.json --resume
events_are e.run

# What it cannot read, it leaves as it is.
refuses() {
    cp kept journal
    exits 1 cuhone run jobs.json --journal journal "${@:2}"
    has err "$1"
    cmp kept journal
}
echo '{"journal": "cuhone run", "format": 2}' >kept
refuses 'use a newer cuhone'
refuses 'use a newer cuhone' --resume
printf 'my thesis' >kept
refuses 'is not a journal'
sed '3s/.*/rubbish/' unfinished >kept
refuses 'journal:3: this line is damaged' --resume

# Nothing runs that the journal could not record.
: >events
for name in $(seq 300); do echo "{\"name\": \"$name\", \"run\": [\"mark\", \"run\"]}"; done >jobs.json
(ulimit -f 1 && exits 1 cuhone run jobs.json --quiet)
has err 'cannot write the journal'
events_are ''

# Killed at whatever moment, again and again. Only a stage that was under way can run twice.
rm jobs.json.journal
has_events() { (($(wc -l <events) >= $1)); }
for count in 20 60 100 140 180; do
    start jobs.json --resume
    eventually has_events $count
    kill -9 "$pid" 2>/dev/null || true
    wait "$pid" 2>/dev/null || true
done
exits 0 cuhone run jobs.json --resume
[[ $(sort -u events | wc -l) == 300 && $(wc -l <events) -le 305 ]]
[[ $(grep -c '"finished"' jobs.json.journal) == 300 ]]
