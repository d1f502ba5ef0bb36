#include "passes/support/text.h"
#include "tool/report/report.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1, SIGNIFICANT_DIGITS = 4 };

// JSON is UTF-8, and paths and quoted source need not be. Any other string is read as Latin-1, in which
// every byte is a character.
static json_t *string_value(Arena *arena, const char *string) {
    json_t *value = json_string(string ? string : "");
    if (value || !string)
        return value;
    Text utf8 = {.arena = arena};
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        if (*c < 0x80)
            text_format(&utf8, "%c", *c);
        else
            text_format(&utf8, "%c%c", 0xC0 | *c >> 6, 0x80 | (*c & 0x3F));
    }
    return json_string(text_string(&utf8));
}

static json_t *real_value(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *remarks_value(Arena *arena, RemarkList remarks) {
    json_t *array = json_array();
    FOR_EACH (remark, remarks) {
        json_t *object = json_object();
        json_object_set_new(object, "pass", string_value(arena, remark->pass));
        json_object_set_new(object, "applied", json_boolean(remark->kind == REMARK_APPLIED));
        json_object_set_new(object, "kind", json_string(remark_kind_name(remark->kind)));
        json_object_set_new(object, "rule", json_integer(remark->rule));
        json_object_set_new(object, "file", string_value(arena, remark->at.file));
        json_object_set_new(object, "line", json_integer(remark->at.line));
        json_object_set_new(object, "message", string_value(arena, remark->message));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *twin_value(Arena *arena, const TwinReport *twin) {
    json_t *object = json_object();
    json_object_set_new(object, "name", string_value(arena, twin->name));
    json_object_set_new(object, "recipe", string_value(arena, twin->recipe));
    json_object_set_new(object, "when", string_value(arena, twin->when));
    json_object_set_new(object, "threads", json_integer(twin->threads));
    json_object_set_new(object, "registers", json_integer(twin->registers));
    json_object_set_new(object, "spill_bytes", json_integer(twin->spill_bytes));
    json_object_set_new(object, "shared_bytes", json_integer(twin->shared_bytes));
    json_object_set_new(object, "occupancy", real_value(twin->occupancy));
    json_object_set_new(object, "predicted_gain", real_value(twin->predicted_gain));
    return object;
}

static json_t *kernel_value(Arena *arena, KernelReport kernel) {
    json_t *twins = json_array();
    FOR_EACH (twin, kernel.twins)
        json_array_append_new(twins, twin_value(arena, twin));
    json_t *object = json_object();
    json_object_set_new(object, "name", string_value(arena, kernel.name));
    json_object_set_new(object, "file", string_value(arena, kernel.at.file));
    json_object_set_new(object, "line", json_integer(kernel.at.line));
    json_object_set_new(object, "status", json_string(kernel_status(&kernel)));
    json_object_set_new(object, "twins", twins);
    json_object_set_new(object, "remarks", remarks_value(arena, kernel.remarks));
    return object;
}

const char *render_json(Arena *arena, Report report) {
    json_t *kernels = json_array();
    FOR_EACH (kernel, report.kernels)
        json_array_append_new(kernels, kernel_value(arena, *kernel));
    json_t *root = json_object();
    json_object_set_new(root, "format", json_integer(FORMAT_VERSION));
    json_object_set_new(root, "kernels", kernels);
    json_object_set_new(root, "remarks", remarks_value(arena, report.remarks));

    char *dump = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    json_decref(root);
    if (!dump)
        internal_fault("out of memory");
    const char *text = arena_format(arena, "%s\n", dump);
    free(dump);
    return text;
}
