#include "tool/front/cursor_map.h"

struct CursorEntry {
    CXCursor key;
    void *value; // NULL in a free slot
};

static CursorEntry *find_slot(const CursorMap *map, CXCursor key) {
    for (unsigned index = clang_hashCursor(key);; index++) {
        CursorEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->value || clang_equalCursors(entry->key, key))
            return entry;
    }
}

static void grow(CursorMap *map) {
    const CursorMap old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = NEW_ARRAY(map->arena, CursorEntry, map->capacity);
    for (unsigned i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *find_slot(map, old.entries[i].key) = old.entries[i];
}

void *cursor_map_get(const CursorMap *map, CXCursor key) {
    return map->count ? find_slot(map, key)->value : NULL;
}

void cursor_map_put(CursorMap *map, CXCursor key, void *value) {
    if (2 * map->count >= map->capacity)
        grow(map);
    CursorEntry *entry = find_slot(map, key);
    map->count += !entry->value;
    *entry = (CursorEntry){key, value};
}
