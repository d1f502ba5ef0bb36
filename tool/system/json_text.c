#include "tool/system/json_text.h"

#include <stdlib.h>

const char *json_text(Arena *arena, json_t *root, size_t flags) {
    char *dump = json_dumps(root, flags);
    json_decref(root);
    if (!dump)
        internal_fault("cannot write JSON");
    const char *text = arena_format(arena, "%s\n", dump);
    free(dump);
    return text;
}
