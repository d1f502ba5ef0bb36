# shellcheck shell=bash
# A bad job file is refused before anything runs, with the place and the cause.
# shellcheck source=tests/jobs/common.sh
source "$(dirname "$0")/../common.sh"

# refused JOB MESSAGE: the job is the second of its file.
refused() {
    printf '{"jobs": [\n{"name": "a", "run": ["mark", "run"]},\n%s\n]}\n' "$1" >jobs.json
    exits 2 cuhone run jobs.json --slots 1 --slot-memory 1000
    has err "jobs.json:$2"
}

refused '{"run": "./app x"}' '3:9: "run" must be a list of arguments, not shell text'
refused '{"run": ["sleep", 1]}' '3:9: "run" must be a list of strings; put item 2 in quotes'
refused '{"run": [""]}' '3:9: "run" must start with a program'
refused '{"run": []}' '3:1: job "job-2" needs "run"'
refused '{"name": "é", "run": ["x"], "stroe": ["y"]}' '3:38: "stroe" is not a field of a job; those are name, fetch'
refused '{"name": "a", "run": ["x"]}' '3:1: the job on line 2 is named "a" too'
refused '{"name": "a\nb", "run": ["x"]}' '3:10: "name" must not hold control characters'
refused '{"run": ["x"], "run": ["y"]}' '3:20: this is not JSON: duplicate object key'
refused '{"run": ["x"]},' '4:1: this is not JSON'
refused '{"run": ["a\u0000b"]}' '3:19: this is not JSON'
refused '{"run": ["x"], "retries": -1}' '3:27: "retries" must be a whole number'
refused '{"run": ["x"], "gpu_memory_mib": "4000"}' '3:34: "gpu_memory_mib" must be a whole number'
refused '{"run": ["x"], "timeout_seconds": 0}' '3:35: "timeout_seconds" must be a number of seconds above 0'
refused '{"run": ["x"], "environment": {"N": 1}}' '3:31: "environment" must hold strings'
refused '{"run": ["x"], "architecture": "ampere"}' '3:32: "architecture" must name an architecture'
refused '{"run": ["x"], "gpu_memory_mib": 1001}' '3: job "job-2" needs 1001 MiB of GPU memory, and this node has slot-0 (1000 MiB)'
refused '{"run": ["x"], "gpu": "GPU-1"}' '3: job "job-2" asks for the GPU GPU-1'
refused '7' '3:1: a job is an object'

echo '{"format": 2, "tasks": []}' >jobs.json
exits 2 cuhone run jobs.json
has err 'jobs.json:1:12: this is format 2'
printf '{"run": ["mark", "run"]}\n{"run": 1}\n' >jobs.json
exits 2 cuhone run - <jobs.json
has err '<stdin>:2:9:'
echo >jobs.json
exits 2 cuhone run jobs.json
has err 'jobs.json:1:1: the file is empty'
exits 2 cuhone run missing.json
has err 'cannot read missing.json'
exits 2 cuhone run /dev/zero
has err 'larger than 64 MiB'

echo '{"run": ["mark", "run"]}' >jobs.json
exits 2 cuhone run jobs.json --report jobs.json
exits 2 cuhone run jobs.json --report nowhere/report.json
exits 2 cuhone run jobs.json --report report.pdf
exits 2 cuhone run jobs.json --slots 0
exits 2 cuhone run jobs.json --resume --no-journal
absent jobs.json.journal
CUHONE_LOCK_DIR=$PWD/jobs.json exits 1 cuhone run jobs.json
has err 'set CUHONE_LOCK_DIR'
events_are ''

# However it was saved.
printf '{"jobs": [\n\t{"run": ["echo", "café"], "store": null, "retries": 1.0}\n]}' >plain
sed 's/$/\r/' plain >'with CRLF'
{ printf '\xEF\xBB\xBF' && cat plain; } >BOM
iconv -f UTF-8 -t LATIN1 plain >Latin-1
iconv -f UTF-8 -t UTF-16 plain >wide
for file in plain 'with CRLF' BOM Latin-1 wide; do
    exits 0 cuhone run "$file"
    [[ $(cat out) == café ]] || fail "$file gave $(cat out)"
done
