#!/usr/bin/env bash
# An installation works wherever it is moved, and only its module needs libclang.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

exits 0 "$CMAKE" --install "$BUILD_DIR/tool" --prefix "$PWD/first"
mv first "moved prefix"
ln -s "moved prefix/bin/cuhone" link

exits 0 ./link doctor
has out "ok       sample"
ldd link >libraries
lacks libraries clang
lacks libraries LLVM
