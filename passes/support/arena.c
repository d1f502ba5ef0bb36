#include "passes/support/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t capacity;
    alignas(max_align_t) char bytes[];
};

void *arena_alloc(Arena *arena, size_t size) {
    size = (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    if (!arena->chunk || size > arena->chunk->capacity - arena->used) {
        const size_t capacity = size > CHUNK_BYTES ? size : CHUNK_BYTES;
        ArenaChunk *chunk = malloc(sizeof *chunk + capacity);
        if (!chunk)
            internal_fault("out of memory");
        chunk->previous = arena->chunk;
        chunk->capacity = capacity;
        arena->chunk = chunk;
        arena->used = 0;
    }
    void *memory = arena->chunk->bytes + arena->used;
    arena->used += size;
    return memset(memory, 0, size);
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list measuring;
    va_copy(measuring, arguments);
    const int length = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    if (length < 0)
        internal_fault("cannot format \"%s\"", format);
    char *text = arena_alloc(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_rewind(Arena *arena, Arena mark) {
    while (arena->chunk != mark.chunk) {
        ArenaChunk *previous = arena->chunk->previous;
        free(arena->chunk);
        arena->chunk = previous;
    }
    *arena = mark;
}

void arena_free(Arena *arena) {
    arena_rewind(arena, (Arena){0});
}

void internal_fault(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("cuhone: internal fault: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_INTERNAL_FAULT);
}
