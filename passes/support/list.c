#include "passes/support/list.h"

#include <stdalign.h>
#include <string.h>

// Sits before the items. A list may grow in place only if no copy of it has claimed the next slot.
typedef struct {
    alignas(max_align_t) int capacity;
    int claimed;
} Header;

void *list_grow(Arena *arena, const void *items, int count, size_t item_size) {
    Header *header = items ? (Header *)items - 1 : NULL;
    if (!header || header->claimed != count || count == header->capacity) {
        const int capacity = count < 2 ? 4 : 2 * count;
        header = arena_alloc(arena, sizeof *header + (size_t)capacity * item_size);
        header->capacity = capacity;
        if (items)
            memcpy(header + 1, items, (size_t)count * item_size);
    }
    header->claimed = count + 1;
    return header + 1;
}

bool strings_contain(StringList strings, const char *wanted) {
    FOR_EACH (string, strings)
        if (!strcmp(*string, wanted))
            return true;
    return false;
}
