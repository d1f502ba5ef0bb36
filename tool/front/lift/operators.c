#include "tool/front/lift/operators.h"

#include "tool/front/lift/arithmetic.h"
#include "tool/front/lift/conditional.h"
#include "tool/front/lift/expression.h"
#include "tool/front/lift/order.h"

// OP_INT, which is 0, where the operator is not arithmetic.
static const Op operations[CXBinaryOperator_Comma + 1] = {
    [CXBinaryOperator_Mul] = OP_MUL,     [CXBinaryOperator_MulAssign] = OP_MUL,
    [CXBinaryOperator_Div] = OP_DIV,     [CXBinaryOperator_DivAssign] = OP_DIV,
    [CXBinaryOperator_Rem] = OP_REM,     [CXBinaryOperator_RemAssign] = OP_REM,
    [CXBinaryOperator_Add] = OP_ADD,     [CXBinaryOperator_AddAssign] = OP_ADD,
    [CXBinaryOperator_Sub] = OP_SUB,     [CXBinaryOperator_SubAssign] = OP_SUB,
    [CXBinaryOperator_Shl] = OP_SHL,     [CXBinaryOperator_ShlAssign] = OP_SHL,
    [CXBinaryOperator_Shr] = OP_SHR,     [CXBinaryOperator_ShrAssign] = OP_SHR,
    [CXBinaryOperator_And] = OP_BIT_AND, [CXBinaryOperator_AndAssign] = OP_BIT_AND,
    [CXBinaryOperator_Xor] = OP_BIT_XOR, [CXBinaryOperator_XorAssign] = OP_BIT_XOR,
    [CXBinaryOperator_Or] = OP_BIT_OR,   [CXBinaryOperator_OrAssign] = OP_BIT_OR,
    [CXBinaryOperator_LT] = OP_LT,       [CXBinaryOperator_GT] = OP_GT,
    [CXBinaryOperator_LE] = OP_LE,       [CXBinaryOperator_GE] = OP_GE,
    [CXBinaryOperator_EQ] = OP_EQ,       [CXBinaryOperator_NE] = OP_NE,
};

static Operand combine_pointers(Lifter *lifter, Op op, const Place *left, const Place *right) {
    return scalar_operand(lifter, op == OP_SUB ? place_distance(lifter, left, right)
                                               : compare_places(lifter, op, left, right));
}

static Operand combine(Lifter *lifter, Op op, const Value *left, const Value *right) {
    if (left->scalar && right->scalar)
        return scalar_operand(lifter, usual_arithmetic(lifter->arena, op, left->scalar, right->scalar));
    if (left->target && right->target)
        return combine_pointers(lifter, op, left->target, right->target);
    const Place *const base = left->target ? left->target : right->target;
    const Expr *const count = left->scalar ? left->scalar : right->scalar;
    if (!base || !count || (op != OP_ADD && op != OP_SUB))
        cannot_lift(lifter, "this operator is not supported on these types; apply it to numbers");
    return pointer_operand(lifter, op == OP_ADD ? advance_place(lifter, base, count)
                                                : retreat_place(lifter, base, count));
}

static const Value *lift_value(Lifter *lifter, CXCursor expression) {
    return operand_value(lifter, lift_expression(lifter, expression));
}

Operand lift_arithmetic(Lifter *lifter, Op op, CXCursor left, CXCursor right) {
    const Value *const first = lift_value(lifter, left);
    const Block outer = begin_block(lifter);
    const Value *const second = lift_value(lifter, right);
    return combine(lifter, op, value_across(lifter, first, end_block(lifter, outer)), second);
}

Operand lift_subscript(Lifter *lifter, CXCursor expression) {
    const CursorList operands = expression_children(lifter->arena, expression);
    return place_operand(
        operand_target(lifter, lift_arithmetic(lifter, OP_ADD, operands.items[0], operands.items[1])));
}

static const Place *lift_lvalue(Lifter *lifter, CXCursor expression) {
    return operand_place(lifter, lift_expression(lifter, expression), "target", expression);
}

// A store may change the operands of the place and the value that the assignment yields.
static Operand finish_assignment(Lifter *lifter, const Place *place, const Value *value, bool is_used) {
    if (!is_used || place->kind == PLACE_OBJECT) {
        store_value(lifter, place, value);
        return place_operand(place);
    }
    const Value *const result = freeze_value(lifter, value, "assigned");
    const Place *const target = freeze_place(lifter, place, "target");
    store_value(lifter, target, result);
    return (Operand){target->shape, target, .value = result};
}

// As in C++17, the source comes first.
static const Place *lift_sides(Lifter *lifter, CXCursor target, CXCursor source, Operand *operand) {
    *operand = lift_expression(lifter, source);
    const Block outer = begin_block(lifter);
    const Place *const place = lift_lvalue(lifter, target);
    const Block effects = end_block(lifter, outer);
    // A class's assignment operator takes its source by reference, and reads it last.
    if (operand->place && is_class(operand->shape))
        *operand = place_operand(place_across(lifter, operand->place, effects));
    else
        *operand =
            value_operand(operand->shape, value_across(lifter, operand_value(lifter, *operand), effects));
    return place;
}

Operand lift_assignment(Lifter *lifter, CXCursor target, CXCursor source, bool is_used) {
    Operand operand;
    const Place *const place = lift_sides(lifter, target, source, &operand);
    return finish_assignment(lifter, place, convert_operand(lifter, operand, place->shape), is_used);
}

static const Value *updated(Lifter *lifter, Op op, const Shape *shape, const Value *old,
                            const Value *amount) {
    return convert_operand(lifter, combine(lifter, op, old, amount), shape);
}

Operand lift_update(Lifter *lifter, Op op, CXCursor target, CXCursor source, bool is_used) {
    Operand operand;
    const Place *const place = lift_sides(lifter, target, source, &operand);
    const Value *const old = load_value(lifter, place);
    return finish_assignment(lifter, place,
                             updated(lifter, op, place->shape, old, operand_value(lifter, operand)), is_used);
}

static Operand lift_increment(Lifter *lifter, Op op, CXCursor target, bool is_postfix, bool is_used) {
    const Value *const one = scalar_value(lifter, int_const(lifter->arena, 1));
    const Place *const place = lift_lvalue(lifter, target);
    const Value *const loaded = load_value(lifter, place);
    const Value *const old = is_postfix && is_used ? freeze_value(lifter, loaded, "before") : loaded;
    // Memory is read once. A variable steps from itself, so that the passes see `*p++` as a counter.
    const Value *const next =
        updated(lifter, op, place->shape, place->kind == PLACE_OBJECT ? loaded : old, one);
    const Operand result = finish_assignment(lifter, place, next, is_used && !is_postfix);
    return is_postfix ? value_operand(place->shape, old) : result;
}

static const Expr *lift_promoted(Lifter *lifter, CXCursor expression) {
    return promote_integer(lifter->arena, operand_scalar(lifter, lift_expression(lifter, expression)));
}

Operand lift_unary(Lifter *lifter, CXCursor expression, bool is_used) {
    Arena *const arena = lifter->arena;
    const CXCursor operand = last_expression(arena, expression);
    switch (clang_getCursorUnaryOperatorKind(expression)) {
    case CXUnaryOperator_PostInc: return lift_increment(lifter, OP_ADD, operand, true, is_used);
    case CXUnaryOperator_PostDec: return lift_increment(lifter, OP_SUB, operand, true, is_used);
    case CXUnaryOperator_PreInc: return lift_increment(lifter, OP_ADD, operand, false, is_used);
    case CXUnaryOperator_PreDec: return lift_increment(lifter, OP_SUB, operand, false, is_used);
    case CXUnaryOperator_AddrOf: return pointer_operand(lifter, lift_lvalue(lifter, operand));
    case CXUnaryOperator_Deref:
        return place_operand(operand_target(lifter, lift_expression(lifter, operand)));
    case CXUnaryOperator_Minus:
        return scalar_operand(lifter, unary(arena, OP_NEG, lift_promoted(lifter, operand)));
    case CXUnaryOperator_Not:
        return scalar_operand(lifter, unary(arena, OP_COMPLEMENT, lift_promoted(lifter, operand)));
    case CXUnaryOperator_LNot:
        return scalar_operand(lifter, unary(arena, OP_NOT, lift_condition(lifter, operand)));
    case CXUnaryOperator_Plus:
    case CXUnaryOperator_Extension: return lift_expression(lifter, operand);
    default: cannot_lift(lifter, "this operator is not supported; use standard arithmetic");
    }
}

Operand lift_binary(Lifter *lifter, CXCursor expression, bool is_used) {
    const CursorList operands = expression_children(lifter->arena, expression);
    const CXCursor left = operands.items[0], right = operands.items[1];
    const enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(expression);
    switch (kind) {
    case CXBinaryOperator_Assign: return lift_assignment(lifter, left, right, is_used);
    case CXBinaryOperator_LAnd: return lift_logical(lifter, OP_AND, left, right);
    case CXBinaryOperator_LOr: return lift_logical(lifter, OP_OR, left, right);
    case CXBinaryOperator_Comma:
        lift_discarded(lifter, left);
        if (is_used)
            return lift_expression(lifter, right);
        lift_discarded(lifter, right);
        return void_operand(lifter);
    default: break;
    }
    if (operations[kind] == OP_INT)
        cannot_lift(lifter, "pointers to members and `<=>` are not supported; name the member, or use `<`");
    if (expression.kind == CXCursor_CompoundAssignOperator)
        return lift_update(lifter, operations[kind], left, right, is_used);
    return lift_arithmetic(lifter, operations[kind], left, right);
}
