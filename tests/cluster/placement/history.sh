# shellcheck shell=bash
# The history takes each note and import once, from any number of processes, and is left alone when in doubt.
# shellcheck source=tests/cluster/common.sh
source "$(dirname "$0")/../common.sh"

export NVML_DOUBLE_TRACE=$PWD/gpus.trace SLURMD_NODENAME=here
sound_gpu 0 "Tesla T4" 75 15360 >gpus.trace
totals() { figure 'round(cluster["hours"]), cluster["failures"], cluster["job_joules"]' --local; }

printf '\xEF\xBB\xBF{"nodes": [\r\n{"name": "here:0", "hours": 100, "failures": 2.0, "gpu": null}, {"name": "heer:1"}]}\r\n' >record.json
exits 0 cuhone nodes --local --import record.json
exits 0 cuhone nodes --local --import record.json
has err "there is no node 'heer:1'"
lacks err here:0
is "$(totals)" "(100, 2, None)"

# refused NODE MESSAGE: nothing is taken from the file, not even its first node.
refused() {
    printf '{"nodes": [{"name": "here:0", "hours": 5, "failures": 5},\n  %s]}' "$1" >bad.json
    exits 1 cuhone nodes --local --import bad.json
    has err "bad.json:2:"
    has err "$2"
}
refused '{"name": "b", "hours": 5}' "give both hours"
refused '{"name": "b", "hour": 5}' "hour"
refused '{"name": "b", "hours": "5", "failures": 1}' "the numbers"
refused '{"name": "here:0"}' "named twice"
refused '{"name": }' "unexpected token"
is "$(totals)" "(100, 2, None)"

# note FILE JOB ATTEMPT VERDICT STARTED_HOUR ENDED_HOUR JOULES [FORMAT]
note() {
    cat >"$history/inbox/$1.json" <<NOTE
{"format": ${8:-1}, "batch": "b", "job": $2, "attempt": "$3", "verdict": "$4", "node": "here:0", "fault": "",
 "started": $((later + $5 * 3600)).0, "ended": $((later + $6 * 3600)).0, "gpu": "", "architecture": 0, "memory_mib": 0,
 "first_celsius": 0.0, "last_celsius": 0.0, "first_watts": 0.0, "joules": $7.0}
NOTE
}
later=$((EPOCHSECONDS + 1000))
note first 1 7.0 running 0 1 10
is "$(totals)" "(101, 2, 10.0)"
note second 1 7.1 'done' 2 4 20
note again 1 7.1 'done' 2 4 20
note newer 2 8.0 'done' 5 6 1000 2
echo '{"format": 1, "ba' >"$history/inbox/torn.json"
writers=()
for i in {1..8}; do
    cuhone nodes --local >"out$i" &
    writers+=($!)
done
for writer in "${writers[@]}"; do wait "$writer"; done
is "$(totals)" "(103, 3, 30.0)"
is "$(query 'SELECT verdict FROM attempts ORDER BY started') $(query 'SELECT count(*) FROM outcomes')" "lost done 1"
is "$(cd "$history/inbox" && echo *)" "newer.json torn.json"
exits 0 cuhone nodes --local --failures
has out "fell silent under a job"

query 'PRAGMA user_version = 99'
cp "$history/history.db" before.db
exits 1 cuhone nodes --local
has err "use a newer cuhone"
cmp before.db "$history/history.db"
exits 1 cuhone nodes --local --cluster-history record.json
has err "--cluster-history names another folder"
