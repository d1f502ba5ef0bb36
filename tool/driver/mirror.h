// A view of the whole file system in which the edited files stand in for the originals.
//
// Folders on the way to a user's file are real, and everything else in them is a link to the original, so
// each #include finds what it would have found. A path enters the mirror by gaining a prefix, one if it is
// absolute and another if it is relative; deleting the prefix gives back the user's own spelling.
#pragma once
#include "tool/hone.h"
#include "tool/nvcc/arguments.h"

typedef struct {
    Arena *arena;
    const char *root;   // the prefix of absolute paths
    const char *here;   // the prefix of relative ones
    StringList folders; // the real paths of the folders that are not links
} Mirror;

// False on failure, with the reason in errno.
bool create_mirror(Arena *arena, Mirror *mirror, const char *scratch, ArgumentList arguments,
                   EditedFileList edited, StringList user_files);

// The command with its sources and include folders moved into the mirror.
ArgumentList mirror_arguments(const Mirror *mirror, ArgumentList arguments);

// Deletes the mirror's prefixes from what a compiler wrote.
const char *unmirror_text(const Mirror *mirror, const char *text);

// The edited text of a file, or else its text on disk. The bytes are NULL if it cannot be read.
EditedFile current_text(Arena *arena, EditedFileList edited, const char *path);
