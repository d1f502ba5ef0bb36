// nvcc writes one prerequisite a line, and under -MP an empty rule for each but the first:
//
//     a.o : a.cu <backslash>
//         a.h
//
//     a.h:
#include "tool/driver/dependencies.h"

#include "passes/support/text.h"
#include "tool/system/files.h"
#include "tool/system/words.h"

#include <string.h>

static const char SEPARATOR[] = " : ";

typedef struct {
    const char *target;
    StringList prerequisites; // as written, with make's escapes
    bool has_empty_rules;
} Rule;

// nvcc takes the name in a #line for a file that was read. That repeats each of the user's files, and a
// name that is no file would have the target rebuilt for ever.
static void add_prerequisite(Arena *arena, Rule *rule, const char *written) {
    const bool is_escaped = strpbrk(written, "\\$") != NULL;
    if (!strings_contain(rule->prerequisites, written) && (is_escaped || is_file(written)))
        APPEND(arena, rule->prerequisites, written);
}

static Rule read_rule(Arena *arena, const char *text, const char *separator) {
    Rule rule = {.target = arena_string(arena, text, (size_t)(separator - text))};
    StringList lines = split_at(arena, separator + strlen(SEPARATOR), '\n');
    bool continues = true;
    FOR_EACH (line, lines) {
        if (!continues) {
            rule.has_empty_rules = true;
            break;
        }
        const char *name = *line + strspn(*line, " ");
        const size_t length = strlen(name);
        continues = length >= 2 && !strcmp(name + length - 2, " \\");
        add_prerequisite(arena, &rule, arena_string(arena, name, continues ? length - 2 : length));
    }
    return rule;
}

static const char *format_rule(Arena *arena, Rule rule) {
    Text text = {.arena = arena};
    text_format(&text, "%s%s", rule.target, SEPARATOR);
    for (int i = 0; i < rule.prerequisites.count; i++)
        text_format(&text, "%s%s", i ? " \\\n    " : "", rule.prerequisites.items[i]);
    text_add(&text, "\n");
    for (int i = 1; rule.has_empty_rules && i < rule.prerequisites.count; i++)
        text_format(&text, "\n%s:\n", rule.prerequisites.items[i]);
    return text_string(&text);
}

static bool unmirror_file(Arena *arena, const Mirror *mirror, const char *path) {
    const char *written = is_file(path) ? read_file(arena, path, NULL) : NULL;
    if (!written)
        return true;
    const char *text = unmirror_text(mirror, written);
    if (!strcmp(text, written))
        return true; // not from this compile
    const char *separator = strstr(text, SEPARATOR);
    if (separator)
        text = format_rule(arena, read_rule(arena, text, separator));
    return write_file(arena, path, text, strlen(text));
}

static const char *with_dependency_extension(Arena *arena, const char *path) {
    return arena_format(arena, "%.*s.d", (int)(strlen(path) - strlen(path_extension(path))), path);
}

// Every place where nvcc may have put one.
static StringList candidate_files(Arena *arena, ArgumentList arguments) {
    const Argument *folder = find_argument(arguments, ROLE_OUTPUT_FOLDER);
    const char *output_folder = folder ? folder->value : ".";
    StringList paths = {0};
    APPEND(arena, paths, path_join(arena, output_folder, "a.d"));
    FOR_EACH (argument, arguments) {
        const char *derived = with_dependency_extension(arena, argument->value);
        if (argument->role == ROLE_DEPENDENCY_FILE)
            APPEND(arena, paths, argument->value);
        else if (argument->role == ROLE_OUTPUT)
            APPEND(arena, paths, derived);
        else if (argument->role == ROLE_INPUT)
            APPEND(arena, paths, path_join(arena, output_folder, path_name(derived)));
    }
    return paths;
}

bool unmirror_dependencies(Arena *arena, const Mirror *mirror, ArgumentList arguments) {
    if (!find_argument(arguments, ROLE_DEPENDENCIES))
        return true;
    StringList paths = candidate_files(arena, arguments);
    FOR_EACH (path, paths)
        if (!unmirror_file(arena, mirror, *path))
            return false;
    return true;
}
