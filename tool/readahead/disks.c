#include "tool/readahead/disks.h"

#include "tool/system/files.h"
#include "tool/system/json_cursor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1, MOST_SPEEDS = 64, MOST_DISTANCE = 4096 };

// An object of the file. The first mistake is kept, and reading goes on with whatever values there are.
typedef struct {
    Arena *arena;
    const char *path;
    const char **mistake;
    json_t *value;
    JsonCursor at;
} Object;

static void complain(const Object *object, const char *key, const char *what) {
    const bool is_there = json_object_get(object->value, key);
    if (!*object->mistake)
        *object->mistake =
            arena_format(object->arena, "%s:%d: \"%s\" %s", object->path,
                         (is_there ? find_json_member(object->at, key) : object->at).line, key, what);
}

static void allow_only(const Object *object, const char *keys) {
    for (void *member = json_object_iter(object->value); member;
         member = json_object_iter_next(object->value, member)) {
        const char *key = json_object_iter_key(member);
        if (!strstr(keys, arena_format(object->arena, "\"%s\"", key)))
            complain(object, key, arena_format(object->arena, "is not known here; use %s", keys));
    }
}

static Object enter(const Object *object, const char *key, json_type type) {
    Object inner = *object;
    inner.value = json_object_get(object->value, key);
    if (inner.value && json_typeof(inner.value) == type) {
        inner.at = find_json_member(object->at, key);
        return inner;
    }
    complain(object, key,
             type == JSON_OBJECT ? "should be there, as an object" : "should be there, as an array");
    inner.value = NULL;
    return inner;
}

// `otherwise` is NAN for a number that must be there.
static double number(const Object *object, const char *key, double least, double most, double otherwise) {
    const json_t *value = json_object_get(object->value, key);
    if (!value && !isnan(otherwise))
        return otherwise;
    if (json_is_number(value) && json_number_value(value) >= least && json_number_value(value) <= most)
        return json_number_value(value);
    complain(object, key, arena_format(object->arena, "should be a number from %.10g to %.10g", least, most));
    return least;
}

static long whole_number(const Object *object, const char *key, long most) {
    const double value = number(object, key, 1, (double)most, NAN);
    if (value != floor(value))
        complain(object, key, "should be a whole number");
    return (long)value;
}

// What a slower speed leaves out follows from the fastest: power goes with the square of the speed.
static Speed read_speed(const Object *object, const Disks *disks) {
    const Speed fastest = disks->speeds.count ? disks->speeds.items[0] : (Speed){NAN, NAN, NAN, NAN};
    allow_only(object, "\"rpm\", \"latency_ms\", \"mb_per_s\", \"watts\"");
    const double rpm = number(object, "rpm", 1, 1e6, NAN), share = rpm / fastest.rpm;
    if (disks->speeds.count && rpm >= disks->speeds.items[disks->speeds.count - 1].rpm)
        complain(object, "rpm", "should be below the one before; list the fastest speed first");
    Speed speed = {.rpm = rpm};
    speed.latency = 1e-3 * number(object, "latency_ms", 0, 1e6, 1e3 * fastest.latency / share);
    speed.bytes_per_second =
        1e6 * number(object, "mb_per_s", 1e-3, 1e6, 1e-6 * fastest.bytes_per_second * share);
    speed.watts = number(object, "watts", 1e-3, 1e4, fastest.watts * share * share);
    return speed;
}

static void read_speeds(const Object *owner, Disks *disks) {
    const Object array = enter(owner, "speeds", JSON_ARRAY);
    const size_t count = json_array_size(array.value);
    if (count < 1 || count > MOST_SPEEDS)
        complain(owner, "speeds", arena_format(owner->arena, "should list from 1 to %d speeds", MOST_SPEEDS));
    Object item = array;
    for (size_t i = 0; !*owner->mistake && next_json_item(&item.at); i++) {
        item.value = json_array_get(array.value, i);
        APPEND(owner->arena, disks->speeds, read_speed(&item, disks));
        json_decref(take_json(&item.at, &(json_error_t){0}));
    }
}

static void read_workload(const Object *object, Workload *workload) {
    allow_only(object, "\"blocks\", \"block_kb\", \"compute_ms\", \"issue_ms\", \"buffer_mb\"");
    workload->blocks = whole_number(object, "blocks", 100000000);
    workload->block_bytes = 1e3 * number(object, "block_kb", 1e-3, 1e8, NAN);
    workload->compute = 1e-3 * number(object, "compute_ms", 1e-6, 1e8, NAN);
    workload->issue = 1e-3 * number(object, "issue_ms", 0, 1e6, 0);
    const double buffered = 1e6 * number(object, "buffer_mb", 1e-3, 1e8, 256) / workload->block_bytes;
    workload->buffered_blocks = (int)fmax(1, fmin(buffered, MOST_DISTANCE));
}

static void read_root(const Object *root, Disks *disks, Workload *workload) {
    if (number(root, "format", 1, 1e9, FORMAT) > FORMAT)
        complain(root, "format", "is newer than this cuhone reads; upgrade it");
    allow_only(root, "\"format\", \"disks\", \"workload\"");
    const Object hardware = enter(root, "disks", JSON_OBJECT);
    allow_only(&hardware, "\"count\", \"speeds\", \"standby_watts\"");
    *disks = (Disks){.count = (int)whole_number(&hardware, "count", 1024)};
    disks->standby_watts = number(&hardware, "standby_watts", 0, 1e4, 0);
    read_speeds(&hardware, disks);
    const Object loop = enter(root, "workload", JSON_OBJECT);
    read_workload(&loop, workload);
}

const char *read_disks(Arena *arena, const char *path, Disks *disks, Workload *workload) {
    size_t size;
    const char *bytes = read_file(arena, path, &size), *mistake = NULL;
    if (!bytes)
        return why_unread(arena, path);
    Object root = {arena, path, &mistake, .at = open_json_cursor(arena, bytes, size, 1)};
    JsonCursor after = root.at;
    json_error_t error;
    root.value = take_json(&after, &error);
    if (json_is_object(root.value) && after.at == after.end)
        read_root(&root, disks, workload);
    else
        mistake = arena_format(arena, "%s:%d: %s; `cuhone storage --example` prints a valid file", path,
                               after.line, root.value ? "this should be one JSON object" : error.text);
    json_decref(root.value);
    return mistake;
}
