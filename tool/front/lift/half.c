#include "tool/front/lift/half.h"

#include "tool/front/lift/expression.h"
#include "tool/front/lift/operators.h"
#include "tool/front/lift/order.h"

#include <string.h>

typedef struct {
    const Type *single, *pair;
    const char *to_float, *from_float, *from_bits, *lanes[2], *join, *join_floats;
    const char *to_float2, *from_float2, *header;
} Format;

static const Format formats[] = {
    {&type_half,
     &type_half2,
     "__half2float",
     "__float2half",
     "__ushort_as_half",
     {"__low2half", "__high2half"},
     "__halves2half2",
     "__floats2half2_rn",
     "__half22float2",
     "__float22half2_rn",
     "/cuda_fp16.h"},
    {&type_bfloat16,
     &type_bfloat162,
     "__bfloat162float",
     "__float2bfloat16",
     "__ushort_as_bfloat16",
     {"__low2bfloat16", "__high2bfloat16"},
     "__halves2bfloat162",
     "__floats2bfloat162_rn",
     "__bfloat1622float2",
     "__float22bfloat162_rn",
     "/cuda_bf16.h"},
};

static const Format *format_of(const Type *type) {
    return &formats[type == &type_bfloat16 || type == &type_bfloat162];
}

// `second` may be NULL.
static const Expr *pure_call(Lifter *lifter, const Type *type, const char *callee, const Expr *first,
                             const Expr *second) {
    const Expr *arguments[] = {first, second};
    return call(lifter->arena, type, callee, EFFECT_PURE, (ExprList){arguments, second ? 2 : 1});
}

const Expr *convert_half(Lifter *lifter, const Expr *value, const Type *type) {
    const Type *const from = value->type;
    if (from == type)
        return value;
    if (from == format_of(from)->pair || type == format_of(type)->pair)
        cannot_lift(lifter, "a pair of 16-bit numbers is converted; convert each of the two");
    if (type == &type_float)
        return pure_call(lifter, type, format_of(from)->to_float, value, NULL);
    if (from == &type_float)
        return pure_call(lifter, type, format_of(type)->from_float, value, NULL);
    return pure_call(lifter, type, arena_format(lifter->arena, "static_cast<%s>", type->name), value, NULL);
}

const Expr *half_lane(Lifter *lifter, const Expr *pair, int lane) {
    const Format *const format = format_of(pair->type);
    return pure_call(lifter, format->single, format->lanes[lane], pair, NULL);
}

const Expr *half_pair(Lifter *lifter, const Expr *low, const Expr *high) {
    return pure_call(lifter, format_of(low->type)->pair, format_of(low->type)->join, low, high);
}

const Expr *half_zero(Lifter *lifter, const Type *type) {
    const Format *const format = format_of(type);
    const Expr *const zero = convert_half(lifter, real_of(lifter->arena, &type_float, 0), format->single);
    return type == format->pair ? half_pair(lifter, zero, zero) : zero;
}

const Expr *construct_half(Lifter *lifter, const Type *type, CursorList arguments) {
    const ValueList values = lift_arguments(lifter, arguments);
    if (!values.count)
        return half_zero(lifter, type);
    const Value *const first = values.items[0];
    if (values.count == 2)
        return half_pair(lifter, first->scalar, values.items[1]->scalar);
    if (first->scalar)
        return convert_half(lifter, first->scalar, type);
    // What remains is the raw form, a struct of one or two unsigned shorts.
    const Format *const format = format_of(type);
    const Expr *const low =
        pure_call(lifter, format->single, format->from_bits, first->parts.items[0]->scalar, NULL);
    if (type == format->single)
        return low;
    return half_pair(
        lifter, low,
        pure_call(lifter, format->single, format->from_bits, first->parts.items[1]->scalar, NULL));
}

Operand lift_half_conversion(Lifter *lifter, CXCursor expression, CXCursor callee) {
    const Shape *const shape = cursor_shape(lifter, expression);
    if (shape->kind != SHAPE_SCALAR)
        cannot_lift(lifter, "a 16-bit number is converted to its raw form; use __half_as_ushort or its kin");
    const Operand owner = lift_expression(lifter, last_expression(lifter->arena, callee));
    const Operand number =
        owner.shape->kind == SHAPE_POINTER ? place_operand(operand_target(lifter, owner)) : owner;
    return value_operand(shape, convert_operand(lifter, number, shape));
}

// The operations that nvcc may fuse are operations of the IR, however they are spelled.
static const struct {
    Op op;
    const char *symbol, *single, *pair;
} operations[] = {{OP_ADD, "operator+", "__hadd", "__hadd2"},
                  {OP_SUB, "operator-", "__hsub", "__hsub2"},
                  {OP_MUL, "operator*", "__hmul", "__hmul2"},
                  {OP_DIV, "operator/", "__hdiv", "__h2div"}};

static bool lift_operation(Lifter *lifter, const LibraryCall *library, Operand *result) {
    const char *const name = library->name;
    const CXCursor *const arguments = library->arguments.items;
    if (library->arguments.count == 1) {
        if (strcmp(name, "operator-") && strcmp(name, "__hneg") && strcmp(name, "__hneg2"))
            return false;
        *result =
            scalar_operand(lifter, unary(lifter->arena, OP_NEG,
                                         operand_scalar(lifter, lift_expression(lifter, arguments[0]))));
        return true;
    }
    for (int i = 0; i < COUNT_OF(operations) && library->arguments.count == 2; i++) {
        if (!strcmp(name, arena_format(lifter->arena, "%s=", operations[i].symbol)))
            *result = lift_update(lifter, operations[i].op, arguments[0], arguments[1], library->is_used);
        else if (!strcmp(name, operations[i].symbol) || !strcmp(name, operations[i].single) ||
                 !strcmp(name, operations[i].pair))
            *result = lift_arithmetic(lifter, operations[i].op, arguments[0], arguments[1]);
        else
            continue;
        return true;
    }
    return false;
}

static const Value *split_pair(Lifter *lifter, const Value *pair) {
    const Expr *const both_lanes = freeze_value(lifter, pair, "pair")->scalar;
    Value floats = {0};
    APPEND(lifter->arena, floats.parts,
           scalar_value(lifter, pure_call(lifter, &type_float, "__low2float", both_lanes, NULL)));
    APPEND(lifter->arena, floats.parts,
           scalar_value(lifter, pure_call(lifter, &type_float, "__high2float", both_lanes, NULL)));
    return new_value(lifter, floats);
}

static bool takes_and_gives_scalars(Lifter *lifter, const LibraryCall *library) {
    FOR_EACH (argument, library->arguments)
        if (cursor_shape(lifter, *argument)->kind != SHAPE_SCALAR)
            return false;
    return library->shape->kind == SHAPE_SCALAR;
}

static const Format *declaring_format(Lifter *lifter, CXCursor function) {
    const char *const file = cursor_location(lifter->arena, function).file;
    for (int i = 0; file && i < COUNT_OF(formats); i++)
        if (strstr(file, formats[i].header))
            return &formats[i];
    return NULL;
}

bool lift_half_call(Lifter *lifter, const LibraryCall *library, Operand *result) {
    const Format *const format = declaring_format(lifter, library->function);
    if (!format)
        return false;
    if (lift_operation(lifter, library, result))
        return true;
    if (!strcmp(library->name, format->to_float2)) {
        *result = value_operand(library->shape,
                                split_pair(lifter, lift_arguments(lifter, library->arguments).items[0]));
    } else if (!strcmp(library->name, format->from_float2)) {
        const ValueList floats = lift_arguments(lifter, library->arguments).items[0]->parts;
        *result = scalar_operand(lifter, pure_call(lifter, format->pair, format->join_floats,
                                                   floats.items[0]->scalar, floats.items[1]->scalar));
    } else if (strncmp(library->name, "operator", strlen("operator")) &&
               takes_and_gives_scalars(lifter, library)) {
        *result = lift_plain_call(lifter, library, EFFECT_PURE);
    } else {
        return false;
    }
    return true;
}
