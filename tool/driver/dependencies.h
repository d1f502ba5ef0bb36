// Makes the dependency files of a compile in the mirror name the user's own files.
#pragma once
#include "tool/driver/mirror.h"

// False on failure, with the reason in errno.
bool unmirror_dependencies(Arena *arena, const Mirror *mirror, ArgumentList arguments);
