#include "passes/support/remark.h"

#include <string.h>

void add_remark(Arena *arena, RemarkList *remarks, Remark remark, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    remark.message = arena_vformat(arena, format, arguments);
    va_end(arguments);
    FOR_EACH (old, *remarks)
        if (old->at.line == remark.at.line && !strcmp(old->pass, remark.pass) &&
            !strcmp(old->message, remark.message))
            return;
    APPEND(arena, *remarks, remark);
}
