#include "tool/devices.h"

#include "tool/system/json_cursor.h"
#include "tool/system/json_text.h"

#include <jansson.h>

typedef struct {
    const char *key;
    enum { FIELD_TEXT, FIELD_INTEGER, FIELD_REAL } kind;
    size_t offset;
    double least, most;
} DeviceField;

#define TEXT(key) {#key, FIELD_TEXT, offsetof(CuhoneDevice, key), 0, 0}
#define INTEGER(key, least, most) {#key, FIELD_INTEGER, offsetof(CuhoneDevice, key), least, most}
#define REAL(key, least, most) {#key, FIELD_REAL, offsetof(CuhoneDevice, key), least, most}

// The bounds only keep the model's arithmetic sound, and catch figures in the wrong unit.
static const DeviceField fields[] = {
    INTEGER(format, 1, CUHONE_DEVICE_FORMAT),
    TEXT(card),
    INTEGER(architecture, 50, 999),
    TEXT(source),
    INTEGER(threads, 1024, 1 << 16),
    INTEGER(blocks, 1, 1024),
    INTEGER(registers, 1 << 15, 1 << 24),
    INTEGER(shared_bytes, 48 << 10, 1 << 24),
    INTEGER(reserved_shared_bytes, 0, 1 << 14),
    INTEGER(multiprocessors, 1, 4096),
    REAL(l2_bytes, 1e5, 1e11),
    REAL(hertz, 1e7, 1e11),
    REAL(dram_bytes_per_second, 1e8, 1e15),
    REAL(dram_read_bytes_per_second, 1e8, 1e15),
    REAL(l2_bytes_per_second, 1e8, 1e15),
    REAL(float_operations_per_second, 1e8, 1e17),
    REAL(integer_cost, 0.1, 1e3),
    REAL(double_cost, 0.1, 1e3),
    REAL(special_cost, 0.1, 1e3),
    REAL(l1_cycles, 1, 1e5),
    REAL(l2_cycles, 1, 1e5),
    REAL(dram_cycles, 1, 1e5),
    REAL(launch_seconds, 1e-8, 1e-2),
    REAL(block_seconds, 0, 1e-5),
    REAL(atomic_seconds, 0, 1e-5),
    REAL(idle_watts, 0.1, 1e4),
    REAL(awake_watts, 0.1, 1e4),
    REAL(limit_watts, 0.1, 1e4),
    REAL(float_joules, 0, 1e-6),
    REAL(integer_joules, 0, 1e-6),
    REAL(double_joules, 0, 1e-6),
    REAL(special_joules, 0, 1e-6),
    REAL(l1_joules, 0, 1e-6),
    REAL(l2_joules, 0, 1e-6),
    REAL(dram_joules, 0, 1e-6),
};

// NULL, or what the value should have been.
static const char *read_field(Arena *arena, const DeviceField *field, const json_t *value, char *device) {
    void *const slot = device + field->offset;
    if (field->kind == FIELD_TEXT) {
        if (!json_is_string(value))
            return "a string";
        *(const char **)slot = arena_format(arena, "%s", json_string_value(value));
        return NULL;
    }
    const double number = json_number_value(value);
    const bool is_whole = field->kind == FIELD_INTEGER;
    if (!(is_whole ? json_is_integer(value) : json_is_number(value)) || number < field->least ||
        number > field->most)
        return arena_format(arena, "a %snumber from %g to %g", is_whole ? "whole " : "", field->least,
                            field->most);
    if (is_whole)
        *(int *)slot = (int)number;
    else
        *(double *)slot = number;
    return NULL;
}

// Half of a copy's bytes are reads, so its writes would have to take less than no time.
static bool copies_too_fast(const CuhoneDevice *device) {
    return device->dram_bytes_per_second > 2 * device->dram_read_bytes_per_second;
}

static const char *read_fields(Arena *arena, const char *path, JsonCursor start, const json_t *root,
                               CuhoneDevice *device) {
    if (!json_is_object(root))
        return arena_format(arena, "%s does not describe a GPU; `cuhone calibrate` writes a file that does",
                            path);
    if (json_integer_value(json_object_get(root, "format")) > CUHONE_DEVICE_FORMAT)
        return arena_format(arena,
                            "%s:%d: a newer cuhone wrote this; upgrade, or run `cuhone calibrate` again",
                            path, find_json_member(start, "format").line);
    for (const DeviceField *field = fields; field != fields + COUNT_OF(fields); field++) {
        const char *wanted = read_field(arena, field, json_object_get(root, field->key), (char *)device);
        if (wanted)
            return arena_format(arena, "%s:%d: \"%s\" should be %s, as `cuhone calibrate` writes it", path,
                                find_json_member(start, field->key).line, field->key, wanted);
    }
    if (copies_too_fast(device))
        return arena_format(arena,
                            "%s:%d: \"dram_bytes_per_second\" should be at most twice "
                            "\"dram_read_bytes_per_second\"; change them together",
                            path, find_json_member(start, "dram_bytes_per_second").line);
    return NULL;
}

const char *read_device(Arena *arena, const char *path, CuhoneDevice *device) {
    const JsonFile file = load_json_file(arena, path, "it should be the JSON that `cuhone calibrate` writes");
    const char *mistake = file.mistake ?: read_fields(arena, path, file.start, file.root, device);
    json_decref(file.root);
    return mistake;
}

const char *implausible_field(const CuhoneDevice *device) {
    for (const DeviceField *field = fields; field != fields + COUNT_OF(fields); field++) {
        const void *slot = (const char *)device + field->offset;
        const double number = field->kind == FIELD_REAL      ? *(const double *)slot
                              : field->kind == FIELD_INTEGER ? *(const int *)slot
                                                             : 0;
        if (!(number >= field->least && number <= field->most))
            return field->key;
    }
    return copies_too_fast(device) ? "dram_read_bytes_per_second" : NULL;
}

const char *render_device(Arena *arena, const CuhoneDevice *device) {
    json_t *root = json_object();
    for (const DeviceField *field = fields; field != fields + COUNT_OF(fields); field++) {
        const void *slot = (const char *)device + field->offset;
        json_object_set_new(root, field->key,
                            field->kind == FIELD_TEXT      ? json_string(*(const char *const *)slot)
                            : field->kind == FIELD_INTEGER ? json_integer(*(const int *)slot)
                                                           : json_real(*(const double *)slot));
    }
    return json_text(arena, root, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
}

const CuhoneDevice *given_device(Arena *arena, const Settings *settings) {
    CuhoneDevice *device = NEW(arena, CuhoneDevice);
    const char *mistake = read_device(arena, settings->device_file, device);
    if (mistake) // it was sound when the options were read
        internal_fault("%s", mistake);
    return device;
}

bool runs_code_for(const CuhoneDevice *device, int architecture) {
    return device->architecture / 10 == architecture / 10 && device->architecture >= architecture;
}

const CuhoneDevice *device_for_target(Arena *arena, const Settings *settings, int architecture) {
    const CuhoneDevice *given = settings->device_file ? given_device(arena, settings) : NULL;
    return given && runs_code_for(given, architecture) ? given : cuhone_device_for(architecture);
}
