// Decides which kernels clang's errors can have damaged.
//
// After an error clang drops statements and declarations without a trace, so its tree can look sound and be
// wrong. But nvcc accepts much that clang rejects, mostly in host code, and that should not cost the kernels.
#pragma once
#include "tool/front/unit.h"

typedef struct {
    const char *message; // with the file's name and the line
    Location at;
    bool is_fatal;  // clang gave up
    Position place; // in the user's code; no file if the error is not known to lie there
    // The names whose meaning the error may have changed. None if it stays within a function's body.
    StringList damaged;
    bool is_unbounded; // it may have changed anything
} ParseError;

typedef LIST(ParseError) ErrorList;

ErrorList find_errors(Arena *arena, const Unit *unit);
const ParseError *fatal_error(ErrorList errors);

// An error that could have changed the meaning of `kernel`, or NULL.
const ParseError *error_touching(Arena *arena, const Unit *unit, ErrorList errors, CXCursor kernel);
