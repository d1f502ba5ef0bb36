// The text of any command's JSON.
#pragma once
#include "passes/support/arena.h"

#include <jansson.h>

// As json_dumps() with these flags, and a final newline. Releases `root`.
const char *json_text(Arena *arena, json_t *root, size_t flags);
