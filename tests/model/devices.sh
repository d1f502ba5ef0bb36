# shellcheck shell=bash
# A description of a GPU steers the planner, and a bad one is refused with its line.
source_dir=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/cli/common.sh
source "$source_dir/tests/cli/common.sh"
write_scale scale.cu
plan() { cuhone opt scale.cu --arch sm_90 -o honed.cu --report - "$@"; }

for shipped in "$source_dir"/share/devices/*.json; do
    exits 0 cuhone --device "$shipped" --version
done

# With slow memory, the original is as fast as any twin. The file has a BOM and CRLF.
shipped=$source_dir/share/devices/sm_90.json
{ printf '\xef\xbb\xbf' && sed -E 's/("dram_.*second": )[^,]*/\11e11/; s/$/\r/' "$shipped"; } >'slow one.json'
exits 0 plan --device 'slow one.json'
has out 'scale: unchanged'
has out 'bound by DRAM'
lacks out '--device was ignored'

# It says nothing of another generation.
sed 's/"architecture": 90/"architecture": 80/' 'slow one.json' >older.json
exits 0 plan --device older.json
has out 'scale: rewritten'
has out '--device was ignored, since no target is for NVIDIA H200; compile for sm_80'

# Among several targets, a verdict or a forecast says which GPU it is for.
exits 0 cuhone opt scale.cu -o honed.cu --report - --device 'slow one.json' -- \
    -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90
has out 'bound by DRAM; from sm_90'
has out 'points, on A100'

refused() {
    sed -E "$1" "$shipped" >bad.json
    exits 2 plan --device bad.json
    has err "$2"
}
refused 's/"blocks": 32/"blocks": 0/' 'bad.json:7: "blocks" should be a whole number from 1 to 1024'
refused 's/"hertz": [^,]*/"hertz": "fast"/' '"hertz" should be a number'
refused '/"l2_cycles"/d' '"l2_cycles" should be a number'
refused 's/"format": 1/"format": 2/' 'bad.json:2: a newer cuhone wrote this'
refused 's/"threads":/"threads"/' 'bad.json:6:'
refused 's/("dram_read_bytes_per_second": )[^,]*/\11e9/' 'bad.json:14: "dram_bytes_per_second" should be at most twice'
exits 2 plan --device <(cat "$shipped")
has err 'a pipe or a device; name a file'
exits 2 plan --device missing.json
has err 'cannot read missing.json'

exits 1 env CUDA_VISIBLE_DEVICES= cuhone calibrate -o measured.json
has err 'cannot start CUDA'
absent measured.json
