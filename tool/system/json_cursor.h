// Walks JSON text, because jansson does not remember where it found a value.
#pragma once
#include "passes/support/arena.h"

#include <jansson.h>
#include <stdbool.h>

typedef struct {
    const char *at, *end;
    int line, column;
} JsonCursor;

// At the first value of `bytes`, which become UTF-8 if they are UTF-16 or Latin-1.
JsonCursor open_json_cursor(Arena *arena, const char *bytes, size_t size, int line);

// Parses a value and moves on to the next. If that fails, it returns NULL and moves to the mistake.
json_t *take_json(JsonCursor *cursor, json_error_t *error);

typedef struct {
    json_t *root; // a new reference, or NULL after a mistake
    JsonCursor start;
    const char *mistake;
} JsonFile;

// A file of one value that is read more than once, and so cannot be a pipe. `remedy` follows a mistake of
// syntax.
JsonFile load_json_file(Arena *arena, const char *path, const char *remedy);

// These need text that is known to be valid. A cursor at an array or an object enters it, and one that has
// taken an item steps over the comma; false means that there is no further item.
bool next_json_item(JsonCursor *cursor);
// The value of the member `key`, or the object itself if there is none.
JsonCursor find_json_member(JsonCursor object, const char *key);
