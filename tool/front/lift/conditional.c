#include "tool/front/lift/conditional.h"

#include "tool/front/lift/expression.h"
#include "tool/front/lift/object.h"
#include "tool/front/lift/order.h"

Operand lift_logical(Lifter *lifter, Op op, CXCursor left, CXCursor right) {
    Arena *const arena = lifter->arena;
    const Expr *const first = lift_condition(lifter, left);
    if (first->op == OP_INT)
        return scalar_operand(lifter, is_int(first, op == OP_OR) ? first : lift_condition(lifter, right));
    const Block outer = begin_block(lifter);
    const Expr *const second = lift_condition(lifter, right);
    Block effects = end_block(lifter, outer);
    const Expr *const absorbed = absorb_block(arena, effects, second);
    if (absorbed)
        return scalar_operand(lifter, binary(arena, op, first, absorbed));

    const Expr *const result = use(arena, emit_local(lifter, "holds", &type_bool, first));
    APPEND(arena, effects, assign(arena, lifter->at, result, second));
    emit_if(lifter, op == OP_AND ? result : unary(arena, OP_NOT, result), effects, (Block){0});
    return scalar_operand(lifter, result);
}

typedef struct {
    Operand operand;
    Block effects;
} Arm;

static Arm lift_arm(Lifter *lifter, CXCursor expression) {
    const Block outer = begin_block(lifter);
    const Operand operand = lift_expression(lifter, expression);
    const Block effects = end_block(lifter, outer);
    const Expr *const scalar = operand.place || operand.is_snapshot ? NULL : operand.value->scalar;
    const Expr *const absorbed = scalar ? absorb_block(lifter->arena, effects, scalar) : NULL;
    return absorbed ? (Arm){.operand = scalar_operand(lifter, absorbed)} : (Arm){operand, effects};
}

static Block storing(Lifter *lifter, Arm arm, const Place *result) {
    const Block outer = begin_block(lifter);
    resume_block(lifter, arm.effects);
    store_value(lifter, result, convert_operand(lifter, arm.operand, result->shape));
    return end_block(lifter, outer);
}

static Operand branch(Lifter *lifter, CXCursor expression, const Expr *condition, Arm then, Arm otherwise) {
    const Shape *shape = cursor_shape(lifter, expression);
    if (shape->kind == SHAPE_VOID) {
        emit_if(lifter, condition, then.effects, otherwise.effects);
        return void_operand(lifter);
    }
    if (then.operand.shape->kind == SHAPE_POINTER)
        shape = decayed_shape(lifter, shape);
    const Place *const result = new_local(lifter, shape, "chosen", expression);
    declare_remaining(lifter, result);
    const Block then_block = storing(lifter, then, result);
    emit_if(lifter, condition, then_block, storing(lifter, otherwise, result));
    return (Operand){shape, .value = load_value(lifter, result),
                     .is_snapshot = then.operand.place || then.operand.is_snapshot};
}

Operand lift_conditional(Lifter *lifter, CXCursor expression) {
    const CursorList operands = expression_children(lifter->arena, expression);
    const Expr *const condition = lift_condition(lifter, operands.items[0]);
    if (condition->op == OP_INT)
        return lift_expression(lifter, operands.items[condition->integer ? 1 : 2]);
    const Arm then = lift_arm(lifter, operands.items[1]);
    const Arm otherwise = lift_arm(lifter, operands.items[2]);
    if (then.effects.count || otherwise.effects.count)
        return branch(lifter, expression, condition, then, otherwise);
    if (then.operand.place && otherwise.operand.place)
        return place_operand(choice_place(lifter, condition, then.operand.place, otherwise.operand.place));
    const Value *const first = operand_value(lifter, then.operand);
    return value_operand(then.operand.shape,
                         choose_value(lifter, condition, first, operand_value(lifter, otherwise.operand)));
}
