#!/usr/bin/env bash
# Mistakes are told before the program runs, and a profile that cannot be read is left as it is.
# shellcheck source=tests/tune/common.sh
source "$(dirname "$0")/../common.sh"

exits 0 cuhone tune --help
has out "--budget SECONDS"
exits 2 cuhone tune "$tuning"
exits 2 cuhone tune --energy some -- true
exits 2 cuhone tune --budget -1 -- true
exits 127 cuhone tune -- ./missing
exits 1 cuhone tune -- "$plain" 3000 scale
has err "--candidates"
exits 1 cuhone tune --profile nowhere/profile.json -- touch ran
has err "cannot write nowhere/profile.json"

exits 1 cuhone tune --profile out/profile.json -- touch ran
has err "cannot write out/profile.json"
exits 2 cuhone --profile <(echo '{"format": 1, "entries": []}') --version
has err "a pipe or a device; name a file"

refuses() {
    cp bad.json before.json
    exits 1 cuhone tune --profile bad.json -- touch ran
    has err "$1"
    cmp bad.json before.json
}
printf '{"format": 1,\n "entries": [}' >bad.json
refuses "bad.json:2:14"
echo '{"format": 2, "entries": []}' >bad.json
refuses "has format 2"
echo '{"format": 1, "kernels": []}' >bad.json
refuses "is not a profile"

tunes 0 --profile "good one.json" -- 3000 scale
cp "good one.json" bad.json
amend bad.json "entries[0]['candidates'][1]['bits'] = 'fine'"
refuses 'entry 1: candidate 2: "bits" cannot be "fine"'
cp "good one.json" bad.json
amend bad.json "entries[0]['range']['points'] = [9, 3]"
refuses 'entry 1: the range of "points"'
cp "good one.json" bad.json
amend bad.json "entries[0]['original']['seconds'] = 1e300"
refuses 'entry 1: "seconds" cannot be 1e+300'
printf '{"format": 1, "notes": [{}, "\\"[,"], "entries": [\n%s,\n\n{}]}' "$(jq -c '.entries[0]' "good one.json")" >bad.json
refuses "bad.json:4: entry 2:"
absent ran

{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "good one.json"; } >windows.json
tunes 0 --profile windows.json -- 3000 half
holds windows.json "len(entries) == 2"
