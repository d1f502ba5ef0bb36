#!/usr/bin/env bash
# --time-limit ends `opt` while nvcc checks its result, and no compiler outlives a cuhone that is killed.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

# Like nvcc, it leaves the work to a child. The lock is held while either lives.
cat >slow-nvcc <<SCRIPT
#!/usr/bin/env bash
[[ \$1 != --dryrun ]] || exec "$NVCC" "\$@"
mktemp >>"$PWD/started"
flock "$PWD/compiling" sleep 200
SCRIPT
chmod +x slow-nvcc
write_fill a.cu
opt=(cuhone opt a.cu --nvcc ./slow-nvcc -o honed.cu)

exits 0 timeout 100 "${opt[@]}" --time-limit 3 --report r.txt
has err "cuhone gave up after 3 s"
has r.txt "fill: unchanged"
cmp a.cu honed.cu
eventually flock --nonblock compiling true
no_temporaries

SCRIPT=hang exits 1 timeout 100 "${opt[@]}" --time-limit 1 --strict
has err "cuhone gave up after 1 s"

# Where nothing is rewritten, nothing is lost.
SCRIPT=decline quietly timeout 100 "${opt[@]}" --time-limit 3 --strict

for script in none measure; do
    rm -f started
    SCRIPT=$script "${opt[@]}" &
    eventually test -s started
    eventually bash -c '! flock --nonblock compiling true'
    kill -KILL $!
    eventually flock --nonblock compiling true
done
