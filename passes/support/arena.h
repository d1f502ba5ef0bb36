// A pool that everything in one compilation is allocated from, and freed with.
#pragma once
#include <stdarg.h>
#include <stddef.h>

typedef struct ArenaChunk ArenaChunk;

// Start with `Arena arena = {0}`. A copy of the struct is a mark to rewind to.
typedef struct {
    ArenaChunk *chunk;
    size_t used;
    int serial; // numbers objects in the order of their making, so that no result depends on an address
} Arena;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof(array)[0]))
#define NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

// Zeroed memory. Never NULL: running out of memory is an internal fault.
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vformat(Arena *arena, const char *format, va_list arguments);

// Frees what was allocated since `mark` was copied from the arena.
void arena_rewind(Arena *arena, Arena mark);
void arena_free(Arena *arena);

// Reports a bug of ours, as opposed to bad input, and exits with EXIT_INTERNAL_FAULT.
enum { EXIT_INTERNAL_FAULT = 70 };
_Noreturn void internal_fault(const char *format, ...) PRINTF_LIKE(1);
