#include "tool/jobs/fields.h"

#include "passes/support/text.h"
#include "tool/system/words.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { LONGEST_NAME = 200, MOST_SECONDS = 1000000000 };

typedef enum { NAME, TEXT, ARCHITECTURE, COMMAND, WORDS, VARIABLES, COUNT, RETRIES, SECONDS } Kind;

static const struct Field {
    const char *key;
    Kind kind;
    size_t offset;
} fields[] = {
    {"name", NAME, offsetof(Job, name)},
    {"fetch", COMMAND, offsetof(Job, stages[STAGE_FETCH])},
    {"run", COMMAND, offsetof(Job, stages[STAGE_RUN])},
    {"store", COMMAND, offsetof(Job, stages[STAGE_STORE])},
    {"folder", TEXT, offsetof(Job, folder)},
    {"environment", VARIABLES, offsetof(Job, environment)},
    {"timeout_seconds", SECONDS, offsetof(Job, timeout_seconds)},
    {"retries", RETRIES, offsetof(Job, retries)},
    {"gpu_memory_mib", COUNT, offsetof(Job, gpu_memory_mib)},
    {"gpu", NAME, offsetof(Job, gpu)},
    {"report", TEXT, offsetof(Job, report)},
    {"class", NAME, offsetof(Job, class)},
    {"features", WORDS, offsetof(Job, features)},
    {"architecture", ARCHITECTURE, offsetof(Job, architecture)},
    {"registers", COUNT, offsetof(Job, registers)},
    {"shared_memory_bytes", COUNT, offsetof(Job, shared_memory_bytes)},
    {"constant_memory_bytes", COUNT, offsetof(Job, constant_memory_bytes)},
    {"seconds", SECONDS, offsetof(Job, seconds)},
};

const char *stage_name(JobStage stage) {
    return (const char *[]){"fetch", "run", "store"}[stage];
}

static const char *read_text(Arena *arena, const json_t *value, const char **text) {
    if (!json_string_length(value))
        return "must be a string that is not empty";
    *text = arena_string(arena, json_string_value(value), json_string_length(value));
    return NULL;
}

static const char *read_name(Arena *arena, const json_t *value, const char **name) {
    if (json_string_length(value) > LONGEST_NAME)
        return arena_format(arena, "must be no longer than %d bytes", LONGEST_NAME);
    for (size_t i = 0; i < json_string_length(value); i++)
        if (iscntrl((unsigned char)json_string_value(value)[i]))
            return "must not hold control characters";
    return read_text(arena, value, name);
}

static const char *read_architecture(Arena *arena, const json_t *value, const char **architecture) {
    const char *number = json_is_string(value) ? after_prefix(json_string_value(value), "sm_") : NULL;
    if (!number || strspn(number, "0123456789") < 2)
        return "must name an architecture, such as \"sm_80\"";
    return read_name(arena, value, architecture);
}

static const char *read_words(Arena *arena, const json_t *value, StringList *words) {
    if (!json_is_array(value))
        return "must be a list of strings";
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *word = json_array_get(value, i);
        if (!json_is_string(word))
            return arena_format(arena, "must be a list of strings; put item %zu in quotes", i + 1);
        APPEND(arena, *words, arena_string(arena, json_string_value(word), json_string_length(word)));
    }
    return NULL;
}

static const char *read_command(Arena *arena, const json_t *value, StringList *command) {
    if (json_is_string(value))
        return "must be a list of arguments, not shell text: write [\"./app\", \"input\"], or "
               "[\"sh\", \"-c\", \"TEXT\"] if you need a shell";
    const char *mistake = read_words(arena, value, command);
    return mistake || !command->count || *command->items[0] ? mistake : "must start with a program";
}

static const char *read_variables(Arena *arena, json_t *value, StringList *variables) {
    if (!json_is_object(value))
        return "must be an object, such as {\"NAME\": \"value\"}";
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member)) {
        const char *name = json_object_iter_key(member);
        const char *text = json_string_value(json_object_iter_value(member));
        if (!*name || strchr(name, '='))
            return "has a name that is empty or holds '='";
        if (!text)
            return arena_format(arena, "must hold strings; put the value of %s in quotes", name);
        APPEND(arena, *variables, arena_format(arena, "%s=%s", name, text));
    }
    return NULL;
}

static const char *read_whole_number(Arena *arena, const json_t *value, int most, int *count) {
    const double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > most || number != (int)number)
        return arena_format(arena, "must be a whole number from 0 to %d, without quotes", most);
    *count = (int)number;
    return NULL;
}

static const char *read_seconds(const json_t *value, double *seconds) {
    *seconds = json_number_value(value);
    return *seconds > 0 && *seconds <= MOST_SECONDS
               ? NULL
               : "must be a number of seconds above 0 and up to 1e9, without quotes";
}

static const char *read_value(Arena *arena, Kind kind, json_t *value, void *place) {
    switch (kind) {
    case NAME: return read_name(arena, value, place);
    case TEXT: return read_text(arena, value, place);
    case ARCHITECTURE: return read_architecture(arena, value, place);
    case COMMAND: return read_command(arena, value, place);
    case WORDS: return read_words(arena, value, place);
    case VARIABLES: return read_variables(arena, value, place);
    case COUNT: return read_whole_number(arena, value, INT_MAX, place);
    case RETRIES: return read_whole_number(arena, value, JOB_MOST_RETRIES, place);
    case SECONDS: return read_seconds(value, place);
    }
    return NULL;
}

const char *read_job_field(Arena *arena, Job *job, const char *key, json_t *value) {
    for (const struct Field *field = fields; field != fields + COUNT_OF(fields); field++)
        if (!strcmp(key, field->key))
            return json_is_null(value) ? NULL
                                       : read_value(arena, field->kind, value, (char *)job + field->offset);
    Text mistake = {.arena = arena};
    for (int i = 0; i < COUNT_OF(fields); i++)
        text_format(&mistake, "%s %s", i ? "," : "is not a field of a job; those are", fields[i].key);
    return text_string(&mistake);
}

static json_t *words_to_json(StringList words) {
    json_t *array = words.count ? json_array() : NULL;
    FOR_EACH (word, words)
        json_array_append_new(array, json_string(*word));
    return array;
}

static json_t *variables_to_json(StringList variables) {
    json_t *object = variables.count ? json_object() : NULL;
    FOR_EACH (variable, variables) {
        const size_t length = strcspn(*variable, "=");
        json_object_setn_new(object, *variable, length, json_string(*variable + length + 1));
    }
    return object;
}

// NULL for a field that was left out.
static json_t *value_to_json(Kind kind, const void *place) {
    switch (kind) {
    case NAME:
    case TEXT:
    case ARCHITECTURE: return json_string(*(const char *const *)place);
    case COMMAND:
    case WORDS: return words_to_json(*(const StringList *)place);
    case VARIABLES: return variables_to_json(*(const StringList *)place);
    case COUNT: return *(const int *)place ? json_integer(*(const int *)place) : NULL;
    case RETRIES: return *(const int *)place >= 0 ? json_integer(*(const int *)place) : NULL;
    case SECONDS: return *(const double *)place > 0 ? json_real(*(const double *)place) : NULL;
    }
    return NULL;
}

json_t *job_to_json(const Job *job) {
    json_t *object = json_object();
    for (const struct Field *field = fields; field != fields + COUNT_OF(fields); field++) {
        json_t *value = value_to_json(field->kind, (const char *)job + field->offset);
        if (value)
            json_object_set_new(object, field->key, value);
    }
    return object;
}
