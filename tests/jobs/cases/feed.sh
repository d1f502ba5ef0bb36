# shellcheck shell=bash
# Jobs on a pipe run as they arrive, and the journal remembers them.
# shellcheck source=tests/jobs/common.sh
source "$(dirname "$0")/../common.sh"

mkfifo pipe
cuhone run - --report report.json <pipe 2>feed.err &
pid=$!
exec 3>pipe
printf '{"name": "a", "run": ["mark", "run"]}\n\n{"name": "b", "ru' >&3
eventually happened a.run

# Another run in this folder keeps a journal of its own.
echo '{"run": ["true"]}' | exits 0 cuhone run
has err "this one's journal is cuhone.journal."

printf 'n": ["mark", "run"]}\r\n{"run": \n{"run": ["x"], "gpu": "GPU-1"}\n{"name": "c", "run": ["mark", "run"]}' >&3
exec 3>&-
ends 1 "$pid"
events_are a.run b.run c.run
has feed.err '<stdin>:4:'
holds report.json '.refused_lines == 1 and [.jobs[].status] == ["done", "done", "failed", "done"]'

# A whole job file works too, and is checked whole.
: >events
printf '{"jobs": [\n{"name": "d", "run": ["mark", "run"]}\n]}\n' | exits 0 cuhone run -
printf '{"jobs": [\n{"name": "e", "run": ["mark", "run"]},\n{}]}\n' | exits 1 cuhone run -
has err '<stdin>:3:1:'
printf '{"run": [\n{"name": "f", "run": ["mark", "run"]}\n' | exits 1 cuhone run -
events_are d.run f.run

: >events
cuhone run - <pipe 2>feed.err &
pid=$!
printf '{"run": ["%s", "%s"]}\n' mark first hold second mark third >sent
cat sent >pipe
eventually happened job-2.second
kill -9 "$pid"
ends 137 "$pid"
eventually is_dead "$(cat job-2.second.pid)"
let_go all
cp cuhone.journal killed

# resumed EVENT...: the sender may send nothing, everything again, or new jobs under old names.
resumed() {
    cp killed cuhone.journal
    : >events
    exits 0 cuhone run - --resume
    events_are "$@"
}
resumed job-2.second job-3.third </dev/null
resumed job-2.second job-3.third < <(cat sent)
resumed job-2.second job-3.third job-1.2.fourth < <(echo '{"run": ["mark", "fourth"]}')
