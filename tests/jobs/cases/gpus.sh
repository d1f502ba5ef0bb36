# shellcheck shell=bash
# All visible GPUs are used, each job sees only its own, and its energy is reported.
# shellcheck source=tests/jobs/common.sh
source "$(dirname "$0")/../common.sh"

export NVML_DOUBLE_TRACE=$PWD/trace
cat >trace <<'TRACE'
0 0 uuid GPU-aaaa
0 0 memory 8589934592
0 0 power 100
0 0 energy auto
0 1 uuid GPU-bbbb
0 1 memory 17179869184
0 1 power 300
0 1 energy auto
TRACE

# The jobs that wait for one GPU do not hold up the other.
cat >jobs.json <<'JOBS'
{"name": "a", "gpu": "GPU-aaaa", "fetch": ["true"], "run": ["hold", "run"]}
{"name": "b", "gpu": "GPU-aaaa", "fetch": ["true"], "run": ["printenv", "CUDA_VISIBLE_DEVICES"]}
{"name": "c", "gpu": "GPU-aaaa", "fetch": ["true"], "run": ["true"]}
{"name": "large", "gpu_memory_mib": 12000, "fetch": ["true"], "run": ["hold", "run"]}
JOBS
start jobs.json --logs logs --report report.json
eventually happened a.run
eventually happened large.run
is_locked GPU-aaaa.lock
is_locked GPU-bbbb.lock
sleep 0.5 # for the energy counter to move
let_go all
ends 0 "$pid"
[[ $(cat logs/b.log) == GPU-aaaa && $(cat large.gpu) == GPU-bbbb ]]
holds report.json '.jobs[0] | .joules / .run_seconds | . > 50 and . < 170'
holds report.json '.jobs[3] | .joules / .run_seconds | . > 170 and . < 500'
holds report.json '.joules >= ([.jobs[].joules] | add)'

# Jobs that share a GPU share its energy.
printf '{"name": "%s", "gpu_memory_mib": 2000, "run": ["sleep", "0.5"]}\n' a b c >jobs.json
CUDA_VISIBLE_DEVICES=GPU-bb exits 0 cuhone run jobs.json --report report.json
holds report.json 'all(.jobs[]; .gpu == "GPU-bbbb")'
holds report.json '([.jobs[].joules] | add) / .joules | . > 0.7 and . <= 1.0001'

# Two contexts would not fit beside 16,000 MiB, and nothing fits beside another program's 15 GiB.
printf '{"name": "%s", "gpu_memory_mib": 8000, "run": ["sleep", "0.1"]}\n' a b >jobs.json
exits 0 cuhone run jobs.json --report report.json
holds report.json '[.jobs[].gpu] == ["GPU-aaaa", "GPU-bbbb"]'
CUDA_VISIBLE_DEVICES=GPU-bbbb exits 0 cuhone run jobs.json --report report.json
[[ $(most_at_once report.json run) == 1 ]]
echo '0 1 used 16106127360' >>trace
sed -i s/8000/2000/ jobs.json
CUDA_VISIBLE_DEVICES=GPU-bbbb exits 0 cuhone run jobs.json --report report.json
[[ $(most_at_once report.json run) == 1 ]]

CUDA_VISIBLE_DEVICES='' exits 0 cuhone run jobs.json
has err 'found no GPU'

# Numbers count in CUDA's order, which here is not NVML's, and the list ends at one that is no GPU.
first=GPU-00000000-0000-0000-0000-000000000000 second=GPU-01010101-0101-0101-0101-010101010101
printf '0 0 uuid %s\n0 1 uuid %s\n' $second $first >trace
printf '{"name": "%s", "run": ["printenv", "CUDA_VISIBLE_DEVICES"]}\n' a b >jobs.json
sees() {
    CUDA_VISIBLE_DEVICES=$1 LD_LIBRARY_PATH=$CUDA_DOUBLE:$LD_LIBRARY_PATH exits 0 cuhone run jobs.json
    [[ $(sort out | xargs) == "${*:2}" ]] || fail "with $1 the jobs saw $(xargs <out)"
}
sees 0 $first $first
sees 1,0 $first $second
sees 1,7,0 $second $second
