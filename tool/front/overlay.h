// Makes the user's code see what it sees under nvcc, while system headers go on seeing clang.
//
// Thrust and the C library must know their real compiler, so macros such as __NVCC__ and __clang__ cannot be
// changed for the whole parse. Instead the user's files are parsed through a copy in which those names are
// replaced by others of the same length.
#pragma once
#include "tool/front/user_file.h"
#include "tool/toolchain.h"

// NULL if clang can take the file as it is.
const char *make_overlay(Arena *arena, const UserFile *file);

// Whether the files depend on facts about the host compiler that only nvcc can tell.
bool needs_compiler_probe(const Toolchain *toolchain, UserFileList files);

// The -D flags that give the replaced names their values. With `probe`, nvcc is asked for them.
StringList overlay_definitions(Arena *arena, const Toolchain *toolchain, bool probe);
