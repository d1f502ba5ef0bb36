#include "tool/front/lift/variable.h"

#include "tool/front/lift/expression.h"
#include "tool/front/lift/initialise.h"
#include "tool/front/lift/object.h"
#include "tool/front/lift/order.h"
#include "tool/front/lift/written.h"

#include <string.h>

enum { WIDEST_ACCESS = 16 };

// libclang does not give the value of an alignment attribute, but no access needs more than the widest.
static const Shape *declared_shape(Lifter *lifter, CXCursor declaration) {
    const Shape *const shape = cursor_shape(lifter, declaration);
    require_usable(lifter, shape);
    if (shape->kind != SHAPE_ARRAY || shape->align >= WIDEST_ACCESS ||
        !has_child(declaration, CXCursor_AlignedAttr))
        return shape;
    Shape *const aligned = NEW(lifter->arena, Shape);
    *aligned = *shape;
    aligned->align = WIDEST_ACCESS;
    return aligned;
}

static bool is_const(CXCursor declaration) {
    return clang_isConstQualifiedType(canonical_type(declaration));
}

static const Place *constant_local(Lifter *lifter, CXCursor declaration, const Shape *shape,
                                   CXCursor initialiser) {
    // nvcc computes a constexpr exactly, even where the same code would use fast approximations.
    const Expr *const exact =
        is_constexpr(lifter->arena, declaration) ? evaluate_scalar(lifter, declaration) : NULL;
    const Value *const value = exact ? scalar_value(lifter, exact) : lift_as(lifter, initialiser, shape);
    Object *const object =
        new_object(lifter, shape, variable_name(lifter->arena, declaration), declaration, false);
    give_value(lifter, object, value);
    return object_place(lifter, object);
}

// A copy of an array parameter, as in `auto p = parameter`, is shown as an array too.
static bool is_disguised_pointer(Lifter *lifter, const Shape *shape, CXCursor initialiser) {
    if (shape->kind != SHAPE_ARRAY || clang_Cursor_isNull(initialiser))
        return false;
    const CXCursor bare = without_wrappers(lifter, initialiser);
    return bare.kind != CXCursor_InitListExpr && bare.kind != CXCursor_StringLiteral &&
           !is_construction(bare);
}

static const Place *local_place(Lifter *lifter, CXCursor declaration) {
    Arena *const arena = lifter->arena;
    const char *const name = variable_name(arena, declaration);
    const CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);
    const bool has_initialiser = !clang_Cursor_isNull(initialiser);
    const Shape *shape = declared_shape(lifter, declaration);
    if (has_initialiser && is_reference(shape->type))
        return freeze_place(lifter, lift_referent(lifter, initialiser, name), name);
    if (has_initialiser && shape->kind == SHAPE_SCALAR && is_const(declaration))
        return constant_local(lifter, declaration, shape, initialiser);
    if (is_disguised_pointer(lifter, shape, initialiser))
        shape = decayed_shape(lifter, shape);

    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) && scalar_count(shape) > MAX_COPIED)
        cannot_lift(lifter, "each thread would copy the table `%s`; make it __constant__ at namespace scope",
                    name);

    const Place *const place = new_local(lifter, shape, name, declaration);
    const bool stays_indeterminate = is_plain_data(shape) && initialiser.kind == CXCursor_CallExpr &&
                                     !clang_Cursor_getNumArguments(initialiser) &&
                                     clang_Cursor_isNull(written_initialiser(arena, declaration));
    if (has_initialiser && !stays_indeterminate)
        initialise(lifter, place, initialiser);
    declare_remaining(lifter, place);
    return place;
}

void lift_variable(Lifter *lifter, CXCursor declaration) {
    if (has_child(declaration, CXCursor_CUDASharedAttr) ||
        clang_Cursor_getStorageClass(declaration) == CX_SC_Extern)
        return; // it gets its place where it is first used
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) && !is_const(declaration))
        cannot_lift(lifter, "a twin would have its own copy of the static `%s`; move it to namespace scope",
                    cursor_name(lifter->arena, declaration));
    const Place *const place = local_place(lifter, declaration);
    bind_place(lifter, &lifter->frame->bindings, declaration, place);
}

// NULL unless it is threadIdx or one of its kin.
static const Place *builtin_place(Lifter *lifter, CXCursor declaration) {
    static const char *const names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    static const Op ops[] = {OP_THREAD_IDX, OP_BLOCK_IDX, OP_BLOCK_DIM, OP_GRID_DIM};
    const char *const name = cursor_name(lifter->arena, declaration);
    for (int i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) || !is_in_namespace(lifter->arena, declaration, ""))
            continue;
        Object *const object =
            new_object(lifter, cursor_shape(lifter, declaration), names[i], declaration, false);
        give_value(lifter, object, builtin_value(lifter, ops[i]));
        return object_place(lifter, object);
    }
    return NULL;
}

static const Var *shared_root(Lifter *lifter, CXCursor declaration, const Shape *shape) {
    const char *const name = cursor_name(lifter->arena, declaration);
    if (clang_Cursor_getStorageClass(declaration) != CX_SC_Extern) {
        if (!shape->size)
            cannot_lift(lifter, "the shared array `%s` has no length; give it one", name);
        return new_array(lifter, shape, name, STORAGE_SHARED);
    }
    if (shape->size)
        cannot_lift(lifter, "`%s` is extern __shared__ and has a size; declare it with `[]`", name);
    if (!lifter->dynamic_shared)
        lifter->dynamic_shared = new_array(lifter, shape, name, STORAGE_SHARED);
    return lifter->dynamic_shared;
}

static const char *root_spelling(Arena *arena, const Shape *shape, const Type *element, const char *symbol) {
    const bool is_array = shape->kind == SHAPE_ARRAY;
    const Shape *const item = is_array ? shape->element : shape;
    const bool is_exact =
        item->kind == SHAPE_RECORD ? element->kind == TYPE_STRUCT : item->scalar && !item->is_renamed;
    if (is_exact)
        return arena_format(arena, is_array ? "%s" : "(&%s)", symbol);
    return arena_format(arena, "((%s *)%s%s)", element->name, is_array ? "" : "&", symbol);
}

static const Var *global_root(Lifter *lifter, CXCursor declaration, const Shape *shape) {
    Arena *const arena = lifter->arena;
    const char *const name = cursor_name(arena, declaration);
    const char *const qualified = qualified_name(arena, declaration);
    if (!qualified || declaration.kind != CXCursor_VarDecl)
        cannot_lift(lifter,
                    "`%s` is private, local or a template; make it a plain variable at namespace scope",
                    name);
    const bool is_constant = is_const(declaration) || has_child(declaration, CXCursor_CUDAConstantAttr);
    Var *const root = new_array(lifter, shape, name, is_constant ? STORAGE_CONSTANT : STORAGE_GLOBAL);
    root->symbol = arena_format(arena, "::%s", qualified);
    root->spelling = root_spelling(arena, shape, root->type->element, root->symbol);
    return root;
}

static const Place *static_place(Lifter *lifter, CXCursor declaration) {
    const CXCursor identity = clang_getCanonicalCursor(declaration);
    const Place *place = bound_place(lifter->statics, identity);
    if (place)
        return place;
    const Shape *const shape = declared_shape(lifter, declaration);
    const bool is_shared = has_child(declaration, CXCursor_CUDASharedAttr);
    place = root_place(lifter, shape,
                       is_shared ? shared_root(lifter, declaration, shape)
                                 : global_root(lifter, declaration, shape));
    bind_place(lifter, &lifter->statics, identity, place);
    return place;
}

static bool is_on_device(CXCursor declaration) {
    return has_child(declaration, CXCursor_CUDADeviceAttr) ||
           has_child(declaration, CXCursor_CUDAConstantAttr) ||
           has_child(declaration, CXCursor_CUDASharedAttr);
}

const Place *variable_place(Lifter *lifter, CXCursor name, CXCursor declaration) {
    const Place *place = bound_place(lifter->frame->bindings, declaration);
    if (!place)
        place = builtin_place(lifter, declaration);
    if (place)
        return place;
    // The host can overwrite a __constant__ that is not const, whatever it starts as.
    const bool is_read_only = clang_isConstQualifiedType(canonical_type(name));
    const Expr *const constant = is_read_only ? evaluate_scalar(lifter, name) : NULL;
    if (constant)
        return constant_place(lifter, cursor_shape(lifter, name), constant);
    if (is_on_device(declaration))
        return static_place(lifter, declaration);
    const CXCursor definition = clang_getCursorDefinition(declaration);
    if (definition.kind != CXCursor_VarDecl || !is_constexpr(lifter->arena, definition))
        cannot_lift(lifter, "`%s` is neither a constant nor a device variable; pass it as an argument",
                    cursor_name(lifter->arena, declaration));
    return local_place(lifter, definition);
}
