#include "tool/front/lift/groups.h"

#include "tool/front/lift/expression.h"
#include "tool/front/lift/inline.h"

#include <string.h>

// Whether the call is on a thread_block, or makes one. Lifts the effects of its operands.
static bool is_about_block(Lifter *lifter, CXCursor expression, CXCursor function) {
    const CursorList arguments = call_arguments(lifter->arena, expression);
    if (function.kind != CXCursor_FunctionDecl) {
        const CXCursor callee = expression_children(lifter->arena, expression).items[0];
        const CXCursor inner = wrapped_expression(lifter->arena, callee);
        const CursorList owners =
            expression_children(lifter->arena, clang_Cursor_isNull(inner) ? callee : inner);
        FOR_EACH (owner, owners)
            lift_discarded(lifter, *owner);
        return !arguments.count &&
               cursor_shape(lifter, clang_getCursorSemanticParent(function))->is_thread_block;
    }
    if (arguments.count == 1)
        return lift_expression(lifter, arguments.items[0]).shape->is_thread_block;
    return !arguments.count && cursor_shape(lifter, expression)->is_thread_block;
}

static const Expr *thread_rank(Arena *arena) {
    const Expr *rank = builtin(arena, OP_THREAD_IDX, 2);
    for (int dimension = 1; dimension >= 0; dimension--)
        rank = binary(arena, OP_ADD, binary(arena, OP_MUL, rank, builtin(arena, OP_BLOCK_DIM, dimension)),
                      builtin(arena, OP_THREAD_IDX, dimension));
    return rank;
}

static const Expr *thread_count(Arena *arena) {
    const Expr *const plane =
        binary(arena, OP_MUL, builtin(arena, OP_BLOCK_DIM, 0), builtin(arena, OP_BLOCK_DIM, 1));
    return binary(arena, OP_MUL, plane, builtin(arena, OP_BLOCK_DIM, 2));
}

static const Value *block_value(Lifter *lifter, const char *name, const Shape *shape) {
    Arena *const arena = lifter->arena;
    if (!strcmp(name, "sync"))
        emit_stmt(lifter, new_stmt(arena, (Stmt){STMT_BARRIER, .at = lifter->at}));
    if (!strcmp(name, "sync") || !strcmp(name, "this_thread_block"))
        return new_value(lifter, (Value){0});
    if (!strcmp(name, "thread_rank"))
        return scalar_value(lifter, cast(arena, shape->scalar, thread_rank(arena)));
    if (!strcmp(name, "size") || !strcmp(name, "num_threads"))
        return scalar_value(lifter, cast(arena, shape->scalar, thread_count(arena)));
    if (!strcmp(name, "thread_index"))
        return builtin_value(lifter, OP_THREAD_IDX);
    if (!strcmp(name, "group_index"))
        return builtin_value(lifter, OP_BLOCK_IDX);
    return !strcmp(name, "group_dim") || !strcmp(name, "dim_threads") ? builtin_value(lifter, OP_BLOCK_DIM)
                                                                      : NULL;
}

Operand lift_group_call(Lifter *lifter, CXCursor expression, CXCursor function) {
    const char *const name = cursor_name(lifter->arena, function);
    const Shape *const shape = cursor_shape(lifter, expression);
    const Value *const value =
        is_about_block(lifter, expression, function) ? block_value(lifter, name, shape) : NULL;
    if (!value)
        cannot_lift(
            lifter,
            "`%s` of cooperative groups is not supported; only a thread_block's barrier and indices are",
            name);
    return value_operand(shape, value);
}
