#include "tool/front/lift/arithmetic.h"

const Expr *promote_integer(Arena *arena, const Expr *value) {
    return value->type->kind != TYPE_FLOAT && value->type->size < 4 ? cast(arena, &type_int, value) : value;
}

static int rank(const Type *type) {
    const Type *const ascending[] = {&type_int,   &type_uint,   &type_long,  &type_ulong,
                                     &type_llong, &type_ullong, &type_float, &type_double};
    int position = 0;
    while (position < COUNT_OF(ascending) && ascending[position] != type)
        position++;
    return position;
}

static const Type *common_type(const Type *left, const Type *right) {
    if (rank(left) > rank(right))
        return common_type(right, left);
    return left == &type_ulong && right == &type_llong ? &type_ullong : right;
}

const Expr *usual_arithmetic(Arena *arena, Op op, const Expr *left, const Expr *right) {
    left = promote_integer(arena, left);
    right = promote_integer(arena, right);
    if (op == OP_SHL || op == OP_SHR)
        return binary(arena, op, left, right);
    const Type *const type = common_type(left->type, right->type);
    return binary(arena, op, cast(arena, type, left), cast(arena, type, right));
}
