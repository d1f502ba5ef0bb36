#include "tool/system/json_cursor.h"

#include "tool/system/files.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static void advance(JsonCursor *cursor, size_t bytes) {
    for (; bytes && cursor->at != cursor->end; bytes--, cursor->at++) {
        if (*cursor->at == '\n')
            cursor->line++, cursor->column = 1;
        else if ((*cursor->at & 0xC0) != 0x80) // not the middle of a character
            cursor->column++;
    }
}

static void skip_space(JsonCursor *cursor) {
    while (cursor->at != cursor->end && *cursor->at && strchr(" \t\r\n", *cursor->at))
        advance(cursor, 1);
}

static bool convert(Arena *arena, JsonCursor *cursor, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    char *input = (char *)cursor->at;
    size_t left = (size_t)(cursor->end - cursor->at), room = 3 * left;
    char *const text = arena_alloc(arena, room + 1), *output = text;
    const bool converted = iconv(converter, &input, &left, &output, &room) != (size_t)-1;
    iconv_close(converter);
    if (converted)
        cursor->at = text, cursor->end = output;
    return converted;
}

static bool is_utf8(const char *bytes, size_t size) {
    json_t *string = json_stringn(bytes, size);
    const bool valid = string != NULL;
    json_decref(string);
    return valid;
}

JsonCursor open_json_cursor(Arena *arena, const char *bytes, size_t size, int line) {
    JsonCursor cursor = {bytes, bytes + size, line, 1};
    if (size >= 3 && !memcmp(bytes, "\xEF\xBB\xBF", 3))
        cursor.at += 3;
    else if (size >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2)))
        convert(arena, &cursor, "UTF-16");
    else if (!is_utf8(bytes, size) && !convert(arena, &cursor, "WINDOWS-1252"))
        convert(arena, &cursor, "ISO-8859-1");
    skip_space(&cursor);
    return cursor;
}

static json_t *take(JsonCursor *cursor, size_t flags, json_error_t *error) {
    json_t *value = json_loadb(cursor->at, (size_t)(cursor->end - cursor->at),
                               flags | JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, error);
    advance(cursor, (size_t)error->position - (!value && error->position));
    if (value)
        skip_space(cursor);
    return value;
}

json_t *take_json(JsonCursor *cursor, json_error_t *error) {
    return take(cursor, JSON_DISABLE_EOF_CHECK, error);
}

JsonFile load_json_file(Arena *arena, const char *path, const char *remedy) {
    if (access(path, F_OK) == 0 && !is_file(path))
        return (JsonFile){.mistake =
                              arena_format(arena, "%s is a folder, a pipe or a device; name a file", path)};
    size_t size = 0;
    const char *bytes = read_file(arena, path, &size);
    if (!bytes)
        return (JsonFile){.mistake = why_unread(arena, path)};
    JsonFile file = {.start = open_json_cursor(arena, bytes, size, 1)};
    JsonCursor end = file.start;
    json_error_t error;
    file.root = take(&end, 0, &error);
    if (!file.root)
        file.mistake =
            arena_format(arena, "%s:%d:%d: %s; %s", path, end.line, end.column, error.text, remedy);
    return file;
}

bool next_json_item(JsonCursor *cursor) {
    if (strchr("[{,:", *cursor->at)) {
        advance(cursor, 1);
        skip_space(cursor);
    }
    return !strchr("]}", *cursor->at);
}

JsonCursor find_json_member(JsonCursor object, const char *key) {
    json_error_t error;
    for (JsonCursor cursor = object; next_json_item(&cursor); json_decref(take_json(&cursor, &error))) {
        json_t *name = take_json(&cursor, &error);
        const bool found = !strcmp(json_string_value(name), key);
        json_decref(name);
        next_json_item(&cursor);
        if (found)
            return cursor;
    }
    return object;
}
