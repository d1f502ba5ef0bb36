#include "passes/ir/arithmetic.h"

const Expr *arithmetic(Arena *arena, Op op, const Expr *left, const Expr *right) {
    const Type *type = left->type->size == 8 ? left->type : right->type->size == 8 ? right->type : &type_int;
    return binary(arena, op, cast(arena, type, left), cast(arena, type, right));
}

const Expr *plus(Arena *arena, const Expr *left, const Expr *right) {
    if (right->op == OP_INT && right->integer < 0 && right->integer > INT32_MIN)
        return minus(arena, left, unary(arena, OP_NEG, right));
    return arithmetic(arena, OP_ADD, left, right);
}

const Expr *minus(Arena *arena, const Expr *left, const Expr *right) {
    return arithmetic(arena, OP_SUB, left, right);
}

const Expr *times(Arena *arena, const Expr *left, const Expr *right) {
    return arithmetic(arena, OP_MUL, left, right);
}

const Expr *below(Arena *arena, const Expr *left, const Expr *right) {
    return arithmetic(arena, OP_LT, left, right);
}

static const Expr *number(Arena *arena, int64_t value) {
    return int_of(arena, value == (int32_t)value ? &type_int : &type_llong, value);
}

const Expr *shifted(Arena *arena, const Expr *value, int64_t distance) {
    return plus(arena, value, number(arena, distance));
}

const Expr *scaled(Arena *arena, const Expr *value, int64_t factor) {
    return times(arena, value, number(arena, factor));
}

const Expr *quotient(Arena *arena, const Expr *value, int64_t divisor) {
    return arithmetic(arena, OP_DIV, value, number(arena, divisor));
}

const Expr *remainder_of(Arena *arena, const Expr *value, int64_t divisor) {
    return divisor == 1 ? number(arena, 0) : arithmetic(arena, OP_REM, value, number(arena, divisor));
}

const Expr *quotient_rounded_up(Arena *arena, const Expr *value, int64_t divisor) {
    return quotient(arena, shifted(arena, value, divisor - 1), divisor);
}

const Expr *both(Arena *arena, const Expr *left, const Expr *right) {
    return binary(arena, OP_AND, left, right);
}

static void add_conjuncts(Arena *arena, const Expr *condition, ExprList *list) {
    if (condition->op != OP_AND) {
        APPEND(arena, *list, condition);
        return;
    }
    add_conjuncts(arena, condition->operands[0], list);
    add_conjuncts(arena, condition->operands[1], list);
}

ExprList conjuncts(Arena *arena, const Expr *condition) {
    ExprList list = {0};
    add_conjuncts(arena, condition, &list);
    return list;
}

const Var *new_index(Arena *arena, const char *name, int multiple) {
    Var *var = new_var(arena, name, &type_int, STORAGE_LOCAL);
    var->multiple = multiple;
    return var;
}

const Expr *zero_of(Arena *arena, const Type *type) {
    if (type->kind != TYPE_FLOAT)
        return int_of(arena, type, 0);
    return type == &type_float || type == &type_double ? real_of(arena, type, 0) : NULL;
}

int64_t divide_up(int64_t value, int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

int64_t least_of(int64_t left, int64_t right) {
    return left < right ? left : right;
}

int64_t most_of(int64_t left, int64_t right) {
    return left > right ? left : right;
}
