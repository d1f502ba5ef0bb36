#include "tool/nvcc/host.h"

#include "tool/system/process.h"
#include "tool/system/words.h"

#include <string.h>

static StringList words_starting(Arena *arena, StringList words, const char *const *prefixes, int count) {
    StringList selected = {0};
    FOR_EACH (word, words)
        for (int i = 0; i < count; i++)
            if (after_prefix(*word, prefixes[i]))
                APPEND(arena, selected, *word);
    return selected;
}

// Lines of the form "#define NAME VALUE".
static StringList predefined_macros(Arena *arena, const char *compiler, StringList options) {
    StringList command = {0};
    ADD_WORDS(arena, &command, compiler, "-E", "-dM", "-x", "c++", "/dev/null");
    add_word_list(arena, &command, options);
    return split_at(arena, run_captured(arena, command).output, '\n');
}

// Macros about floating-point types would promise the C++ library types that clang lacks on the device.
static const char *changed_macro(const char *line, StringList others) {
    const char *definition = after_prefix(line, "#define ");
    if (!definition || after_prefix(definition, "__FLT") || after_prefix(definition, "__BFLT"))
        return NULL;
    return strings_contain(others, line) ? NULL : definition;
}

void add_option_macros(Arena *arena, StringList *flags, const char *compiler, StringList command) {
    static const char *const DIALECT[] = {"-std=", "-m64"};
    static const char *const DEFINING[] = {"-std=", "-m", "-f", "-O", "-pthread", "-Wp,-D", "-Wp,-U"};
    const StringList dialect = words_starting(arena, command, DIALECT, COUNT_OF(DIALECT));
    const StringList options = words_starting(arena, command, DEFINING, COUNT_OF(DEFINING));
    if (options.count == dialect.count)
        return;
    const StringList usual = predefined_macros(arena, compiler, dialect);
    const StringList actual = predefined_macros(arena, compiler, options);
    if (!actual.count)
        return;
    FOR_EACH (line, usual) {
        const char *macro = changed_macro(*line, actual);
        if (macro)
            APPEND(arena, *flags, arena_format(arena, "-U%.*s", (int)strcspn(macro, " ("), macro));
    }
    FOR_EACH (line, actual) {
        const char *macro = changed_macro(*line, usual);
        if (!macro)
            continue;
        const int length = (int)strcspn(macro, " ");
        APPEND(arena, *flags, arena_format(arena, "-D%.*s=%s", length, macro, macro + length));
    }
}

void add_header_folder(Arena *arena, StringList *flags, const char *compiler) {
    StringList command = {0};
    ADD_WORDS(arena, &command, compiler, "-print-file-name=include");
    const char *folder = run_captured(arena, command).output;
    if (*folder == '/')
        ADD_WORDS(arena, flags, "-idirafter", arena_string(arena, folder, strcspn(folder, "\n")));
}
