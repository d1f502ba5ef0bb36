# shellcheck shell=bash
# A job's needs and class come from its report, its metered runs and the job file.
# shellcheck source=tests/cluster/common.sh
source "$(dirname "$0")/../common.sh"

export NVML_DOUBLE_TRACE=$PWD/gpus.trace SLURMD_NODENAME=here
{ sound_gpu 0 "Tesla T4" 75 15360 && sound_gpu 1 "NVIDIA H200" 90 143771; } >gpus.trace
ln -s /bin/true app
# explain STATUS FIELDS
explain() {
    echo "{\"name\": \"a\", $2}" >jobs.json
    exits "$1" cuhone submit --local --dry-run jobs.json
}

write_scale real.cu
exits 0 cuhone opt real.cu -o honed.cu --report real.json
explain 0 '"run": ["./app"], "report": "real.json"'
has out "a: here:1"
has out "memory-bound by its report"

# The kernel that is slowest as it stands is quick as a twin.
cat >scale.json <<'REPORT'
{"format": 1, "remarks": [], "kernels": [
 {"name": "product", "file": "app.cu", "line": 1, "status": "rewritten", "remarks": [],
  "forecast": {"class": "compute-bound", "seconds": 9},
  "twins": [{"name": "product_honed", "recipe": "", "when": "", "threads": 256, "registers": 72, "spill_bytes": 0,
             "shared_bytes": 4096, "occupancy": 0.5, "predicted_gain": 9,
             "after": {"class": "compute-bound", "seconds": 1}}]},
 {"name": "scale", "file": "app.cu", "line": 9, "status": "unchanged", "remarks": [], "twins": [],
  "forecast": {"class": "weakly memory-bound", "seconds": 2}}]}
REPORT
explain 0 '"run": ["./app"], "report": "scale.json"'
has out "a: here:1"
has out "memory-bound by its report, 72 registers a thread, 4096 shared bytes"

sed -E 's/"shared_bytes": [0-9]+/"shared_bytes": 100000/' scale.json >shared.json
explain 0 '"run": ["./app"], "report": "shared.json", "class": "balanced"'
has out "balanced by the job file"
has out "not here:0: has 65536 bytes of shared memory, and the job needs 100000"

# The double runs no kernels, so the metered run is given some.
exits 0 cuhone meter -- ./app "one input"
runs=$XDG_STATE_HOME/cuhone/runs.db
query "UPDATE runs SET seconds = 600" "$runs"
query "INSERT INTO kernels (run, position, seconds, class) VALUES (1, 0, 5, 'memory-bound'),
    (1, 1, 3, 'weakly compute-bound'), (1, 2, 3, 'compute-bound'), (1, 3, 9, NULL)" "$runs"
explain 0 '"run": ["./app", "one input"], "report": "scale.json"'
has out "compute-bound by its metered history"
has out "about 10 min"
explain 0 '"run": ["./app", "another"]'
has out "compute-bound by its metered history"
lacks out "about"
explain 0 '"run": ["./other"]'
has out "no known class"

explain 1 '"run": ["./app"], "architecture": "sm_100"'
has err "not here:1: is sm_90, and the job needs sm_100"
explain 1 '"run": ["./app"], "features": ["infiniband"]'
has err "not here:[0-1]: lacks the feature 'infiniband'"
explain 2 '"run": "./app",'
has err "jobs.json:1:"
explain 2 '"run": ["./app"], "class": "fast"'
has err "jobs.json:1: job 'a': 'fast' is no class"
explain 2 '"run": ["./app"], "report": "gpus.trace"'
has err "jobs.json:1: job 'a': its report cannot be used"
