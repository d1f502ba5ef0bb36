#include "tool/emit/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// C's precedence, loosest first.
typedef enum {
    LEVEL_SELECT,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_COMPARISON,
    LEVEL_BITS, // shifts and bitwise operators; their operands always get parentheses, as people write them
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_PREFIX,
    LEVEL_PRIMARY,
} Level;

typedef struct {
    const char *symbol;
    Level level;
} Operator;

static const Operator operators[OP_CALL + 1] = {
    [OP_NEG] = {"-", LEVEL_PREFIX},        [OP_NOT] = {"!", LEVEL_PREFIX},
    [OP_COMPLEMENT] = {"~", LEVEL_PREFIX}, [OP_ADDRESS] = {"&", LEVEL_PREFIX},
    [OP_ADD] = {"+", LEVEL_SUM},           [OP_SUB] = {"-", LEVEL_SUM},
    [OP_MUL] = {"*", LEVEL_PRODUCT},       [OP_DIV] = {"/", LEVEL_PRODUCT},
    [OP_REM] = {"%", LEVEL_PRODUCT},       [OP_SHL] = {"<<", LEVEL_BITS},
    [OP_SHR] = {">>", LEVEL_BITS},         [OP_BIT_AND] = {"&", LEVEL_BITS},
    [OP_BIT_OR] = {"|", LEVEL_BITS},       [OP_BIT_XOR] = {"^", LEVEL_BITS},
    [OP_EQ] = {"==", LEVEL_COMPARISON},    [OP_NE] = {"!=", LEVEL_COMPARISON},
    [OP_LT] = {"<", LEVEL_COMPARISON},     [OP_LE] = {"<=", LEVEL_COMPARISON},
    [OP_GT] = {">", LEVEL_COMPARISON},     [OP_GE] = {">=", LEVEL_COMPARISON},
    [OP_AND] = {"&&", LEVEL_AND},          [OP_OR] = {"||", LEVEL_OR},
};

// The functions that stand for an operation on float, double, 16-bit floats and pairs of those.
static const char *const float_functions[OP_CALL + 1][4] = {
    [OP_NEG] = {NULL, NULL, "__hneg", "__hneg2"},
    [OP_ADD] = {NULL, NULL, "__hadd", "__hadd2"},
    [OP_SUB] = {NULL, NULL, "__hsub", "__hsub2"},
    [OP_MUL] = {NULL, NULL, "__hmul", "__hmul2"},
    [OP_DIV] = {NULL, NULL, "__hdiv", "__h2div"},
    [OP_ADD_RN] = {"__fadd_rn", "__dadd_rn", "__hadd_rn", "__hadd2_rn"},
    [OP_SUB_RN] = {"__fsub_rn", "__dsub_rn", "__hsub_rn", "__hsub2_rn"},
    [OP_MUL_RN] = {"__fmul_rn", "__dmul_rn", "__hmul_rn", "__hmul2_rn"},
    [OP_FMA] = {"__fmaf_rn", "__fma_rn", "__hfma", "__hfma2"},
};

// The function that the operation is printed as, or NULL.
static const char *function_for(const Printer *printer, const Expr *expr) {
    switch (expr->op) {
    case OP_CALL: return expr->callee;
    case OP_MIN: return printer->on_host ? "cuhone::least" : "min";
    case OP_MAX: return printer->on_host ? "cuhone::most" : "max";
    case OP_ADD_FUSING: return "cuhone::add_fusing";
    default: break;
    }
    const Type *type = expr->type;
    if (type->kind != TYPE_FLOAT)
        return NULL;
    return float_functions[expr->op][type == &type_float    ? 0
                                     : type == &type_double ? 1
                                     : type->size == 2      ? 2
                                                            : 3];
}

const char *infix_symbol(const Printer *printer, const Expr *expr) {
    return expr->count == 2 && !function_for(printer, expr) ? operators[expr->op].symbol : NULL;
}

static const char *int_literal(Arena *arena, const Type *type, int64_t value) {
    if (type == &type_bool)
        return value ? "true" : "false";
    if (type->size < 4)
        return arena_format(arena, "(%s)%" PRId64, type->name, value);
    const char *width = type->size == 4 ? "" : type == &type_long || type == &type_ulong ? "l" : "ll";
    if (!type->is_signed)
        return arena_format(arena, "%" PRIu64 "u%s", (uint64_t)value, width);
    if (value == (type->size == 4 ? INT32_MIN : INT64_MIN)) // its negation is no literal of the type
        return arena_format(arena, "(%" PRId64 "%s - 1)", value + 1, width);
    return arena_format(arena, "%" PRId64 "%s", value, width);
}

// The fewest digits that read back as the same value.
static const char *real_literal(Arena *arena, const Type *type, double value) {
    const bool single = type == &type_float;
    if (!isfinite(value))
        return arena_format(arena, "%s__builtin_%s%s(%s)", signbit(value) ? "-" : "",
                            isnan(value) ? "nan" : "huge_val", single ? "f" : "", isnan(value) ? "\"\"" : "");
    const char *digits = "";
    for (int precision = 6; precision <= 17; precision++) {
        digits = arena_format(arena, "%.*g", precision, value);
        if ((single ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
    return arena_format(arena, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", single ? "f" : "");
}

static const char *field_at(const Expr *place) {
    const Expr *offset = place->count > 1 ? place->operands[1] : NULL;
    FOR_EACH (field, place->var->type->element->fields)
        if (field->type == place->type && (offset ? is_int(offset, field->offset) : field->offset == 0))
            return field->path;
    return NULL;
}

static bool is_plain_element(const Expr *place) {
    return (place->count == 1 && place->type == place->var->type->element) || field_at(place);
}

static Level level_of(const Printer *printer, const Expr *expr) {
    if (function_for(printer, expr))
        return LEVEL_PRIMARY;
    switch (expr->op) {
    case OP_INT: return expr->integer < 0 || is_integer(expr->type) ? LEVEL_PREFIX : LEVEL_PRIMARY;
    case OP_REAL:
    case OP_CAST: return LEVEL_PREFIX;
    case OP_ELEMENT: return is_plain_element(expr) ? LEVEL_PRIMARY : LEVEL_PREFIX;
    case OP_SELECT: return LEVEL_SELECT;
    default: return operators[expr->op].symbol ? operators[expr->op].level : LEVEL_PRIMARY;
    }
}

static void print_at_level(Printer *printer, const Expr *expr, Level least) {
    const bool parenthesised = level_of(printer, expr) < least;
    text_add(printer->out, parenthesised ? "(" : "");
    print_expr(printer, expr);
    text_add(printer->out, parenthesised ? ")" : "");
}

static void print_subscript(Printer *printer, const Expr *index) {
    text_add(printer->out, "[");
    print_expr(printer, index);
    text_add(printer->out, "]");
}

static void print_element(Printer *printer, const Expr *place) {
    Text *out = printer->out;
    const bool is_plain = is_plain_element(place), has_offset = place->count > 1;
    const char *qualifier = vars_contain(printer->written, place->var) ? "" : "const ";
    if (!is_plain)
        text_format(out, "*(%s%s *)", qualifier, place->type->name);
    if (!is_plain && has_offset)
        text_format(out, "((%schar *)", qualifier);
    text_format(out, "%s%s", is_plain ? "" : "&", name_of(printer, place->var));
    print_subscript(printer, place->operands[0]);
    if (field_at(place)) {
        text_format(out, ".%s", field_at(place));
    } else if (has_offset) {
        text_add(out, " + ");
        print_at_level(printer, place->operands[1], LEVEL_PRODUCT);
        text_add(out, ")");
    }
}

static void print_call(Printer *printer, const char *function, const Expr *expr) {
    text_format(printer->out, "%s(", function);
    for (int i = 0; i < expr->count; i++) {
        text_add(printer->out, i ? ", " : "");
        print_expr(printer, expr->operands[i]);
    }
    text_add(printer->out, ")");
}

static void print_prefix(Printer *printer, const Expr *expr) {
    const Expr *operand = expr->operands[0];
    const bool would_merge = expr->op == OP_NEG && (operand->op == OP_NEG || signbit(operand->real));
    text_add(printer->out, operators[expr->op].symbol);
    print_at_level(printer, operand, would_merge ? LEVEL_PRIMARY : LEVEL_PREFIX);
}

static void print_infix(Printer *printer, const Expr *expr) {
    const Level level = operators[expr->op].level;
    Level left = level, right = level + 1;
    if (level == LEVEL_BITS)
        left = right = LEVEL_PREFIX;
    else if (level == LEVEL_COMPARISON)
        left = right = LEVEL_SUM;
    else if (level == LEVEL_AND)
        right = LEVEL_AND;
    else if (level == LEVEL_OR && expr->operands[0]->op != OP_OR)
        left = LEVEL_COMPARISON;
    print_at_level(printer, expr->operands[0], left);
    text_format(printer->out, " %s ", operators[expr->op].symbol);
    print_at_level(printer, expr->operands[1], level == LEVEL_OR ? LEVEL_COMPARISON : right);
}

static void print_select(Printer *printer, const Expr *expr) {
    print_at_level(printer, expr->operands[0], LEVEL_OR);
    text_add(printer->out, " ? ");
    print_at_level(printer, expr->operands[1], LEVEL_OR);
    text_add(printer->out, " : ");
    print_expr(printer, expr->operands[2]);
}

void print_expr(Printer *printer, const Expr *expr) {
    static const char *const builtins[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    Text *out = printer->out;
    const char *function = function_for(printer, expr);
    if (function) {
        print_call(printer, function, expr);
        return;
    }
    switch (expr->op) {
    case OP_INT: text_add(out, int_literal(out->arena, expr->type, expr->integer)); break;
    case OP_REAL: text_add(out, real_literal(out->arena, expr->type, expr->real)); break;
    case OP_VAR:
        text_add(out, name_of(printer, expr->var));
        for (int i = 0; i < expr->count; i++)
            print_subscript(printer, expr->operands[i]);
        break;
    case OP_THREAD_IDX:
    case OP_BLOCK_IDX:
    case OP_BLOCK_DIM:
    case OP_GRID_DIM:
        text_format(out, "%s.%c", builtins[expr->op - OP_THREAD_IDX], "xyz"[expr->integer]);
        break;
    case OP_ELEMENT: print_element(printer, expr); break;
    case OP_CAST:
        text_format(out, "(%s)", expr->type->name);
        print_at_level(printer, expr->operands[0], LEVEL_PREFIX);
        break;
    case OP_SELECT: print_select(printer, expr); break;
    default:
        if (expr->count == 1)
            print_prefix(printer, expr);
        else
            print_infix(printer, expr);
    }
}
