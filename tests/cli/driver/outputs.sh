#!/usr/bin/env bash
# opt writes to standard output, a file, a folder or a patch.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
use_scripted_compiler

mkdir src include
write_fill src/a.cu
echo '#include "../include/outer.h"' >>src/a.cu
echo '#include "inner.h"' >include/outer.h
echo '// before' >include/inner.h
export HEADERS=include/outer.h,include/inner.h
sed 's/before/honed!/' src/a.cu >wanted.cu

exits 0 cuhone opt src/a.cu
cmp out wanted.cu

quietly cuhone opt src/a.cu --out-dir new/tree
cmp new/tree/src/a.cu wanted.cu
cmp new/tree/include/outer.h include/outer.h
has new/tree/include/inner.h "honed!"

exits 0 cuhone opt src/a.cu --diff
"$FILECHECK" --input-file out "$0"
# CHECK:      --- a/include/inner.h
# CHECK-NEXT: +++ b/include/inner.h
# CHECK:      +// honed!
# CHECK-NEXT: --- a/src/a.cu
# CHECK:      -const char *text() { return "text before"; }

SCRIPT=crash exits 0 cuhone opt src/a.cu
cmp out src/a.cu
has err "src/a.cu: warning: cuhone crashed"

exits 1 cuhone opt src/a.cu -o missing/a.cu
has err "cannot write missing/a.cu"
exits 1 cuhone opt src/a.cu -o src/a.cu --report missing/r.txt
has src/a.cu "before"

# In place, through a link.
chmod 640 src/a.cu
ln -s a.cu src/link.cu
quietly cuhone opt src/link.cu -o src/link.cu
cmp src/a.cu wanted.cu
[[ -L src/link.cu && $(stat -c %a src/a.cu) == 640 ]] || fail "the link or the permissions were lost"
