#include "tool/cluster/import.h"

#include "tool/cluster/policy/card.h"
#include "tool/system/files.h"
#include "tool/system/json_cursor.h"

#include <limits.h>

enum { IMPORT_FORMAT = 1, MOST_FAILURES = 100000, MOST_HOURS = 100000000, MOST_CELSIUS = 150 };

// What is left out is NULL or 0, and -1 for hours and failures.
typedef struct {
    const char *name, *gpu, *architecture;
    double memory_mib, idle_celsius, hours, failures;
} Entry;

static void drop_nulls(json_t *object) {
    for (void *member = json_object_iter(object), *next = NULL; member; member = next) {
        next = json_object_iter_next(object, member);
        if (json_is_null(json_object_iter_value(member)))
            json_object_del(object, json_object_iter_key(member));
    }
}

static bool is_count(double number, int most) {
    return number >= 0 && number <= most && number == (int)number;
}

static const char *read_entry(Arena *arena, json_t *value, Entry *entry) {
    *entry = (Entry){.failures = -1, .hours = -1};
    drop_nulls(value);
    json_error_t error;
    if (json_unpack_ex(value, &error, JSON_STRICT, "{ss s?s s?s s?F s?F s?F s?F}", "name", &entry->name,
                       "gpu", &entry->gpu, "architecture", &entry->architecture, "memory_mib",
                       &entry->memory_mib, "idle_celsius", &entry->idle_celsius, "hours", &entry->hours,
                       "failures", &entry->failures) != 0)
        return arena_format(
            arena,
            "%s; a node has the strings name, gpu and architecture, and the numbers memory_mib, "
            "idle_celsius, hours and failures",
            error.text);
    if ((json_object_get(value, "hours") || json_object_get(value, "failures")) &&
        !(entry->hours > 0 && entry->hours <= MOST_HOURS && is_count(entry->failures, MOST_FAILURES)))
        return "give both hours, above 0 and up to 1e8, and failures, from 0 to 100000";
    if (entry->architecture && !architecture_named(entry->architecture))
        return "write the architecture as \"sm_80\"";
    if (!is_count(entry->memory_mib, INT_MAX) || entry->idle_celsius < 0 ||
        entry->idle_celsius > MOST_CELSIUS)
        return "memory_mib is a whole number, and idle_celsius goes from 0 to 150";
    return NULL;
}

// Returns the name.
static const char *apply_entry(ClusterHistory *history, const Entry *entry) {
    NodeRecord *record = node_record(history, arena_format(history->arena, "%s", entry->name));
    if (entry->gpu) {
        record->gpu = arena_format(history->arena, "%s", entry->gpu);
        record->architecture = record->memory_mib = 0;
    }
    if (entry->architecture)
        record->architecture = architecture_named(entry->architecture);
    if (entry->memory_mib)
        record->memory_mib = (int)entry->memory_mib;
    if (entry->idle_celsius)
        record->wear.idle_celsius = entry->idle_celsius;
    if (entry->hours < 0)
        return record->name;
    const Service earlier = {-record->imported.seconds, -record->imported.failures};
    record->imported = (Service){entry->hours * SECONDS_AN_HOUR, (int)entry->failures};
    record->wear.service = add_service(add_service(record->wear.service, earlier), record->imported);
    return record->name;
}

// Each leaves the cursor at the mistake that it returns.
static const char *check_outline(Arena *arena, JsonCursor *cursor) {
    const JsonCursor start = *cursor;
    json_error_t error;
    json_t *root = take_json(cursor, &error);
    if (!root)
        return arena_format(arena, "%s", error.text);
    const bool is_newer = json_number_value(json_object_get(root, "format")) > IMPORT_FORMAT;
    const bool has_nodes = json_is_array(json_object_get(root, "nodes"));
    json_decref(root);
    if (cursor->at != cursor->end)
        return "more follows the one object that the file should hold";
    *cursor = start;
    if (is_newer)
        return "the file has a newer format; use a newer cuhone";
    return has_nodes ? NULL : "write {\"nodes\": [{\"name\": \"gpu01\", \"hours\": 720, \"failures\": 2}]}";
}

static const char *import_entries(ClusterHistory *history, JsonCursor *cursor, StringList *names) {
    JsonCursor next = find_json_member(*cursor, "nodes");
    const char *mistake = NULL;
    while (!mistake && next_json_item(&next)) {
        *cursor = next;
        Entry entry;
        json_error_t unused;
        json_t *value = take_json(&next, &unused);
        mistake = read_entry(history->arena, value, &entry);
        if (!mistake && strings_contain(*names, entry.name))
            mistake = arena_format(history->arena, "the node '%s' is named twice", entry.name);
        if (!mistake)
            APPEND(history->arena, *names, apply_entry(history, &entry));
        json_decref(value);
    }
    return mistake;
}

const char *import_nodes(ClusterHistory *history, const char *path, StringList *names) {
    Arena *arena = history->arena;
    size_t size = 0;
    const char *bytes = read_file(arena, path, &size);
    if (!bytes)
        return why_unread(arena, path);
    JsonCursor cursor = open_json_cursor(arena, bytes, size, 1);
    const char *mistake = check_outline(arena, &cursor);
    if (!mistake)
        mistake = import_entries(history, &cursor, names);
    return mistake ? arena_format(arena, "%s:%d:%d: %s", path, cursor.line, cursor.column, mistake) : NULL;
}
