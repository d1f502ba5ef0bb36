#!/usr/bin/env bash
# The check of the manual finds each kind of fault, at its line, and nothing else.
# shellcheck source=tests/cli/common.sh
source "$SOURCE_DIR/tests/cli/common.sh"
hide_sensors

cat >page.md <<'PAGE'
# A `page`, with faults
[fine](#a-page-with-faults), [fine](https://example.org/x), `[fine](code)`, `cuhone run JOBS [--resume]`
[file](absent.md)
[anchor](page.md#not-a-heading)
`cuhone metre -- PROGRAM`
`cuhone run --resum`
```sh
# not a heading
cuhone tune --budget 5 -- ./app --any-option   # fine
cuhone --strict nvcc --any-option absent.cu
A=1 build/bin/cuhone --strikt nvcc absent.cu
./find-work | cuhone run - \
    --slots many
cuhone opt absent.cu --skip prefech
cuhone storage jobs.json
kernels/bensh
kernels/bench --enrgy
cmake --build build --target absent
for file in
```
```
$ cuhone top --cuont 1
```
```c
cuhone_absent(&error);
```
```json
{"jobs": [{"run": ["./app"], "gpu_memory": 1}]}
```
```json
{"jobs": [{"run": ["./fine"], "gpu_memory_mib": 1}]}
```
```json
{"unheard_of": 1}
```
PAGE
exits 1 "$SOURCE_DIR/tests/manual/check" page.md
lines=$(grep -o '^page\.md[:(][0-9]*' err | tr -dc '0-9\n' | sort -nu | xargs)
[[ $lines == "3 4 5 6 11 12 14 15 16 17 18 19 22 25 28 34" ]] || fail "faults at lines $lines:"$'\n'"$(cat err)"
