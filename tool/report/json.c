#include "tool/report/json.h"

#include "tool/report/phrases.h"
#include "tool/report/schema.h"
#include "tool/system/json_text.h"

#include <math.h>
#include <string.h>

enum { SIGNIFICANT_DIGITS = 4 };

json_t *string_value(Arena *arena, const char *string) {
    return json_string(as_utf8(arena, string));
}

static json_t *lines_value(Arena *arena, const char *text) {
    json_t *array = json_array();
    const StringList lines = split_lines(arena, as_utf8(arena, text));
    FOR_EACH (line, lines)
        json_array_append_new(array, json_string(*line));
    return array;
}

static json_t *record_value(Arena *arena, const Schema *schema, const char *record);

static json_t *list_value(Arena *arena, const Schema *schema, const void *member) {
    UntypedList list;
    memcpy(&list, member, sizeof list);
    json_t *array = json_array();
    for (int i = 0; i < list.count; i++)
        json_array_append_new(array, record_value(arena, schema, list.items + (size_t)i * schema->size));
    return array;
}

static json_t *field_value(Arena *arena, const Field *field, const void *member) {
    switch (field->type) {
    case FIELD_STRING: return string_value(arena, *(const char *const *)member);
    case FIELD_LINES: return lines_value(arena, *(const char *const *)member);
    case FIELD_COUNT: return json_integer(*(const int *)member);
    case FIELD_REAL:
        return isfinite(*(const double *)member) ? json_real(*(const double *)member) : json_null();
    case FIELD_REMARK_KIND: return json_string(remark_kind_name(*(const RemarkKind *)member));
    case FIELD_RECORD: return record_value(arena, field->schema, member);
    case FIELD_LIST: return list_value(arena, field->schema, member);
    case FIELD_STATUS: return json_string(kernel_status(member));
    case FIELD_APPLIED: return json_boolean(((const Remark *)member)->kind == REMARK_APPLIED);
    }
    internal_fault("the field %s has no type", field->name);
}

static bool is_empty(const json_t *value) {
    return !json_string_length(value) && !json_array_size(value) && !json_object_size(value) &&
           json_number_value(value) == 0;
}

static json_t *record_value(Arena *arena, const Schema *schema, const char *record) {
    json_t *object = json_object();
    for (const Field *field = schema->fields; field != schema->fields + schema->field_count; field++) {
        json_t *value = field_value(arena, field, record + field->offset);
        if (field->presence != OPTIONAL || !is_empty(value))
            json_object_set(object, field->name, value);
        json_decref(value);
    }
    return object;
}

const char *dump_json(Arena *arena, json_t *root) {
    return json_text(arena, root, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
}

const char *render_json(Arena *arena, Report report) {
    json_t *root = json_pack("{si}", "format", REPORT_FORMAT);
    json_object_update_new(root, record_value(arena, &REPORT_SCHEMA, (const char *)&report));
    return dump_json(arena, root);
}
