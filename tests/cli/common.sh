# shellcheck shell=bash
# Gives a case an empty folder to work in, `cuhone` and `nvcc` on PATH, and ways to assert.
set -euo pipefail

sandbox=$(realpath "$(mktemp -d)")
trap 'rm -rf "$sandbox"' EXIT
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
mkdir "$sandbox/work" "$sandbox/tmp"
cd "$sandbox/work"
export TMPDIR=$sandbox/tmp CUHONE_CACHE=off
export CUHONE_CACHE_DIR=$sandbox/cache CCACHE_DIR=$sandbox/ccache
export XDG_STATE_HOME=$sandbox/state CUHONE_LOCK_DIR=$sandbox/locks
unset CUHONE_OPTIONS CUHONE_NVCC CUHONE_CACHE_MIB CUHONE_HISTORY CUHONE_CLUSTER_HISTORY CUHONE_OFF CUHONE_TRACE
PATH=$(dirname "$CUHONE"):$(dirname "$NVCC"):$PATH

fail() {
    echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# Puts on PATH a copy of the executable whose module is scripted_compiler.c.
use_scripted_compiler() {
    install -D "$CUHONE" "$sandbox/prefix/bin/cuhone"
    install -D "$SCRIPTED_COMPILER" "$sandbox/prefix/lib/cuhone/compiler.so"
    install -D "$BUILD_DIR/lib/cuhone/bin/nvcc" "$sandbox/prefix/lib/cuhone/bin/nvcc"
    PATH=$sandbox/prefix/bin:$PATH
}

# Puts on PATH an nvcc that only plans and preprocesses. Its "object" is the source that it was given, and each
# compile adds a line to $sandbox/compiles. It is for cases that compile too often to wait for the real one.
use_copying_nvcc() {
    mkdir "$sandbox/copying"
    cat >"$sandbox/copying/nvcc" <<SCRIPT
#!/usr/bin/env bash
[[ \$1 != --dryrun ]] || exec "$NVCC" "\$@"
echo "\$*" >>"$sandbox/compiles"
for word; do
    [[ \$word != *.cu ]] || source=\$word
    [[ \$previous != -o ]] || output=\$word
    previous=\$word
done
cat "\$source" >"\${output:-\$(basename "\$source" .cu).o}"
SCRIPT
    chmod +x "$sandbox/copying/nvcc"
    PATH=$sandbox/copying:$PATH
}

skip_without_gpu() {
    [[ $(nvidia-smi -L 2>/dev/null) != *"GPU "[0-9]* ]] || return 0
    echo "skipped: there is no GPU"
    exit 77
}

# Hides the machine's GPUs behind the double of NVML, and its CPUs' energy counters.
hide_sensors() {
    export LD_LIBRARY_PATH=$NVML_DOUBLE${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} CUHONE_POWERCAP=$sandbox/powercap
    unset NVML_DOUBLE_TRACE
}

# exits STATUS COMMAND...: leaves what the command printed in the files `out` and `err`.
exits() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [[ $status == "$wanted" ]] || fail "status $status instead of $wanted: $*"$'\n'"$(tail -n 30 out; cat err)"
}

quietly() {
    exits 0 "$@"
    [[ ! -s out && ! -s err ]] || fail "not quiet: $*"$'\n'"$(cat out err)"
}

# has FILE TEXT, lacks FILE TEXT
has() { grep -aqF -- "$2" "$1" || fail "$1 lacks '$2':"$'\n'"$(head -c 2000 "$1" | tr -d '\0')"; }
lacks() {
    [[ -f $1 ]] || fail "there is no $1"
    if grep -aqF -- "$2" "$1"; then fail "$1 has '$2'"; fi
}

# eventually COMMAND...: waits until it succeeds.
patience_seconds=60 poll_seconds=0.02
eventually() {
    local deadline=$((SECONDS + patience_seconds))
    until "$@" >/dev/null; do
        ((SECONDS < deadline)) || fail "never true: $*"$'\n'"$(tail -n 30 out err events ./*.err 2>/dev/null)"
        sleep "$poll_seconds"
    done
}

absent() { [[ ! -e $1 ]] || fail "$1 exists"; }
no_temporaries() { [[ -z $(ls -A "$TMPDIR") ]] || fail "left behind: $(ls -A "$TMPDIR")"; }

# A source for the scripted compiler. Its object file holds "text before" or "text honed!".
write_fill() {
    cat >"$1" <<'SOURCE'
const char *text() { return "text before"; }
__global__ void fill(int *a) {
    a[threadIdx.x] = 1;
}
void run(int *a) { fill<<<1, 32>>>(a); }
SOURCE
}

# A source that the real compiler rewrites.
write_scale() {
    cat >"$1" <<'SOURCE'
__global__ void scale(float *a, const float *b, float s, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = s * b[i];
}
void run(float *a, const float *b, int n) { scale<<<(n + 255) / 256, 256>>>(a, b, 2.0f, n); }
SOURCE
}
