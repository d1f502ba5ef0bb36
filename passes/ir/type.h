// The types of the IR. Values are scalars; arrays and structs only describe memory.
#pragma once
#include "passes/support/list.h"

#include <stdint.h>

typedef enum { TYPE_VOID, TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_POINTER, TYPE_ARRAY, TYPE_STRUCT } TypeKind;

typedef struct Type Type;

// A scalar somewhere inside a struct.
typedef struct {
    const char *path; // "x", "position.x", "weights[2]"
    int64_t offset;
    const Type *type;
} Field;

struct Type {
    TypeKind kind;
    const char *name; // as it is written at the end of the file; NULL for pointers and arrays
    int64_t size;
    int align;
    bool is_signed;      // TYPE_INT
    const Type *element; // TYPE_POINTER, TYPE_ARRAY: a scalar or a struct, since arrays are flattened
    int64_t length;      // TYPE_ARRAY; 0 for dynamic shared memory and arrays of unknown size
    LIST(Field) fields;  // TYPE_STRUCT: those that have a name, for the sake of readable output
};

// Each scalar type exists once, so scalars are compared by address.
extern const Type type_void, type_bool, type_char, type_schar, type_uchar, type_short, type_ushort, type_int,
    type_uint, type_long, type_ulong, type_llong, type_ullong, type_float, type_double;
// These are TYPE_FLOAT too. They have + - * but no literals, casts or comparisons: those are calls.
extern const Type type_half, type_half2, type_bfloat16, type_bfloat162;

const Type *pointer_to(Arena *arena, const Type *element);
const Type *array_of(Arena *arena, const Type *element, int64_t length);

bool is_integer(const Type *type); // bool is not
bool is_scalar(const Type *type);  // bool, integer or floating-point

// `value` after conversion to an integer type or bool. The bits of 64-bit unsigned values are kept.
int64_t wrap_to(const Type *type, int64_t value);
