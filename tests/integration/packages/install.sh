#!/usr/bin/env bash
# An installation works wherever it is moved: the program, the library, the man page and completion.
# shellcheck source=tests/integration/common.sh
source "$(dirname "$0")/../common.sh"

install_and_move moved
ln -s moved/bin/cuhone link
exits 0 ./link doctor
has out "ok       sample"
ldd link >libraries
lacks libraries clang
lacks libraries LLVM
ldd moved/lib/cuhone/cuhone-pacer.so >libraries
has libraries moved/lib/cuhone/../libcuhone.so
diff -r "$SOURCE_DIR/runtime/include" moved/include
diff -r "$SOURCE_DIR/share" moved/share/cuhone

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
exits 0 "$(pkg-config --variable=nvcc cuhone)" --version
has out "Cuda compiler driver"

# Every header stands with only the installed ones, and pkg-config names all that the whole archive needs.
for header in moved/include/cuhone/*.h; do echo "#include <cuhone/${header##*/}>"; done >user.c
echo 'int main(void) { return cuhone_saves_energy; }' >>user.c
read -ra shared < <(pkg-config --cflags --libs cuhone)
read -ra static < <(pkg-config --cflags --libs --static cuhone)
toolkit=$("$NVCC" --dryrun -c a.cu 2>&1 | sed -n 's/^#\$ INCLUDES="\([^"]*\)".*/\1/p')
quietly cc user.c "$toolkit" "${shared[@]}" -o shared
LD_LIBRARY_PATH=$prefix/lib ./shared
quietly cc user.c "$toolkit" -Wl,--whole-archive,moved/lib/libcuhone.a,--no-whole-archive,--as-needed "${static[@]}" -o static
./static

# shellcheck source=packaging/completion.bash
source moved/share/bash-completion/completions/cuhone
offers() {
    COMP_WORDS=(./link "$@") COMP_CWORD=$# COMPREPLY=()
    _cuhone ./link "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    printf '%s\n' "${COMPREPLY[@]}"
}
[[ $(offers --strict nv) == nvcc && $(offers opt --only promote,vec) == promote,vectorize ]]
[[ -z $(offers nvcc --str) && -z $(offers opt a.cu -- --str) && -z $(offers --profile o) ]]

# The man page and completion know every option of every command.
needs man
MANWIDTH=200 LC_ALL=C exits 0 man --warnings -l moved/share/man/man1/cuhone.1
[[ ! -s err ]] || fail "$(cat err)"
mapfile -t commands < <(offers "" | grep -vx nvcc)
((${#commands[@]} >= 3)) || fail "too few commands: ${commands[*]}"
for command in "${commands[@]}"; do
    has out "cuhone $command"
    offers "$command" - >offered
    for option in $(./link "$command" --help | grep -oE '^ +--?[a-z-]+'); do
        has out "$option"
        grep -qxF -- "$option" offered || fail "$command $option is not completed"
    done
done
