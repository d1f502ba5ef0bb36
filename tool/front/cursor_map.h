// A hash table from cursors to pointers. Start with `CursorMap map = {.arena = arena}`.
#pragma once
#include "tool/front/lift/cursor.h"

typedef struct CursorEntry CursorEntry;

typedef struct {
    Arena *arena;
    CursorEntry *entries;
    unsigned count, capacity;
} CursorMap;

void *cursor_map_get(const CursorMap *map, CXCursor key); // NULL if absent
void cursor_map_put(CursorMap *map, CXCursor key, void *value);
