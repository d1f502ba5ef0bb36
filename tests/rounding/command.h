// The command line that both test programs take: FILE.cu NVCC [NVCC_FLAGS...]
#pragma once
#include "tool/nvcc/probe.h"
#include "tool/system/files.h"

#include <stdio.h>
#include <stdlib.h>

typedef int Command(Arena *arena, const Toolchain *toolchain, const char *source);

static inline int run_command(Command *command, int count, char **words) {
    if (count < 2) {
        fputs("expected FILE.cu NVCC [NVCC_FLAGS...]\n", stderr);
        return EXIT_FAILURE;
    }
    Arena arena = {0};
    StringList flags = {0};
    for (int i = 2; i < count; i++)
        APPEND(&arena, flags, words[i]);
    Toolchain toolchain;
    const char *scratch = make_unique_folder(&arena, NULL);
    const char *failure =
        scratch ? probe_toolchain(&arena, &toolchain, words[1], flags, scratch) : "no temporary folder";
    if (failure)
        fprintf(stderr, "%s\n", failure);
    const int status = failure ? EXIT_FAILURE : command(&arena, &toolchain, absolute_path(&arena, words[0]));
    if (scratch)
        remove_tree(scratch);
    arena_free(&arena);
    return status;
}
