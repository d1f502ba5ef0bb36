// Arithmetic on the values that launch hints propagate. Whatever C++ leaves undefined is unknown.
#pragma once
#include "tool/front/lift/cursor.h"

#include <stdint.h>

// `{0}` is the unknown number.
typedef struct {
    enum { NUMBER_UNKNOWN, NUMBER_INTEGER, NUMBER_REAL } kind;
    int64_t integer;
    double real;
} Number;

Number integer_number(int64_t value);
Number folded_number(CXCursor expression);   // what clang makes of it
bool same_number(Number left, Number right); // false for unknown ones

Number convert_number(Number number, CXType type);
Number apply_unary(enum CXUnaryOperatorKind op, Number operand);
Number apply_binary(enum CXBinaryOperatorKind op, Number left, Number right); // compound assignments too
Number apply_library_function(const char *name, const Number *arguments, int count);
