#include "tool/system/words.h"

#include "passes/support/text.h"

#include <ctype.h>
#include <string.h>

static bool escapes(const char *c, char quote) {
    if (c[0] != '\\' || !c[1] || quote == '\'')
        return false;
    return !quote || strchr("\"\\$`", c[1]);
}

// Returns the end of the word that starts at `c`.
static const char *read_word(const char *c, Quoting quoting, Text *value) {
    char quote = '\0';
    for (; *c && (quote || !isspace((unsigned char)*c)); c++) {
        if (escapes(c, quote))
            text_add_bytes(value, ++c, 1);
        else if (*c == quote)
            quote = '\0';
        else if (!quote && (*c == '"' || (*c == '\'' && quoting == QUOTING_SHELL)))
            quote = *c;
        else
            text_add_bytes(value, c, 1);
    }
    return c;
}

WordList split_words(Arena *arena, const char *text, Quoting quoting) {
    WordList words = {0};
    while (*text) {
        if (isspace((unsigned char)*text)) {
            text++;
            continue;
        }
        Text value = {.arena = arena};
        const char *end = read_word(text, quoting, &value);
        APPEND(arena, words, (Word){text_string(&value), arena_string(arena, text, (size_t)(end - text))});
        text = end;
    }
    return words;
}

StringList split_shell_words(Arena *arena, const char *command) {
    const WordList words = split_words(arena, command, QUOTING_SHELL);
    StringList values = {0};
    FOR_EACH (word, words)
        APPEND(arena, values, word->value);
    return values;
}

StringList split_at(Arena *arena, const char *text, char separator) {
    StringList parts = {0};
    while (*text) {
        const char *end = strchrnul(text, separator);
        if (end != text)
            APPEND(arena, parts, arena_string(arena, text, (size_t)(end - text)));
        text = *end ? end + 1 : end;
    }
    return parts;
}

const char *after_prefix(const char *text, const char *prefix) {
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *delete_all(Arena *arena, const char *text, const char *unwanted) {
    Text kept = {.arena = arena};
    for (const char *match; (match = strstr(text, unwanted)); text = match + strlen(unwanted))
        text_add_bytes(&kept, text, (size_t)(match - text));
    text_add(&kept, text);
    return text_string(&kept);
}
