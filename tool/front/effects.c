#include "tool/front/effects.h"

#include "tool/front/cursor_map.h"
#include "tool/front/syntax.h"

#include <string.h>

static bool is_variable(CXCursor declaration) {
    return declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl;
}

Place place_of(Arena *arena, CXCursor expression) {
    const Place nowhere = {clang_getNullCursor(), NULL};
    expression = bare_expression(expression);
    if (expression.kind != CXCursor_DeclRefExpr && expression.kind != CXCursor_MemberRefExpr)
        return nowhere;
    const CXCursor declaration = clang_getCursorReferenced(expression);
    if (is_variable(declaration))
        return (Place){clang_getCanonicalCursor(declaration), NULL};
    if (declaration.kind != CXCursor_FieldDecl)
        return nowhere;
    const CXCursor object = bare_expression(first_child(expression));
    const Place whole = place_of(arena, object);
    if (is_null(whole.variable) || whole.member || canonical_type(object).kind != CXType_Record)
        return nowhere;
    return (Place){whole.variable, cursor_name(arena, expression)};
}

static void add_change(Arena *arena, ChangeList *changes, CXCursor target, CXCursor value,
                       enum CXBinaryOperatorKind op) {
    const Place place = place_of(arena, target);
    if (!is_null(place.variable))
        APPEND(arena, *changes, (Change){place, value, op});
}

static void add_unknown_change(Arena *arena, ChangeList *changes, CXCursor target) {
    add_change(arena, changes, target, clang_getNullCursor(), CXBinaryOperator_Assign);
}

// A variable that is read, or bound to a const reference, lies under an implicit conversion. One that stands
// bare among arguments is bound to a reference that can change it.
static bool is_bound_for_writing(CXCursor argument) {
    return (argument.kind == CXCursor_DeclRefExpr || argument.kind == CXCursor_MemberRefExpr) &&
           !clang_isConstQualifiedType(clang_getCursorType(argument));
}

static void add_call_changes(Arena *arena, ChangeList *changes, CXCursor call) {
    const CursorList arguments = written_arguments(arena, call);
    if (arguments.count == 2 && !strcmp(cursor_name(arena, call), "operator=")) {
        add_change(arena, changes, arguments.items[0], arguments.items[1], CXBinaryOperator_Assign);
        return;
    }
    FOR_EACH (argument, arguments)
        if (is_bound_for_writing(*argument))
            add_unknown_change(arena, changes, *argument);
}

static bool changes_operand(enum CXUnaryOperatorKind op) {
    return op == CXUnaryOperator_PreInc || op == CXUnaryOperator_PostInc || op == CXUnaryOperator_PreDec ||
           op == CXUnaryOperator_PostDec || op == CXUnaryOperator_AddrOf;
}

static bool is_mutable_reference(CXType type) {
    return type.kind == CXType_LValueReference && !clang_isConstQualifiedType(clang_getPointeeType(type));
}

ChangeList direct_changes(Arena *arena, CXCursor operation) {
    ChangeList changes = {0};
    switch (operation.kind) {
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: {
        const enum CXBinaryOperatorKind op = clang_getCursorBinaryOperatorKind(operation);
        if (op == CXBinaryOperator_Assign || operation.kind == CXCursor_CompoundAssignOperator)
            add_change(arena, &changes, first_child(operation), last_child(operation), op);
        break;
    }
    case CXCursor_UnaryOperator:
        if (changes_operand(clang_getCursorUnaryOperatorKind(operation)) &&
            !clang_isConstQualifiedType(clang_getCursorType(first_child(operation))))
            add_unknown_change(arena, &changes, first_child(operation));
        break;
    case CXCursor_VarDecl:
        if (is_mutable_reference(canonical_type(operation)))
            add_unknown_change(arena, &changes, clang_Cursor_getVarDeclInitializer(operation));
        break;
    case CXCursor_CallExpr: add_call_changes(arena, &changes, operation); break;
    default: break;
    }
    return changes;
}

typedef struct {
    Arena *arena;
    CursorList changed;
    CursorMap used; // variables, and the functions that were followed
} Effects;

static void gather_effects(Effects *effects, CXCursor code, bool in_callee) {
    Arena *arena = effects->arena;
    const ChangeList changes = direct_changes(arena, code);
    FOR_EACH (change, changes)
        if (!in_callee || clang_Cursor_hasVarDeclGlobalStorage(change->place.variable) == 1)
            APPEND(arena, effects->changed, change->place.variable);
    const Place place = place_of(arena, code);
    if (!is_null(place.variable))
        cursor_map_put(&effects->used, place.variable, effects);

    const CXCursor callee =
        code.kind == CXCursor_CallExpr ? clang_getCursorDefinition(code) : clang_getNullCursor();
    if (is_function(callee) && !is_in_system_header(callee) && !cursor_map_get(&effects->used, callee)) {
        cursor_map_put(&effects->used, callee, effects);
        gather_effects(effects, callee, true);
    }
    const CursorList children = cursor_children(arena, code);
    FOR_EACH (child, children)
        gather_effects(effects, *child, in_callee);
}

static Effects argument_effects(Arena *arena, CXCursor call) {
    Effects effects = {arena, .used = {.arena = arena}};
    const CursorList arguments = written_arguments(arena, call);
    FOR_EACH (argument, arguments)
        gather_effects(&effects, *argument, false);
    return effects;
}

static bool disturbs(const Effects *writer, const Effects *reader) {
    FOR_EACH (variable, writer->changed)
        if (cursor_map_get(&reader->used, *variable))
            return true;
    return false;
}

bool operands_interfere(Arena *arena, CXCursor left, CXCursor right) {
    const Arena mark = *arena;
    const Effects first = argument_effects(arena, left), second = argument_effects(arena, right);
    const bool interferes = disturbs(&first, &second) || disturbs(&second, &first);
    arena_rewind(arena, mark);
    return interferes;
}
