// Which variables a piece of host code changes.
#pragma once
#include "tool/front/lift/cursor.h"

// A variable, or one member of it.
typedef struct {
    CXCursor variable;  // its first declaration; null for an expression that is no such place
    const char *member; // NULL for the whole
} Place;

Place place_of(Arena *arena, CXCursor expression);

typedef struct {
    Place place;
    // The new value is `value`, or with `op`, a compound assignment, the old one combined with it. `value` is
    // null where nothing is known: the place is incremented, or its address gets out.
    CXCursor value;
    enum CXBinaryOperatorKind op;
} Change;

typedef LIST(Change) ChangeList;

// What this very operation may change, leaving its operands' own effects aside.
ChangeList direct_changes(Arena *arena, CXCursor operation);

// Whether one of two calls changes, while its arguments are evaluated, a variable that the other's arguments
// use. The user's functions are followed; memory behind pointers is not.
bool operands_interfere(Arena *arena, CXCursor left, CXCursor right);
