#!/usr/bin/env bash
# No command reads an endless or huge file to its end.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
hide_sensors

truncate -s 1T huge.json
write_fill a.cu
for file in /dev/zero huge.json; do
    for command in storage report "compare $file" 'nodes --local --import'; do
        # shellcheck disable=SC2086 # several words
        if cuhone $command "$file" 2>err; then fail "$command takes $file"; fi
        has err "$file is larger than 256 MiB"
    done
    exits 2 cuhone run "$file"
    has err "$file is larger than 64 MiB"
    exits 2 cuhone submit --local "$file"
    has err "$file is larger than 64 MiB"
    exits 0 cuhone meter --sensor "$file" --volts 12 -- true
done

for option in --device --profile; do
    exits 2 cuhone opt a.cu "$option" huge.json
    has err large
done
exits 1 cuhone opt a.cu -p huge.json
has err 'huge.json is larger than 256 MiB'
echo '{"run": ["true"]}' >jobs.json
exits 1 cuhone run jobs.json --slots 1 --journal huge.json
has err 'huge.json is not a journal'
