#!/usr/bin/env bash
# Two files of one target through the real compiler. With `gpu`, each launch must also run the twin.
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/cli/common.sh
source "$here/../../cli/common.sh"
[[ ${1-} != gpu ]] || skip_without_gpu
architecture=$([[ ${1-} == gpu ]] && echo native || echo sm_90)

quietly cuhone opt "$here/kernels.cu" --strict --arch "$architecture" -o kernels.cu --report report.txt --report kernels.json
has report.txt 'scale: rewritten'
has report.txt 'void cuhone_launch_scale(dim3 grid, dim3 block, size_t shared, cudaStream_t stream, float *a,'
has kernels.cu 'scale_honed_'
cmp -n "$(wc -c <"$here/kernels.cu")" kernels.cu "$here/kernels.cu"

quietly nvcc -arch="$architecture" -c kernels.cu
quietly cuhone --strict --report main.json nvcc -arch="$architecture" -c "$here/main.cu"
has main.json '"lacks": "definition"'
exits 0 cuhone report kernels.json main.json
lacks out 'scale: unchanged'
nm main.o >symbols
has symbols 'w cuhone_try1__Z5scalePfPKffi'
nm kernels.o >symbols
has symbols 'W cuhone_try1__Z5scalePfPKffi'
quietly nvcc -arch="$architecture" main.o kernels.o -o program

if [[ ${1-} == gpu ]]; then
    CUHONE_TRACE=1 exits 0 ./program
    [[ $(grep -c 'scale: twin' err) == 8 ]] || fail "not eight twins: $(cat err)"
fi
