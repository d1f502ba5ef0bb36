// Builds a Toolchain by asking nvcc what it would do. Its dry run settles the default architecture,
// -arch=native and all, comma-separated lists, quoting and the toolkit's layout, for any version.
#pragma once
#include "tool/toolchain.h"

// `nvcc` is a path or a name on PATH. `arguments` may be a whole command line, without the program.
// `scratch` is an existing private folder, such as make_unique_folder() gives; the caller removes it.
// Returns NULL, or what went wrong.
const char *probe_toolchain(Arena *arena, Toolchain *toolchain, const char *nvcc, StringList arguments,
                            const char *scratch);
