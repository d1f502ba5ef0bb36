#include "tool/front/number.h"

#include <math.h>
#include <string.h>

static const Number unknown = {0};

Number integer_number(int64_t value) {
    return (Number){.kind = NUMBER_INTEGER, .integer = value};
}

static Number real_number(double value) {
    return isfinite(value) ? (Number){.kind = NUMBER_REAL, .real = value} : unknown;
}

static double as_real(Number number) {
    return number.kind == NUMBER_REAL ? number.real : (double)number.integer;
}

Number folded_number(CXCursor expression) {
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    if (!result)
        return unknown;
    const CXEvalResultKind kind = clang_EvalResult_getKind(result);
    const Number number = kind == CXEval_Int     ? integer_number(clang_EvalResult_getAsLongLong(result))
                          : kind == CXEval_Float ? real_number(clang_EvalResult_getAsDouble(result))
                                                 : unknown;
    clang_EvalResult_dispose(result);
    return number;
}

bool same_number(Number left, Number right) {
    return left.kind && left.kind == right.kind && left.integer == right.integer && left.real == right.real;
}

static int64_t wrap(int64_t value, CXType type) {
    const int spare_bits = 64 - 8 * (int)clang_Type_getSizeOf(type);
    if (spare_bits <= 0)
        return value;
    const uint64_t raised = (uint64_t)value << spare_bits;
    return type.kind <= CXType_UInt128 ? (int64_t)(raised >> spare_bits) : (int64_t)raised >> spare_bits;
}

Number convert_number(Number number, CXType type) {
    type = clang_getCanonicalType(type);
    if (!number.kind || type.kind == CXType_Enum || type.kind == CXType_LValueReference)
        return number;
    if (type.kind == CXType_Float || type.kind == CXType_Double)
        return real_number(type.kind == CXType_Float ? (float)as_real(number) : as_real(number));
    if (type.kind == CXType_Bool)
        return integer_number(as_real(number) != 0);
    if (type.kind < CXType_Char_U || type.kind > CXType_Int128 || fabs(number.real) >= 0x1p63)
        return unknown;
    return integer_number(wrap(number.kind == NUMBER_REAL ? (int64_t)number.real : number.integer, type));
}

Number apply_unary(enum CXUnaryOperatorKind op, Number operand) {
    switch (op) {
    case CXUnaryOperator_Plus: return operand;
    case CXUnaryOperator_Minus: return apply_binary(CXBinaryOperator_Sub, integer_number(0), operand);
    case CXUnaryOperator_Not: return apply_binary(CXBinaryOperator_Xor, integer_number(-1), operand);
    case CXUnaryOperator_LNot: return apply_binary(CXBinaryOperator_EQ, integer_number(0), operand);
    default: return unknown;
    }
}

static Number apply_to_integers(enum CXBinaryOperatorKind op, int64_t left, int64_t right) {
    const uint64_t a = (uint64_t)left, b = (uint64_t)right;
    const bool can_divide = right > 0, can_shift = b < 64;
    switch (op) {
    case CXBinaryOperator_Add: return integer_number((int64_t)(a + b));
    case CXBinaryOperator_Sub: return integer_number((int64_t)(a - b));
    case CXBinaryOperator_Mul: return integer_number((int64_t)(a * b));
    case CXBinaryOperator_Div: return can_divide ? integer_number(left / right) : unknown;
    case CXBinaryOperator_Rem: return can_divide ? integer_number(left % right) : unknown;
    case CXBinaryOperator_Shl: return can_shift ? integer_number((int64_t)(a << b)) : unknown;
    case CXBinaryOperator_Shr: return can_shift ? integer_number(left >> b) : unknown;
    case CXBinaryOperator_And: return integer_number(left & right);
    case CXBinaryOperator_Or: return integer_number(left | right);
    case CXBinaryOperator_Xor: return integer_number(left ^ right);
    default: return unknown;
    }
}

static Number apply_to_reals(enum CXBinaryOperatorKind op, double left, double right) {
    switch (op) {
    case CXBinaryOperator_Add: return real_number(left + right);
    case CXBinaryOperator_Sub: return real_number(left - right);
    case CXBinaryOperator_Mul: return real_number(left * right);
    case CXBinaryOperator_Div: return right != 0 ? real_number(left / right) : unknown;
    default: return unknown;
    }
}

static enum CXBinaryOperatorKind without_assignment(enum CXBinaryOperatorKind op) {
    switch (op) {
    case CXBinaryOperator_AddAssign: return CXBinaryOperator_Add;
    case CXBinaryOperator_SubAssign: return CXBinaryOperator_Sub;
    case CXBinaryOperator_MulAssign: return CXBinaryOperator_Mul;
    case CXBinaryOperator_DivAssign: return CXBinaryOperator_Div;
    case CXBinaryOperator_ShlAssign: return CXBinaryOperator_Shl;
    case CXBinaryOperator_ShrAssign: return CXBinaryOperator_Shr;
    default: return op;
    }
}

Number apply_binary(enum CXBinaryOperatorKind op, Number left, Number right) {
    if (!left.kind || !right.kind)
        return unknown;
    const double a = as_real(left), b = as_real(right);
    switch (op) {
    case CXBinaryOperator_LT: return integer_number(a < b);
    case CXBinaryOperator_LE: return integer_number(a <= b);
    case CXBinaryOperator_GT: return integer_number(a > b);
    case CXBinaryOperator_GE: return integer_number(a >= b);
    case CXBinaryOperator_EQ: return integer_number(a == b);
    case CXBinaryOperator_NE: return integer_number(a != b);
    case CXBinaryOperator_LAnd: return integer_number(a != 0 && b != 0);
    case CXBinaryOperator_LOr: return integer_number(a != 0 || b != 0);
    default:
        return left.kind == NUMBER_REAL || right.kind == NUMBER_REAL
                   ? apply_to_reals(without_assignment(op), a, b)
                   : apply_to_integers(without_assignment(op), left.integer, right.integer);
    }
}

// Whether `name` is `stem`, or its form for float.
static bool is_form_of(const char *name, const char *stem) {
    const size_t length = strlen(stem);
    return !strncmp(name, stem, length) && (!name[length] || !strcmp(name + length, "f"));
}

Number apply_library_function(const char *name, const Number *arguments, int count) {
    static const struct {
        const char *name;
        double (*apply)(double);
    } functions[] = {{"ceil", ceil}, {"floor", floor}, {"round", round}, {"sqrt", sqrt}, {"log2", log2}};
    for (int i = 0; i < COUNT_OF(functions); i++)
        if (count == 1 && arguments[0].kind && is_form_of(name, functions[i].name))
            return real_number(functions[i].apply(as_real(arguments[0])));
    if (count != 2 || !arguments[0].kind || !arguments[1].kind)
        return unknown;
    const bool is_ascending = as_real(arguments[0]) < as_real(arguments[1]);
    if (!strcmp(name, "min") || is_form_of(name, "fmin"))
        return arguments[!is_ascending];
    if (!strcmp(name, "max") || is_form_of(name, "fmax"))
        return arguments[is_ascending];
    return is_form_of(name, "pow") ? real_number(pow(as_real(arguments[0]), as_real(arguments[1]))) : unknown;
}
