#include "passes/ir/expr.h"

#include <string.h>

Var *new_var(Arena *arena, const char *name, const Type *type, Storage storage) {
    return copy_var(arena, &(Var){.name = name, .type = type, .storage = storage});
}

Var *copy_var(Arena *arena, const Var *var) {
    Var *copy = NEW(arena, Var);
    *copy = *var;
    copy->id = ++arena->serial;
    return copy;
}

bool vars_contain(VarList vars, const Var *var) {
    FOR_EACH (other, vars)
        if (*other == var)
            return true;
    return false;
}

void add_var(Arena *arena, VarList *vars, const Var *var) {
    if (!vars_contain(*vars, var))
        APPEND(arena, *vars, var);
}

static const Expr *new_expr(Arena *arena, Expr model, int count, const Expr *const *operands) {
    Expr *expr = NEW(arena, Expr);
    const Expr **copies = NEW_ARRAY(arena, const Expr *, count);
    for (int i = 0; i < count; i++)
        copies[i] = operands[i];
    *expr = model;
    expr->count = count;
    expr->operands = copies;
    return expr;
}

const Expr *int_of(Arena *arena, const Type *type, int64_t value) {
    return new_expr(arena, (Expr){.op = OP_INT, .type = type, .integer = wrap_to(type, value)}, 0, NULL);
}

const Expr *int_const(Arena *arena, int64_t value) {
    return int_of(arena, &type_int, value);
}

const Expr *bool_const(Arena *arena, bool value) {
    return int_of(arena, &type_bool, value);
}

const Expr *real_of(Arena *arena, const Type *type, double value) {
    const double rounded = type == &type_float ? (float)value : value;
    return new_expr(arena, (Expr){.op = OP_REAL, .type = type, .real = rounded}, 0, NULL);
}

const Expr *use(Arena *arena, const Var *var) {
    return subscripted(arena, var, (ExprList){0});
}

const Expr *subscripted(Arena *arena, const Var *var, ExprList subscripts) {
    return new_expr(arena, (Expr){.op = OP_VAR, .type = var->type, .var = var}, subscripts.count,
                    subscripts.items);
}

const Expr *builtin(Arena *arena, Op op, int dimension) {
    return new_expr(arena, (Expr){.op = op, .type = &type_uint, .integer = dimension}, 0, NULL);
}

const Expr *element(Arena *arena, const Type *type, const Var *root, const Expr *index, const Expr *offset) {
    return new_expr(arena, (Expr){.op = OP_ELEMENT, .type = type, .var = root},
                    offset && !is_int(offset, 0) ? 2 : 1, (const Expr *[]){index, offset});
}

const Expr *address_of(Arena *arena, const Expr *place) {
    return new_expr(arena, (Expr){.op = OP_ADDRESS, .type = pointer_to(arena, place->type)}, 1, &place);
}

// Whether converting from one integer type to the other keeps every value.
static bool keeps_values(const Type *from, const Type *to) {
    if (!is_integer(from) || !is_integer(to))
        return false;
    return from->is_signed == to->is_signed ? to->size >= from->size : to->is_signed && to->size > from->size;
}

const Expr *cast(Arena *arena, const Type *type, const Expr *value) {
    if (value->type == type)
        return value;
    if (value->op == OP_INT && type->kind != TYPE_FLOAT)
        return int_of(arena, type, value->integer);
    const bool is_small = value->op == OP_INT && value->integer >= 0 && value->integer <= 1 << 24;
    if (is_small && (type == &type_float || type == &type_double))
        return real_of(arena, type, (double)value->integer);
    if (value->op == OP_CAST && is_integer(type) && keeps_values(value->operands[0]->type, value->type))
        return cast(arena, type, value->operands[0]);
    const bool is_round_trip = value->op == OP_CAST && value->operands[0]->type == type && is_integer(type) &&
                               is_integer(value->type) && value->type->size >= type->size;
    if (is_round_trip)
        return value->operands[0];
    return new_expr(arena, (Expr){.op = OP_CAST, .type = type}, 1, &value);
}

static Op opposite_comparison(Op op) {
    switch (op) {
    case OP_EQ: return OP_NE;
    case OP_NE: return OP_EQ;
    case OP_LT: return OP_GE;
    case OP_LE: return OP_GT;
    case OP_GT: return OP_LE;
    default: return OP_LT;
    }
}

// The negation of a condition without a leading `!`, or NULL. A NaN fails both `<` and `>=`.
static const Expr *fold_not(Arena *arena, const Expr *condition) {
    const Expr *const *operands = condition->operands;
    if (condition->op == OP_NOT)
        return operands[0];
    if (is_comparison(condition->op) && operands[0]->type->kind != TYPE_FLOAT)
        return binary(arena, opposite_comparison(condition->op), operands[0], operands[1]);
    if (condition->op == OP_AND || condition->op == OP_OR)
        return binary(arena, condition->op == OP_AND ? OP_OR : OP_AND, unary(arena, OP_NOT, operands[0]),
                      unary(arena, OP_NOT, operands[1]));
    return NULL;
}

const Expr *unary(Arena *arena, Op op, const Expr *operand) {
    if (operand->op == OP_INT) {
        const uint64_t bits = (uint64_t)operand->integer;
        return int_of(arena, operand->type, (int64_t)(op == OP_NEG ? -bits : op == OP_NOT ? !bits : ~bits));
    }
    const Expr *folded = op == OP_NOT ? fold_not(arena, operand) : NULL;
    return folded ? folded : new_expr(arena, (Expr){.op = op, .type = operand->type}, 1, &operand);
}

// Computes as the target does. False where C leaves the result undefined.
static bool fold_constants(Op op, const Type *type, int64_t left, int64_t right, int64_t *result) {
    const uint64_t a = (uint64_t)left, b = (uint64_t)right;
    const bool less = type->is_signed ? left < right : a < b;
    if ((op == OP_DIV || op == OP_REM) && (right == 0 || (right == -1 && type->is_signed)))
        return false;
    if ((op == OP_SHL || op == OP_SHR) && b >= 8 * (uint64_t)type->size)
        return false;
    switch (op) {
    case OP_ADD: *result = (int64_t)(a + b); break;
    case OP_SUB: *result = (int64_t)(a - b); break;
    case OP_MUL: *result = (int64_t)(a * b); break;
    case OP_DIV: *result = type->is_signed ? left / right : (int64_t)(a / b); break;
    case OP_REM: *result = type->is_signed ? left % right : (int64_t)(a % b); break;
    case OP_SHL: *result = (int64_t)(a << b); break;
    case OP_SHR: *result = type->is_signed ? left >> b : (int64_t)(a >> b); break;
    case OP_AND:
    case OP_BIT_AND: *result = left & right; break;
    case OP_OR:
    case OP_BIT_OR: *result = left | right; break;
    case OP_BIT_XOR: *result = left ^ right; break;
    case OP_MIN: *result = less ? left : right; break;
    case OP_MAX: *result = less ? right : left; break;
    case OP_EQ: *result = a == b; break;
    case OP_NE: *result = a != b; break;
    case OP_LT: *result = less; break;
    case OP_LE: *result = less || a == b; break;
    case OP_GT: *result = !less && a != b; break;
    case OP_GE: *result = !less; break;
    default: return false;
    }
    return true;
}

// The operand that an integer or boolean operation comes down to, or NULL.
static const Expr *fold_identity(Op op, const Expr *left, const Expr *right) {
    switch (op) {
    case OP_ADD:
    case OP_BIT_OR: return is_int(right, 0) ? left : is_int(left, 0) ? right : NULL;
    case OP_SUB:
    case OP_SHL:
    case OP_SHR: return is_int(right, 0) ? left : NULL;
    case OP_DIV: return is_int(right, 1) ? left : NULL;
    case OP_MUL:
    case OP_AND:
        return is_int(right, 1) || is_int(left, 0)   ? left
               : is_int(left, 1) || is_int(right, 0) ? right
                                                     : NULL;
    case OP_OR:
        return is_int(right, 0) || is_int(left, 1)   ? left
               : is_int(left, 0) || is_int(right, 1) ? right
                                                     : NULL;
    case OP_MIN:
    case OP_MAX: return same_expr(left, right) ? left : NULL;
    default: return NULL;
    }
}

const Expr *binary(Arena *arena, Op op, const Expr *left, const Expr *right) {
    const Type *type = is_comparison(op) ? &type_bool : left->type;
    int64_t value = 0;
    if (left->op == OP_INT && right->op == OP_INT &&
        fold_constants(op, left->type, left->integer, right->integer, &value))
        return int_of(arena, type, value);
    const Expr *folded = left->type->kind == TYPE_FLOAT ? NULL : fold_identity(op, left, right);
    return folded ? folded
                  : new_expr(arena, (Expr){.op = op, .type = type}, 2, (const Expr *[]){left, right});
}

const Expr *choose(Arena *arena, const Expr *condition, const Expr *then, const Expr *otherwise) {
    if (condition->op == OP_INT)
        return condition->integer ? then : otherwise;
    return new_expr(arena, (Expr){.op = OP_SELECT, .type = then->type}, 3,
                    (const Expr *[]){condition, then, otherwise});
}

const Expr *fused(Arena *arena, const Expr *left, const Expr *right, const Expr *addend) {
    return new_expr(arena, (Expr){.op = OP_FMA, .type = left->type}, 3,
                    (const Expr *[]){left, right, addend});
}

const Expr *call(Arena *arena, const Type *type, const char *callee, Effect effect, ExprList arguments) {
    return new_expr(arena, (Expr){.op = OP_CALL, .type = type, .callee = callee, .effect = effect},
                    arguments.count, arguments.items);
}

const Expr *with_operands(Arena *arena, const Expr *expr, const Expr *const *operands) {
    switch (expr->op) {
    case OP_ELEMENT:
        return element(arena, expr->type, expr->var, operands[0], expr->count > 1 ? operands[1] : NULL);
    case OP_CAST: return cast(arena, expr->type, operands[0]);
    case OP_NEG:
    case OP_NOT:
    case OP_COMPLEMENT: return unary(arena, expr->op, operands[0]);
    case OP_SELECT: return choose(arena, operands[0], operands[1], operands[2]);
    case OP_VAR:
    case OP_CALL: return new_expr(arena, *expr, expr->count, operands);
    default:
        return expr->count == 2 ? binary(arena, expr->op, operands[0], operands[1])
                                : new_expr(arena, *expr, expr->count, operands);
    }
}

bool is_int(const Expr *expr, int64_t value) {
    return expr->op == OP_INT && expr->integer == value;
}

bool is_comparison(Op op) {
    return op >= OP_EQ && op <= OP_GE;
}

static int compare_numbers(int64_t left, int64_t right) {
    return (left > right) - (left < right);
}

static int64_t bits_of(double real) {
    int64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static int compare_names(const char *left, const char *right) {
    return left == right ? 0 : strcmp(left ? left : "", right ? right : "");
}

int compare_exprs(const Expr *left, const Expr *right) {
    if (left == right)
        return 0;
    int order = compare_numbers(left->op, right->op);
    if (!order && left->var)
        order = compare_numbers(left->var->id, right->var->id);
    if (!order)
        order = compare_numbers(left->integer, right->integer);
    if (!order)
        order = compare_numbers(bits_of(left->real), bits_of(right->real));
    if (!order)
        order = compare_names(left->type->name, right->type->name);
    if (!order)
        order = compare_names(left->callee, right->callee);
    if (!order)
        order = compare_numbers(left->count, right->count);
    for (int i = 0; !order && i < left->count; i++)
        order = compare_exprs(left->operands[i], right->operands[i]);
    return order;
}

bool same_expr(const Expr *left, const Expr *right) {
    return compare_exprs(left, right) == 0;
}
