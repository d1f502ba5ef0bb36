# shellcheck shell=bash
# What the scripts share. They run in the repository's root, and build in $CUHONE_BUILD_DIR or build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=${CUHONE_BUILD_DIR:-build}

step() { printf '\n== %s\n' "$*"; }

die() {
    printf '%s\n' "$@" >&2
    exit 1
}

have() { command -v "$1" >/dev/null; }

# Prints the path of nvcc. Looks where cmake/Dependencies.cmake does.
find_nvcc() {
    local root
    command -v nvcc && return
    for root in "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda "$PWD/.toolkit"; do
        [[ -n $root ]] && command -v "$root/bin/nvcc" && return
    done
    return 1
}

# configure [CMAKE_OPTION...]
configure() {
    local generator=()
    if [[ ! -f $build/CMakeCache.txt ]] && have ninja; then
        generator=(-G Ninja)
    fi
    cmake -S . -B "$build" --log-level=WARNING "${generator[@]}" "$@"
}
