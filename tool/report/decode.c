// Each function returns NULL, or the path to a wrong value from where it stands and what is wrong with it:
// "[2].line should be ...".
#include "passes/support/text.h"
#include "tool/report/json.h"
#include "tool/report/schema.h"

#include <string.h>

static const char *decode_record(Arena *arena, const Schema *schema, const json_t *object, char *record);

static const char *decode_string(Arena *arena, const json_t *value, const char **string) {
    if (!json_is_string(value))
        return " should be a string";
    *string = arena_string(arena, json_string_value(value), json_string_length(value));
    return NULL;
}

static const char *decode_lines(Arena *arena, const json_t *array, const char **string) {
    if (!json_is_array(array))
        return " should be an array of lines";
    Text text = {.arena = arena};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *line = json_string_value(json_array_get(array, i));
        if (!line)
            return arena_format(arena, "[%zu] should be a string", i);
        text_add(&text, line);
        text_add(&text, "\n");
    }
    *string = text.bytes;
    return NULL;
}

static const char *decode_count(const json_t *value, int *count) {
    enum { LARGEST = 1000000000 }; // leaves room to add lines to a line's number
    const double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > LARGEST || number != (int)number)
        return " should be a whole number from 0 to 10^9";
    *count = (int)number;
    return NULL;
}

static const char *decode_real(const json_t *value, double *real) {
    *real = json_number_value(value);
    const bool in_range = *real == 0 || (*real >= 1e-30 && *real <= 1e30); // so that ratios are finite
    return json_is_number(value) && in_range ? NULL : " should be 0, or a number from 1e-30 to 1e30";
}

// A kind that a later cuhone has added is read as the mildest, which claims no rewrite and fails no
// comparison.
static const char *decode_remark_kind(const json_t *value, RemarkKind *kind) {
    if (!json_is_string(value))
        return " should be a string";
    *kind = REMARK_MISSED;
    for (RemarkKind known = REMARK_MISSED; known <= REMARK_FAULT; known++)
        if (!strcmp(json_string_value(value), remark_kind_name(known)))
            *kind = known;
    return NULL;
}

static const char *decode_list(Arena *arena, const Schema *schema, const json_t *array, void *member) {
    if (!json_is_array(array))
        return " should be an array";
    UntypedList list = {0};
    for (; (size_t)list.count < json_array_size(array); list.count++) {
        list.items = list_grow(arena, list.items, list.count, schema->size);
        char *item = memset(list.items + (size_t)list.count * schema->size, 0, schema->size);
        const char *mistake = decode_record(arena, schema, json_array_get(array, (size_t)list.count), item);
        if (mistake)
            return arena_format(arena, "[%d]%s", list.count, mistake);
    }
    memcpy(member, &list, sizeof list);
    return NULL;
}

static const char *decode_field(Arena *arena, const Field *field, const json_t *value, void *member) {
    if (!value || json_is_null(value)) {
        if (field->type == FIELD_STRING && field->presence == USUAL)
            *(const char **)member = "";
        return field->presence == ESSENTIAL ? " is missing" : NULL;
    }
    switch (field->type) {
    case FIELD_STRING: return decode_string(arena, value, member);
    case FIELD_LINES: return decode_lines(arena, value, member);
    case FIELD_COUNT: return decode_count(value, member);
    case FIELD_REAL: return decode_real(value, member);
    case FIELD_REMARK_KIND: return decode_remark_kind(value, member);
    case FIELD_RECORD: return decode_record(arena, field->schema, value, member);
    case FIELD_LIST: return decode_list(arena, field->schema, value, member);
    case FIELD_STATUS:
    case FIELD_APPLIED: break;
    }
    return NULL;
}

// Fields that a later cuhone has added are passed over.
static const char *decode_record(Arena *arena, const Schema *schema, const json_t *object, char *record) {
    if (!json_is_object(object))
        return " should be an object";
    for (const Field *field = schema->fields; field != schema->fields + schema->field_count; field++) {
        const char *mistake =
            decode_field(arena, field, json_object_get(object, field->name), record + field->offset);
        if (mistake)
            return arena_format(arena, ".%s%s", field->name, mistake);
    }
    return NULL;
}

const char *decode_report(Arena *arena, const json_t *root, Report *report) {
    *report = (Report){0};
    return decode_record(arena, &REPORT_SCHEMA, root, (char *)report);
}
