#include "tool/front/lift/lambda.h"

#include "tool/front/lift/object.h"
#include "tool/front/lift/written.h"

#include <string.h>

struct Closure {
    const Binding *captures;
    const Place *self;
    bool has_copies;
};

typedef struct {
    bool copies_by_default;
    StringList by_copy, by_reference;
} CaptureList;

static _Noreturn void refuse_captures(Lifter *lifter) {
    cannot_lift(lifter, "this capture list is not supported; capture plain variables, or use [&] or [=]");
}

// libclang names the explicit captures, but only the source says how each is captured.
static CaptureList read_captures(Lifter *lifter, CXCursor lambda) {
    Arena *const arena = lifter->arena;
    const StringList tokens = leading_tokens(arena, lambda);
    const CursorList children = cursor_children(arena, lambda);
    CaptureList list = {0};
    int named = 0;
    for (int i = 1; i < tokens.count && !strcmp(tokens.items[0], "["); i++) {
        const char *const token = tokens.items[i];
        const bool is_next_name = named < children.count &&
                                  children.items[named].kind == CXCursor_VariableRef &&
                                  !strcmp(token, cursor_name(arena, children.items[named]));
        if (!strcmp(token, "]"))
            return list;
        if (is_next_name && !strcmp(tokens.items[i - 1], "&"))
            APPEND(arena, list.by_reference, token);
        else if (is_next_name)
            APPEND(arena, list.by_copy, token);
        else if (i == 1 && !strcmp(token, "="))
            list.copies_by_default = true;
        else if (strcmp(token, ",") && strcmp(token, "&") && strcmp(token, "this"))
            break;
        named += is_next_name;
    }
    refuse_captures(lifter);
}

static const Place *copy_capture(Lifter *lifter, const Place *original, const char *name, CXCursor use_site) {
    if (original->shape->has_user_copy)
        refuse_captures(lifter);
    const Value *const value = load_value(lifter, original);
    Object *const copy = new_object(lifter, original->shape, name, use_site, false);
    give_value(lifter, copy, value);
    return object_place(lifter, copy);
}

Operand lift_lambda(Lifter *lifter, CXCursor lambda) {
    Arena *const arena = lifter->arena;
    const CaptureList list = read_captures(lifter, lambda);
    Closure *const closure = NEW(arena, Closure);
    closure->self = lifter->frame->self;
    const CursorList nodes = cursor_descendants(arena, child_of_kind(lambda, CXCursor_CompoundStmt));
    FOR_EACH (node, nodes) {
        if (node->kind != CXCursor_DeclRefExpr)
            continue;
        const CXCursor variable = clang_getCursorReferenced(*node);
        const Place *place = bound_place(lifter->frame->bindings, variable);
        if (!place || bound_place(closure->captures, variable))
            continue;
        const char *const name = cursor_name(arena, variable);
        if (strings_contain(list.by_copy, name) ||
            (list.copies_by_default && !strings_contain(list.by_reference, name))) {
            place = copy_capture(lifter, place, name, *node);
            closure->has_copies = true;
        }
        bind_place(lifter, &closure->captures, variable, place);
    }
    return value_operand(cursor_shape(lifter, lambda), new_value(lifter, (Value){.closure = closure}));
}

void enter_closure(Lifter *lifter, Frame *frame, const Closure *closure) {
    frame->self = closure ? closure->self : NULL;
    if (!closure)
        return;
    if (closure->has_copies && !clang_CXXMethod_isConst(frame->function))
        cannot_lift(lifter, "a mutable lambda changes its own copies; capture by reference instead");
    for (const Binding *capture = closure->captures; capture; capture = capture->outer)
        bind_place(lifter, &frame->bindings, capture->declaration, capture->place);
}
