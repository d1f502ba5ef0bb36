# shellcheck shell=bash disable=SC2016
# The published MTBF figures and placement, and a batch's way from its submission to its end.
# shellcheck source=tests/cluster/slurm.sh
source "$(dirname "$0")/../slurm.sh"
start_slurm

# record FAILURES_OF_A ... FAILURES_OF_H
record() {
    local node separator=
    {
        echo '{"nodes": ['
        for node in {a..h}; do
            echo "$separator{\"name\": \"$node\", \"hours\": 720, \"failures\": $1}"
            separator=,
            shift
        done
        echo ']}'
    } >record.json
    exits 0 cuhone nodes --import record.json
    exits 0 cuhone nodes
}
record 0 0 0 0 0 0 0 0 && has out "0 failures in 5760.0 node-hours: MTBF over 1561 h (95%)" && has out "over 195 h"
record 2 2 1 1 0 0 0 0 && has out "6 failures in 5760.0 node-hours: MTBF 960 h (95%: 441 h to 2616 h)"
record 2 1 0 0 0 0 0 0 && has out "MTBF 1920 h"
record 1 1 0 0 0 0 0 0 && has out "MTBF 2880 h"
record 2 1 1 0 0 0 0 0 && has out "MTBF 1440 h"

# Each job keeps its node until all eight have one.
together='echo $SLURMD_NODENAME >>$0.node; until [ -e go ]; do sleep 0.1; done'
{
    job clustering "$together" '"class": "balanced"'
    job elimination "$together" '"class": "balanced"'
    job fft "$together" '"class": "weakly compute-bound"'
    job product "$together" '"class": "memory"'
    job reduction "$together" '"class": "memory-bound"'
    job neighbours "$together" '"class": "balanced"'
    job network "$together" '"class": "compute"'
    job kmeans "$together" '"class": "memory", "features": ["float-atomics"]'
} >workloads.json
exits 0 cuhone submit --dry-run workloads.json
has out "kmeans: g (gtx970"
has out "not a,b: is sm_13, and float-atomics needs sm_20"
has out "is newer, and balanced jobs go to the oldest GPU"
quietly squeue -h

job large true '"gpu_memory_mib": 5000' | cat workloads.json - >misfit.json
exits 1 cuhone submit misfit.json
has err "misfit.json:9: job 'large' fits nowhere"
has err "not g,h: has 4096 MiB of GPU memory, and the job needs 5000"
quietly squeue -h

exits 0 cuhone submit --detach workloads.json
all_started() { [[ $(cat ./*.node 2>/dev/null | wc -l) == 8 ]]; }
eventually all_started
is "$(sort {clustering,elimination,neighbours}.node | xargs)" "a b c"
[[ $(cat kmeans.node) == [gh] ]] || fail "k-means ran on $(cat kmeans.node)"
is "$(figure '[n["active_seconds"] > 0 and n["celsius"] for n in nodes.values()].count(35)')" 8
touch go
exits 0 cuhone submit --resume --poll 0.3 workloads.json
has out "8 jobs done, 0 failed"

# Slurm requeues a job whose node dies just after its end. It neither runs nor is recorded again.
is_over() { [[ $(squeue -h -t all -n kmeans -o %T) == COMPLETED ]]; }
eventually is_over
scontrol requeue "$(squeue -h -t all -n kmeans -o %i)"
eventually is_over
exits 0 cuhone nodes
is "$(wc -l <kmeans.node) $(query 'SELECT count(*) FROM attempts')" "1 8"
is "$(figure 'cluster["job_joules"] > 0 and nodes["h"]["gpu"]')" "GeForce gtx970"

# Names, arguments and folders are text, to Slurm and to the shell.
odd='h %j $(touch x) `touch x`'
printf '%s\n' '{"name": "--a/$(touch x) %j", "run": ["echo", "$(touch x) *"]}' >odd.json
job mistaken 'exit 3' >>odd.json
exits 1 cuhone submit --poll 0.3 --cluster-history "$odd" odd.json -- --time=5
has "$odd"/batches/*/1.log '$(touch x) *'
has out "mistaken: failed on"
has out "1 job done, 1 failed"
is "$(query 'SELECT count(*) FROM failures' "$odd/history.db")" 0
absent x

job endless 'touch started; sleep 1000' >endless.json
exits 1 cuhone submit --resume endless.json
has err "have not been submitted"
exits 1 cuhone submit endless.json -- --no-such-option
has err "sbatch failed"
exits 0 cuhone submit --detach --resume endless.json
eventually test -e started
exits 0 cuhone submit --cancel endless.json
exits 1 cuhone submit --resume --poll 0.3 endless.json
has out "endless: failed by --cancel"
exits 0 cuhone submit --detach endless.json
scancel --name endless
exits 1 cuhone submit --resume --poll 0.3 endless.json
has out "endless: failed in Slurm as CANCELLED"
is "$(figure 'cluster["failures"]')" 4

# A waiting job leaves a node that goes down.
job moved 'echo $SLURMD_NODENAME >moved.node' '"class": "balanced", "architecture": "sm_30"' >moved.json
exits 0 cuhone submit --detach --cluster-history fresh moved.json -- --hold
is "$(squeue -h -n moved -o %x)" a,b,d,e,f,g,h
scontrol update NodeName=c State=DOWN Reason="power supply"
exits 0 cuhone submit --resume --detach --cluster-history fresh moved.json
is "$(squeue -h -n moved -o %x)" a,b,c,g,h
exits 0 cuhone nodes --failures --cluster-history fresh
has out "c     down (power supply)"

# A job whose only node rests waits for it, until another that it fits comes back.
scontrol update NodeName=g State=DRAIN Reason="new fans"
scontrol update NodeName=h State=DOWN Reason="power supply"
exits 0 cuhone nodes --cluster-history fresh
scontrol update NodeName=h State=RESUME
eventually state_is h 'idle$'
job patient true '"gpu_memory_mib": 4000' >patient.json
cuhone submit --poll 0.3 --rest 1000 --cluster-history fresh patient.json >out 2>err &
follower=$!
is_delayed() { [[ $(squeue -h -n patient -o %r) == BeginTime ]]; }
eventually is_delayed
scontrol update NodeName=g State=RESUME
eventually grep -q "patient: done" out
wait $follower
is "$(query 'SELECT node FROM attempts' fresh/history.db)" g
