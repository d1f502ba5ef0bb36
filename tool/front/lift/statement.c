#include "tool/front/lift/statement.h"

#include "tool/front/lift/exits.h"
#include "tool/front/lift/expression.h"
#include "tool/front/lift/initialise.h"
#include "tool/front/lift/loop.h"
#include "tool/front/lift/object.h"
#include "tool/front/lift/switch.h"
#include "tool/front/lift/variable.h"
#include "tool/front/lift/written.h"

static void lift_sequence(Lifter *lifter, CursorList statements) {
    for (int i = 0; i < statements.count && !ends_in_jump(lifter->out); i++)
        lift_statement(lifter, statements.items[i]);
}

Block lift_nested(Lifter *lifter, CursorList statements) {
    if (++lifter->nesting > MAX_NESTING)
        cannot_lift(lifter, "statements are nested more than %d levels deep; flatten them", MAX_NESTING);
    const Block outer = begin_block(lifter);
    lift_sequence(lifter, statements);
    lifter->nesting--;
    return end_block(lifter, outer);
}

static void lift_declarations(Lifter *lifter, CXCursor statement) {
    const CursorList declarations = cursor_children(lifter->arena, statement);
    FOR_EACH (declaration, declarations) {
        if (declaration->kind == CXCursor_VarDecl)
            lift_variable(lifter, *declaration);
        else if (declaration->kind == CXCursor_UnexposedDecl &&
                 expression_children(lifter->arena, *declaration).count)
            cannot_lift(lifter, "structured bindings are not supported; name the members instead");
    }
}

static bool is_bool(CXCursor cursor) {
    return clang_isExpression(cursor.kind) && canonical_type(cursor).kind == CXType_Bool;
}

// `if (a; b) c;` and `if (a) b; else c;` have the same children.
static bool has_init_statement(Lifter *lifter, CXCursor statement, CursorList children) {
    if (children.count > 3 || statement.kind == CXCursor_SwitchStmt || !is_bool(children.items[0]))
        return true;
    const int parts = is_bool(children.items[1]) ? header_parts(lifter->arena, statement) : 1;
    if (parts < 0)
        cannot_lift(lifter, "the parts of this `if` cannot be told apart; put its branches in braces");
    return parts > 1;
}

CursorList lift_preamble(Lifter *lifter, CXCursor statement) {
    CursorList children = cursor_children(lifter->arena, statement);
    CursorList variables = {0}, rest = {0};
    FOR_EACH (child, children) {
        if (child->kind == CXCursor_VarDecl)
            APPEND(lifter->arena, variables, *child);
        else
            APPEND(lifter->arena, rest, *child);
    }
    if (rest.count > 2 && has_init_statement(lifter, statement, rest)) {
        lift_statement(lifter, rest.items[0]);
        rest = (CursorList){rest.items + 1, rest.count - 1};
    }
    FOR_EACH (variable, variables)
        lift_variable(lifter, *variable);
    return rest;
}

static void lift_if(Lifter *lifter, CXCursor statement) {
    const CursorList children = lift_preamble(lifter, statement);
    if (children.count < 2)
        cannot_lift(lifter, "this form of `if` is not supported; give it a condition");
    const Expr *const condition = lift_condition(lifter, children.items[0]);
    const CursorList then = {children.items + 1, 1}, otherwise = {children.items + 2, children.count - 2};
    if (condition->op == OP_INT) {
        lift_sequence(lifter, condition->integer ? then : otherwise);
        return;
    }
    const Block then_block = lift_nested(lifter, then);
    emit_if(lifter, condition, then_block, lift_nested(lifter, otherwise));
}

static const Place *merged_result(Lifter *lifter) {
    Frame *const frame = lifter->frame;
    if (!frame->merged) {
        const Block outer = begin_block(lifter);
        frame->merged = new_local(lifter, frame->returns, "returned", frame->function);
        declare_remaining(lifter, frame->merged);
        frame->prologue = end_block(lifter, outer);
    }
    return frame->merged;
}

static void lift_result(Lifter *lifter, CXCursor expression) {
    Frame *const frame = lifter->frame;
    const CXCursor constructor = clang_getCursorReferenced(without_wrappers(lifter, expression));
    if (frame->returns->has_user_copy && (clang_CXXConstructor_isCopyConstructor(constructor) ||
                                          clang_CXXConstructor_isMoveConstructor(constructor)))
        cannot_lift(lifter, "nvcc may skip the copy constructor of the returned `%s`; make it `= default`",
                    shape_name(lifter, frame->returns));
    const Value *const value = lift_as(lifter, expression, frame->returns);
    if (lifter->nesting == frame->nesting && !frame->merged)
        frame->result = value;
    else
        store_value(lifter, merged_result(lifter), value);
}

static void lift_return(Lifter *lifter, CXCursor statement) {
    const CXCursor expression = last_expression(lifter->arena, statement);
    if (!clang_Cursor_isNull(expression) && lifter->frame->returns->kind == SHAPE_VOID)
        lift_discarded(lifter, expression);
    else if (!clang_Cursor_isNull(expression))
        lift_result(lifter, expression);
    emit_stmt(lifter, lifter->frame->on_return);
}

static void lift_jump(Lifter *lifter, const Stmt *jump) {
    if (!jump)
        cannot_lift(lifter, "control jumps out of an expression; make it a statement");
    emit_stmt(lifter, jump);
}

// A statement with attributes or a pragma.
static void lift_attributed(Lifter *lifter, CXCursor statement) {
    const CursorList children = cursor_children(lifter->arena, statement);
    if (children.count != 1)
        cannot_lift(lifter, "this kind of statement is not supported; use plain loops and branches");
    if (is_loop_statement(children.items[0]))
        lift_loop(lifter, children.items[0], unroll_pragma(lifter->arena, statement));
    else
        lift_statement(lifter, children.items[0]);
}

static void dispatch(Lifter *lifter, CXCursor statement) {
    switch (statement.kind) {
    case CXCursor_NullStmt: break;
    case CXCursor_LabelStmt: // every goto is refused
    case CXCursor_CompoundStmt: lift_sequence(lifter, cursor_children(lifter->arena, statement)); break;
    case CXCursor_DeclStmt: lift_declarations(lifter, statement); break;
    case CXCursor_IfStmt: lift_if(lifter, statement); break;
    case CXCursor_SwitchStmt: lift_switch(lifter, statement); break;
    case CXCursor_BreakStmt: lift_jump(lifter, lifter->frame->on_break); break;
    case CXCursor_ContinueStmt: lift_jump(lifter, lifter->frame->on_continue); break;
    case CXCursor_ReturnStmt: lift_return(lifter, statement); break;
    case CXCursor_UnexposedStmt: lift_attributed(lifter, statement); break;
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
        cannot_lift(lifter, "`goto` is not supported; use `break`, `continue` or `return`");
    case CXCursor_GCCAsmStmt:
        cannot_lift(lifter, "the effects of inline PTX are not known; use an intrinsic instead");
    default: cannot_lift(lifter, "this kind of statement is not supported; use plain loops and branches");
    }
}

void lift_statement(Lifter *lifter, CXCursor statement) {
    const CXCursor outer = enter_node(lifter, statement);
    const Location at = lifter->at;
    lifter->at = cursor_location(lifter->arena, lifter->cursor);
    if (clang_isExpression(statement.kind))
        lift_discarded(lifter, statement);
    else if (is_loop_statement(statement))
        lift_loop(lifter, statement, 0);
    else
        dispatch(lifter, statement);
    lifter->at = at;
    leave_node(lifter, outer);
}

const Value *lift_body(Lifter *lifter) {
    Frame *const frame = lifter->frame;
    frame->returns = shape_of(lifter, clang_getResultType(canonical_type(frame->function)));
    frame->on_return = new_exit_marker(lifter->arena);
    frame->nesting = lifter->nesting;
    const Block outer = begin_block(lifter);
    lift_statement(lifter, child_of_kind(frame->function, CXCursor_CompoundStmt));
    const Block body = remove_exits(lifter->arena, end_block(lifter, outer), frame->on_return, "done");
    resume_block(lifter, frame->prologue);
    resume_block(lifter, body);
    return frame->merged ? load_value(lifter, frame->merged) : frame->result;
}
