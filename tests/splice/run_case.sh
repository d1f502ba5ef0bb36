#!/usr/bin/env bash
# Runs the `// RUN:` lines of one case, in the folder of the cases.
#
#     run_case.sh CASE SHOW_SPLICE FILECHECK NVCC FOLDER
set -euo pipefail
source=$1 show_splice=$2 filecheck=$3 nvcc=$4 out=$5
rm -rf "$out"
mkdir -p "$out"

# show SOURCE [FLAGS...]: prints the findings and the edited files, which also land in $out.
show() { "$show_splice" "$out" "$1" "${@:2}"; }

# check [PREFIX]: matches standard input against the case's comments. Their own echo must not match them.
check() {
    grep -av '^ *// [A-Z][A-Z-]*:' | "$filecheck" --match-full-lines --check-prefix="${1:-CHECK}" "$source"
}

# build ARGUMENTS...: runs nvcc, and fails on any warning.
build() { "$nvcc" -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror "$@"; }

commands=$(sed -n 's|^// RUN: ||p' "$source")
[[ $commands ]]
while IFS= read -r command; do
    echo "+ $command"
    eval "$command" </dev/null
done <<<"$commands"
