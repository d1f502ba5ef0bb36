# shellcheck shell=bash disable=SC2016
# A GPU's fault moves the job and rests the node, a job's own does not, and the health check drains nodes.
# shellcheck source=tests/cluster/slurm.sh
source "$(dirname "$0")/../slurm.sh"

install -D "$cases/../../share/slurm/health-check" "$sandbox/prefix/share/cuhone/slurm/health-check"
install /dev/stdin "$sandbox/check" <<CHECK
#!/bin/sh
[ -e $sandbox/check-\$SLURMD_NODENAME ] || exit
export SLURM_CONF=$SLURM_CONF LD_LIBRARY_PATH=$NVML_DOUBLE NVML_DOUBLE_TRACE=$slurm/\$SLURMD_NODENAME.trace
$sandbox/prefix/share/cuhone/slurm/health-check
echo >>$sandbox/check-\$SLURMD_NODENAME
CHECK
# The first launch on a GTX 680 fails.
install /dev/stdin "$sandbox/prolog" <<PROLOG
#!/bin/sh
[ ! -e $sandbox/unlaunched ] || exit 0
case \$SLURMD_NODENAME in [def]) echo \$SLURMD_NODENAME >$sandbox/unlaunched && exit 1 ;; esac
PROLOG
start_slurm "Prolog=$sandbox/prolog" "HealthCheckProgram=$sandbox/check" HealthCheckInterval=1

# breaks_once NAME CLASS TRACE_LINES THEN: a job that breaks the first GPU that it gets.
breaks_once() {
    job "$1" "echo \$SLURMD_NODENAME >>\$0.nodes; [ -e \$0.broke ] && exit; touch \$0.broke; \
printf '$3\\\\n' >>\$NVML_DOUBLE_TRACE; $4" "\"class\": \"$2\""
}
{
    breaks_once xid memory '0 0 xid 79' 'exit 1'
    breaks_once ecc balanced '0 0 uncorrected 2' 'sleep 1000'
    breaks_once heat balanced '0 0 temperature 96' 'sleep 1000'
    breaks_once own compute '0 0 xid 31' 'exit 1'
    job plain true '"class": "compute"'
} >jobs.json
exits 1 cuhone submit --poll 0.3 jobs.json
has out "4 jobs done, 1 failed"
has err "Slurm could not launch job"
scontrol update NodeName="$(cat "$sandbox/unlaunched")" State=RESUME
has out "own: failed on $(cat own.nodes)"
for name in xid ecc heat; do is "$(sort -u $name.nodes | wc -l)" 2; done
xid=$(head -n 1 xid.nodes) ecc=$(head -n 1 ecc.nodes) heat=$(head -n 1 heat.nodes)
has out "node $xid failed: Xid 79"
has out "node $ecc failed: uncorrected ECC errors: 2"
has out "node $heat failed: overheated at 96 C"
is "$(figure 'cluster["failures"]')" 3
cat "$history"/batches/*/*.log >logs
lacks logs "cannot move"

# The node rests. A history that does not know that sends it a job, which moves though nobody follows it.
for name in one two; do job $name 'echo $SLURMD_NODENAME >>$0.nodes' '"gpu_memory_mib": 4000'; done >large.json
exits 0 cuhone submit --dry-run large.json
has out "not $xid: rests after a failure"
exits 0 cuhone submit --detach --cluster-history fresh large.json
eventually test -s one.nodes -a -s two.nodes
is "$(sort -u one.nodes two.nodes)" "$(tr -d "$xid" <<<gh)"
cat fresh/batches/*/*.log >logs
has logs "node $xid is at fault: Xid 79"

# checked NODE: waits for a whole check that starts after now.
has_lines() { (($(wc -l <"$1") >= $2)); }
checked() { : >"$sandbox/check-$1" && eventually has_lines "$sandbox/check-$1" 2; }
scontrol update NodeName="$ecc" State=DRAIN Reason="new fans"
touch "$sandbox/check-$heat"
eventually state_is "$heat" drained
is "$(sinfo -h -n "$heat" -o %E)" "cuhone: GPU 0: overheated at 96 C"
checked "$ecc"
repair_gpu "$ecc"
echo "0 0 temperature 80" >>"$slurm/$heat.trace"
checked "$heat"
checked "$ecc"
state_is "$heat" drained || fail "resumed while it was warm"
is "$(sinfo -h -n "$ecc" -o '%T %E')" "drained new fans"
repair_gpu "$heat"
eventually state_is "$heat" idle
exits 0 cuhone nodes --failures
is "$(wc -l <out)" 4
