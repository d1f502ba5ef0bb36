// Growable arrays in an arena. `{0}` is the empty list. Lists are values: appending to a copy leaves
// the list that it was copied from as it was.
#pragma once
#include "passes/support/arena.h"

#include <stdbool.h>

#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        int count;                                                                                           \
    }

// `item` is evaluated first, so it may itself append to the list.
#define APPEND(arena, list, ...)                                                                             \
    do {                                                                                                     \
        __typeof__(*(list).items) appended_ = (__VA_ARGS__);                                                 \
        (list).items = (__typeof__((list).items))list_grow(arena, (const void *)(list).items, (list).count,  \
                                                           sizeof appended_);                                \
        (list).items[(list).count++] = appended_;                                                            \
    } while (0)

// Declares `item` as a pointer to each element in turn.
#define FOR_EACH(item, list)                                                                                 \
    for (__typeof__(*(list).items) *item = (list).items, *item##_end = item ? item + (list).count : item;    \
         item != item##_end; item++)

// Storage that holds the `count` items and has room for one more. For APPEND only.
__attribute__((returns_nonnull)) void *list_grow(Arena *arena, const void *items, int count,
                                                 size_t item_size);

typedef LIST(const char *) StringList;

bool strings_contain(StringList strings, const char *wanted);
