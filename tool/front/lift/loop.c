#include "tool/front/lift/loop.h"

#include "tool/front/lift/exits.h"
#include "tool/front/lift/expression.h"
#include "tool/front/lift/object.h"
#include "tool/front/lift/order.h"
#include "tool/front/lift/statement.h"
#include "tool/front/lift/variable.h"
#include "tool/front/lift/written.h"

bool is_loop_statement(CXCursor statement) {
    return statement.kind == CXCursor_ForStmt || statement.kind == CXCursor_WhileStmt ||
           statement.kind == CXCursor_DoStmt || statement.kind == CXCursor_CXXForRangeStmt;
}

static const Stmt *jump(Lifter *lifter, StmtKind kind) {
    return new_stmt(lifter->arena, (Stmt){kind, .at = lifter->at});
}

static Block lift_with_jumps(Lifter *lifter, CXCursor body, const Stmt *on_break, const Stmt *on_continue) {
    Frame *const frame = lifter->frame;
    const Stmt *const outer_break = frame->on_break, *const outer_continue = frame->on_continue;
    frame->on_break = on_break;
    frame->on_continue = on_continue;
    const Block block = lift_nested(lifter, (CursorList){&body, 1});
    frame->on_break = outer_break;
    frame->on_continue = outer_continue;
    return block;
}

static Block lift_loop_body(Lifter *lifter, CXCursor body) {
    return lift_with_jumps(lifter, body, jump(lifter, STMT_BREAK), jump(lifter, STMT_CONTINUE));
}

static void emit_break_unless(Lifter *lifter, const Expr *condition) {
    if (!is_int(condition, 1))
        emit_if(lifter, unary(lifter->arena, OP_NOT, condition),
                block_of(lifter->arena, jump(lifter, STMT_BREAK)), (Block){0});
}

// The null cursor stands for what is left out.
typedef struct {
    CXCursor start, variable, condition, step, body;
} Clauses;

// libclang skips the clauses that are missing, so only the source tells which ones are there.
static Clauses find_clauses(Lifter *lifter, CXCursor statement) {
    const CXCursor none = clang_getNullCursor();
    const CursorList children = cursor_children(lifter->arena, statement);
    Clauses clauses = {none, child_of_kind(statement, CXCursor_VarDecl), none, none,
                       children.items[children.count - 1]};
    const int count = children.count - 1 - !clang_Cursor_isNull(clauses.variable);
    const int written = statement.kind == CXCursor_WhileStmt ? 2
                        : count == 3                         ? 7
                        : count                              ? header_parts(lifter->arena, statement)
                                                             : 0;
    if (written < 0 || __builtin_popcount((unsigned)written) != count)
        cannot_lift(lifter, "the clauses of this loop cannot be told apart; write all three");
    CXCursor *const slots[] = {&clauses.start, &clauses.condition, &clauses.step};
    const CXCursor *child = children.items;
    for (int i = 0; i < COUNT_OF(slots); i++) {
        child += child->kind == CXCursor_VarDecl;
        if (written & 1 << i)
            *slots[i] = *child++;
    }
    return clauses;
}

// A condition that needs statements moves to the top of the body.
static void lift_tested_first(Lifter *lifter, CXCursor statement, Stmt *loop) {
    const Clauses clauses = find_clauses(lifter, statement);
    if (!clang_Cursor_isNull(clauses.start))
        lift_statement(lifter, clauses.start);
    const Block outer = begin_block(lifter);
    if (!clang_Cursor_isNull(clauses.variable))
        lift_variable(lifter, clauses.variable);
    if (!clang_Cursor_isNull(clauses.condition)) {
        const Expr *const condition = lift_condition(lifter, clauses.condition);
        const Expr *const absorbed = clang_Cursor_isNull(clauses.variable)
                                         ? absorb_block(lifter->arena, lifter->out, condition)
                                         : NULL;
        if (absorbed) {
            loop->value = absorbed;
            lifter->out = (Block){0};
        } else {
            emit_break_unless(lifter, condition);
        }
    }
    resume_block(lifter, lift_loop_body(lifter, clauses.body));
    loop->body = end_block(lifter, outer);
    if (!clang_Cursor_isNull(clauses.step))
        loop->otherwise = lift_with_jumps(lifter, clauses.step, NULL, NULL);
    emit_stmt(lifter, loop);
}

static bool is_literally_false(Lifter *lifter, CXCursor condition) {
    const CXCursor inner = wrapped_expression(lifter->arena, condition);
    const CXCursor bare = clang_Cursor_isNull(inner) ? condition : inner;
    return (bare.kind == CXCursor_IntegerLiteral || bare.kind == CXCursor_CXXBoolLiteralExpr) &&
           is_int(lift_condition(lifter, condition), 0);
}

static void lift_do(Lifter *lifter, CXCursor statement, Stmt *loop) {
    const CursorList children = cursor_children(lifter->arena, statement);
    const CXCursor body = children.items[0], condition = children.items[1];
    if (is_literally_false(lifter, condition)) { // how macros make one statement of several
        const Stmt *const marker = new_exit_marker(lifter->arena);
        resume_block(lifter, remove_exits(lifter->arena, lift_with_jumps(lifter, body, marker, marker),
                                          marker, "done"));
        return;
    }
    loop->body = lift_loop_body(lifter, body);
    const Block outer = begin_block(lifter);
    emit_break_unless(lifter, lift_condition(lifter, condition));
    loop->otherwise = end_block(lifter, outer);
    emit_stmt(lifter, loop);
}

static void bind_element(Lifter *lifter, CXCursor variable, const Place *item) {
    const Shape *const shape = cursor_shape(lifter, variable);
    const Shape *const wanted = is_reference(shape->type) ? pointee_shape(lifter, shape) : shape;
    if (!is_reference(shape->type) || !same_shape(wanted, item->shape)) {
        if (is_class(wanted) && (!same_shape(wanted, item->shape) || wanted->has_user_copy))
            cannot_lift(lifter, "this loop constructs its variable from each element; use `auto &`");
        const Value *const value = convert_operand(lifter, place_operand(item), wanted);
        item = new_local(lifter, wanted, variable_name(lifter->arena, variable), variable);
        store_value(lifter, item, value);
    }
    bind_place(lifter, &lifter->frame->bindings, variable, item);
}

static void lift_range_for(Lifter *lifter, CXCursor statement, Stmt *loop) {
    Arena *const arena = lifter->arena;
    const CursorList children = cursor_children(arena, statement);
    // An init-statement is not among the children.
    if (children.count != 3 || children.items[0].kind != CXCursor_VarDecl ||
        header_parts(arena, statement) != 1 || cursor_shape(lifter, children.items[1])->kind != SHAPE_ARRAY)
        cannot_lift(lifter, "a range-based loop is supported over a plain array only; use an index");
    const Place *const array =
        freeze_place(lifter, lift_referent(lifter, children.items[1], "range"), "range");
    const Expr *const counter = use(arena, emit_local(lifter, "element", &type_int, int_const(arena, 0)));
    loop->value = binary(arena, OP_LT, counter, int_const(arena, array->shape->length));
    loop->otherwise = block_of(
        arena, assign(arena, lifter->at, counter, binary(arena, OP_ADD, counter, int_const(arena, 1))));

    const Block outer = begin_block(lifter);
    bind_element(lifter, children.items[0], advance_place(lifter, part_place(lifter, array, 0), counter));
    resume_block(lifter, lift_loop_body(lifter, children.items[2]));
    loop->body = end_block(lifter, outer);
    emit_stmt(lifter, loop);
}

void lift_loop(Lifter *lifter, CXCursor statement, int unroll) {
    if (!is_from_library(lifter->frame->function))
        lifter->at = cursor_location(lifter->arena, statement); // not that of its pragma
    Stmt *const loop =
        new_stmt(lifter->arena, (Stmt){STMT_LOOP, .at = lifter->at, .value = bool_const(lifter->arena, true),
                                       .unroll = unroll});
    if (statement.kind == CXCursor_DoStmt)
        lift_do(lifter, statement, loop);
    else if (statement.kind == CXCursor_CXXForRangeStmt)
        lift_range_for(lifter, statement, loop);
    else
        lift_tested_first(lifter, statement, loop);
}
