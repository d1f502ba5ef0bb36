#include "tool/front/lift/inline.h"

#include "tool/front/lift/expression.h"
#include "tool/front/lift/lambda.h"
#include "tool/front/lift/object.h"
#include "tool/front/lift/order.h"
#include "tool/front/lift/statement.h"

#include <string.h>

CursorList call_arguments(Arena *arena, CXCursor call) {
    CursorList arguments = {0};
    for (int i = 0; i < clang_Cursor_getNumArguments(call); i++)
        APPEND(arena, arguments, clang_Cursor_getArgument(call, (unsigned)i));
    return arguments;
}

bool is_default_argument(CXCursor argument) {
    return argument.kind == CXCursor_UnexposedExpr && clang_Range_isNull(clang_getCursorExtent(argument));
}

static CXCursor find_definition(Lifter *lifter, CXCursor function) {
    const CXCursor definition = clang_getCursorDefinition(function);
    const char *const name = cursor_name(lifter->arena, function);
    if (has_child(function, CXCursor_CUDAGlobalAttr))
        cannot_lift(lifter, "the kernel launches `%s`; launch it from the host instead", name);
    if (clang_Cursor_isNull(definition) || !has_child(definition, CXCursor_CompoundStmt))
        cannot_lift(lifter,
                    "`%s` is not defined in this file, so its effects are unknown; move it to a header",
                    name);
    // An inherited constructor looks like an empty one. Like all that the compiler makes, it has no braces.
    if (clang_equalLocations(clang_getCursorLocation(child_of_kind(definition, CXCursor_CompoundStmt)),
                             clang_getCursorLocation(definition)))
        cannot_lift(lifter,
                    "`%s` is inherited or made by the compiler, and does more than copy; write it out", name);
    if (clang_Cursor_isVariadic(definition))
        cannot_lift(lifter, "`%s` takes a variable number of arguments; make it a template", name);
    for (const Frame *frame = lifter->frame; frame; frame = frame->caller)
        if (clang_equalCursors(frame->function, definition))
            cannot_lift(lifter, "`%s` is recursive, so it cannot be inlined; write it as a loop", name);
    return definition;
}

static const Place *pass_argument(Lifter *lifter, CXCursor parameter, const Shape *shape, CXCursor argument) {
    const char *const name = variable_name(lifter->arena, parameter);
    if (is_reference(shape->type))
        return freeze_place(lifter, lift_referent(lifter, argument, name), name);
    const Value *const value = lift_as(lifter, argument, shape);
    Object *const object = new_object(lifter, shape, name, parameter, true);
    give_value(lifter, object, value);
    return object_place(lifter, object);
}

bool is_assignment_operator(Arena *arena, CXCursor function) {
    static const char *const symbols[] = {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="};
    const char *const name = cursor_name(arena, function);
    for (int i = 0; i < COUNT_OF(symbols) && !strncmp(name, "operator", strlen("operator")); i++)
        if (!strcmp(name + strlen("operator"), symbols[i]))
            return true;
    return false;
}

Frame *prepare_call(Lifter *lifter, CXCursor function, CursorList arguments) {
    Frame *const frame = NEW(lifter->arena, Frame);
    *frame = (Frame){find_definition(lifter, function), .caller = lifter->frame};
    if (arguments.count != clang_Cursor_getNumArguments(frame->function))
        cannot_lift(lifter, "this call does not name its function directly; call the function by name");
    const CXType type = canonical_type(frame->function);
    const bool is_reversed = is_assignment_operator(lifter->arena, function);
    for (int turn = 0; turn < arguments.count; turn++) {
        const int i = is_reversed ? arguments.count - 1 - turn : turn;
        const CXCursor parameter = clang_Cursor_getArgument(frame->function, (unsigned)i);
        const CXCursor argument =
            is_default_argument(arguments.items[i])
                ? clang_Cursor_getVarDeclInitializer(clang_Cursor_getArgument(function, (unsigned)i))
                : arguments.items[i];
        const Place *const place =
            pass_argument(lifter, parameter, shape_of(lifter, clang_getArgType(type, (unsigned)i)), argument);
        bind_place(lifter, &frame->bindings, parameter, place);
    }
    return frame;
}

Operand finish_call(Lifter *lifter, Frame *frame, const Place *object) {
    frame->self = object;
    if (object && object->shape->is_closure)
        enter_closure(lifter, frame, load_value(lifter, object)->closure);

    Frame *const caller = lifter->frame;
    lifter->frame = frame;
    const Value *const result = lift_body(lifter);
    lifter->frame = caller;
    if (frame->returns->kind == SHAPE_VOID)
        return void_operand(lifter);
    if (!result)
        cannot_lift(lifter, "`%s` never returns a value; add a return statement",
                    cursor_name(lifter->arena, frame->function));
    return is_reference(frame->returns->type) ? place_operand(result->target)
                                              : value_operand(frame->returns, result);
}

Operand inline_call(Lifter *lifter, CXCursor function, const Place *self, CursorList arguments) {
    const Place *const object = self ? freeze_place(lifter, self, "self") : NULL;
    return finish_call(lifter, prepare_call(lifter, function, arguments), object);
}
