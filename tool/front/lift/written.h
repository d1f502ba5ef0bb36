// Reads from the source, or from clang's printer, what libclang's tree leaves out.
#pragma once
#include "tool/front/lift/cursor.h"

// The tokens at the start of a statement or expression, where they are spelled: macros are not expanded.
StringList leading_tokens(Arena *arena, CXCursor cursor);

// Which of the parts between the semicolons of `for (...)` or `if (...)` are written: bit n for part n.
// -1 if the source does not tell.
int header_parts(Arena *arena, CXCursor statement);

// The `#pragma unroll` that an attributed statement starts with, as Stmt.unroll.
int unroll_pragma(Arena *arena, CXCursor attributed);

// A variable's or field's initialiser, or the null cursor. A constructor that runs unasked does not count.
CXCursor written_initialiser(Arena *arena, CXCursor declaration);
bool is_constexpr(Arena *arena, CXCursor variable);

// One of the attributes that libclang does not name, or the null cursor.
CXCursor find_attribute(Arena *arena, CXCursor function, const char *name);
// The text after its opening parenthesis, with macros expanded as far as that is possible.
const char *attribute_arguments(Arena *arena, CXCursor function, CXCursor attribute, const char *name);
