// A growing string in an arena. Start with `Text text = {.arena = arena}`.
#pragma once
#include "passes/support/arena.h"

#include <stdint.h>

typedef struct {
    Arena *arena;
    char *bytes; // NUL-terminated once anything was added; may hold other NULs
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);

// Adds `string` as a C string literal, quotes included.
void text_add_literal(Text *text, const char *string);

// Never NULL.
const char *text_string(const Text *text);

// FNV-1a: names content; does not resist an adversary.
uint64_t hash_bytes(const char *bytes, size_t length);
