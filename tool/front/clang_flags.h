// The command line and the headers with which clang accepts what nvcc accepts.
#pragma once
#include "tool/toolchain.h"

#include <clang-c/Index.h>

typedef LIST(struct CXUnsavedFile) UnsavedFiles;

// For the pass that compiles for `target`, or the host pass if that is NULL.
StringList clang_flags(Arena *arena, const Toolchain *toolchain, const Target *target);

// Headers that exist only in memory, in clang's own include folder.
UnsavedFiles stand_in_headers(Arena *arena, const Toolchain *toolchain);
