#include "passes/ir/type.h"

#define SCALAR(kind_, name_, size_, signed_)                                                                 \
    {.kind = (kind_), .name = (name_), .size = (size_), .align = (size_), .is_signed = (signed_)}

const Type type_void = {.kind = TYPE_VOID, .name = "void"};
const Type type_bool = SCALAR(TYPE_BOOL, "bool", 1, false);
const Type type_char = SCALAR(TYPE_INT, "char", 1, (char)-1 < 0); // device code follows the host
const Type type_schar = SCALAR(TYPE_INT, "signed char", 1, true);
const Type type_uchar = SCALAR(TYPE_INT, "unsigned char", 1, false);
const Type type_short = SCALAR(TYPE_INT, "short", 2, true);
const Type type_ushort = SCALAR(TYPE_INT, "unsigned short", 2, false);
const Type type_int = SCALAR(TYPE_INT, "int", 4, true);
const Type type_uint = SCALAR(TYPE_INT, "unsigned", 4, false);
const Type type_long = SCALAR(TYPE_INT, "long", 8, true);
const Type type_ulong = SCALAR(TYPE_INT, "unsigned long", 8, false);
const Type type_llong = SCALAR(TYPE_INT, "long long", 8, true);
const Type type_ullong = SCALAR(TYPE_INT, "unsigned long long", 8, false);
const Type type_float = SCALAR(TYPE_FLOAT, "float", 4, true);
const Type type_double = SCALAR(TYPE_FLOAT, "double", 8, true);
const Type type_half = SCALAR(TYPE_FLOAT, "__half", 2, true);
const Type type_half2 = SCALAR(TYPE_FLOAT, "__half2", 4, true);
const Type type_bfloat16 = SCALAR(TYPE_FLOAT, "__nv_bfloat16", 2, true);
const Type type_bfloat162 = SCALAR(TYPE_FLOAT, "__nv_bfloat162", 4, true);

const Type *pointer_to(Arena *arena, const Type *element) {
    Type *type = NEW(arena, Type);
    *type = (Type){.kind = TYPE_POINTER, .size = 8, .align = 8, .element = element};
    return type;
}

const Type *array_of(Arena *arena, const Type *element, int64_t length) {
    Type *type = NEW(arena, Type);
    *type = (Type){.kind = TYPE_ARRAY,
                   .size = element->size * length,
                   .align = element->align,
                   .element = element,
                   .length = length};
    return type;
}

bool is_integer(const Type *type) {
    return type->kind == TYPE_INT;
}

bool is_scalar(const Type *type) {
    return type->kind == TYPE_BOOL || type->kind == TYPE_INT || type->kind == TYPE_FLOAT;
}

int64_t wrap_to(const Type *type, int64_t value) {
    if (type->kind == TYPE_BOOL)
        return value != 0;
    if (type->size == 8)
        return value;
    const int64_t modulus = (int64_t)1 << (8 * type->size);
    const int64_t low_bits = value & (modulus - 1);
    return type->is_signed && low_bits >= modulus / 2 ? low_bits - modulus : low_bits;
}
