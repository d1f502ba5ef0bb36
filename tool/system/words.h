// Splits text into lines, list items and the words of a command.
#pragma once
#include "passes/support/list.h"

typedef enum {
    QUOTING_SHELL, // a command for sh, without expansions
    QUOTING_NVCC,  // an options file, where a single quote is an ordinary character
} Quoting;

typedef struct {
    const char *value;   // without quotes and escapes
    const char *written; // with them
} Word;

typedef LIST(Word) WordList;

WordList split_words(Arena *arena, const char *text, Quoting quoting);
StringList split_shell_words(Arena *arena, const char *command);

// The non-empty stretches between separators.
StringList split_at(Arena *arena, const char *text, char separator);

// What follows `prefix`, or NULL if `text` does not start with it.
const char *after_prefix(const char *text, const char *prefix);

// `text` without any occurrence of `unwanted`, which is not empty.
const char *delete_all(Arena *arena, const char *text, const char *unwanted);
