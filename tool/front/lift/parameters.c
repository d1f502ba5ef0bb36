#include "tool/front/lift/parameters.h"

#include "passes/ir/walk.h"
#include "tool/front/lift/object.h"

#include <inttypes.h>
#include <string.h>

// A parameter or a part of one, as the launcher sees it.
typedef struct {
    const Shape *shape;
    const char *name;
    const char *path; // "image.pixels", or NULL where a member on the way cannot be named
    const char *parameter;
    int64_t offset;
    bool is_member, is_restrict;
} Part;

static const char *cast_spelling(Arena *arena, const Type *type, const char *spelling) {
    if (type->kind == TYPE_POINTER)
        return arena_format(arena, "(%s *)%s", type->element->name, spelling);
    return arena_format(arena, "(%s)%s", type->name, spelling);
}

static const char *part_spelling(Lifter *lifter, const Part *part) {
    if (part->path)
        return part->path;
    const char *const pointer = declaration_spelling(lifter->arena, part->shape->type, "const *");
    if (!pointer)
        cannot_lift(lifter, "the type of `%s` cannot be named outside its class; make it public", part->name);
    return arena_format(lifter->arena, "(*(%s)((const char *)&%s + %" PRId64 "))", pointer, part->parameter,
                        part->offset);
}

static Var *add_argument(Lifter *lifter, Signature *signature, const Part *part, const Type *type,
                         bool needs_cast) {
    Var *const var = new_var(lifter->arena, part->name, type, STORAGE_PARAM);
    var->spelling = part_spelling(lifter, part);
    if (needs_cast)
        var->spelling = cast_spelling(lifter->arena, type, var->spelling);
    var->is_restrict = part->is_restrict;
    const bool points_at_const = type->kind == TYPE_POINTER && !needs_cast &&
                                 clang_isConstQualifiedType(clang_getPointeeType(part->shape->type));
    APPEND(lifter->arena, signature->arguments, (Argument){var, part->is_member, points_at_const});
    return var;
}

static const Value *pointer_argument(Lifter *lifter, Signature *signature, const Part *part) {
    if (is_reference(part->shape->type) || part->shape->type.kind == CXType_NullPtr)
        cannot_lift(lifter, "`%s` is a reference or a nullptr_t; pass a pointer instead", part->name);
    const Shape *const pointee = pointee_shape(lifter, part->shape);
    const Type *const element = root_element(lifter, pointee, false);
    const bool is_exact = pointee->kind == SHAPE_RECORD ? element->kind == TYPE_STRUCT
                                                        : pointee->scalar && !pointee->is_renamed;
    const bool is_volatile = clang_isVolatileQualifiedType(clang_getPointeeType(part->shape->type));
    const Var *const root =
        add_argument(lifter, signature, part, pointer_to(lifter->arena, element), !is_exact || is_volatile);
    return pointer_value(lifter, root_place(lifter, pointee, root));
}

static Part inner_part(Arena *arena, const Part *whole, int position) {
    Part part = {part_shape(whole->shape, position), part_name(arena, whole->shape, whole->name, position),
                 .parameter = whole->parameter, .offset = whole->offset + part_offset(whole->shape, position),
                 .is_member = true};
    if (whole->path && whole->shape->kind == SHAPE_ARRAY)
        part.path = arena_format(arena, "%s[%d]", whole->path, position);
    else if (whole->path && whole->shape->members.items[position].is_plain)
        part.path = arena_format(arena, "%s.%s", whole->path, whole->shape->members.items[position].name);
    return part;
}

static const Value *argument_value(Lifter *lifter, Signature *signature, const Part *part) {
    const Shape *const shape = part->shape;
    if (shape->kind == SHAPE_POINTER)
        return pointer_argument(lifter, signature, part);
    if (shape->kind == SHAPE_SCALAR)
        return scalar_value(lifter, use(lifter->arena, add_argument(lifter, signature, part, shape->scalar,
                                                                    shape->is_renamed)));
    if (shape->image || shape->is_closure || shape->has_user_copy)
        cannot_lift(lifter, "`%s` is a union, a lambda or has its own copy constructor; pass a plain struct",
                    part->name);
    Value value = {0};
    for (int i = 0; i < part_count(shape); i++) {
        const Part inner = inner_part(lifter->arena, part, i);
        APPEND(lifter->arena, value.parts, argument_value(lifter, signature, &inner));
    }
    return new_value(lifter, value);
}

static bool is_taken(const Signature *signature, const char *name) {
    static const char *const launcher_names[] = {"grid", "block", "shared", "stream"};
    for (int i = 0; i < COUNT_OF(launcher_names); i++)
        if (!strcmp(name, launcher_names[i]))
            return true;
    return strings_contain(signature->names, name);
}

static const char *unique_name(Arena *arena, const Signature *signature, const char *wanted) {
    const char *name = wanted;
    for (int suffix = 2; is_taken(signature, name); suffix++)
        name = arena_format(arena, "%s_%d", wanted, suffix);
    return name;
}

static void lift_parameter(Lifter *lifter, Signature *signature, CXCursor parameter, CXType type) {
    Arena *const arena = lifter->arena;
    const char *const name = unique_name(arena, signature, variable_name(arena, parameter));
    const char *const declaration = declaration_spelling(arena, type, name);
    if (!declaration)
        cannot_lift(lifter, "the type of `%s` cannot be named outside its function or class; move it out",
                    name);
    APPEND(arena, signature->names, name);
    APPEND(arena, signature->declarations, declaration);

    const Part part = {shape_of(lifter, type), name, name, name,
                       .is_restrict = clang_isRestrictQualifiedType(canonical_type(parameter))};
    const int statements = lifter->statements;
    Object *const object = new_object(lifter, part.shape, name, parameter, true);
    give_value(lifter, object, argument_value(lifter, signature, &part));
    if (lifter->statements - statements > MAX_COPIED)
        cannot_lift(
            lifter,
            "`%s` is subscripted at run time, so each thread would copy it; pass its arrays by pointer",
            name);
    bind_place(lifter, &lifter->frame->bindings, parameter, object_place(lifter, object));
}

Signature lift_parameters(Lifter *lifter, CXCursor kernel) {
    const CXType type = canonical_type(kernel);
    Signature signature = {0};
    for (int i = 0; i < clang_Cursor_getNumArguments(kernel); i++)
        lift_parameter(lifter, &signature, clang_Cursor_getArgument(kernel, (unsigned)i),
                       clang_getArgType(type, (unsigned)i));
    return signature;
}

VarList finish_parameters(Lifter *lifter, const Signature *signature, Block body) {
    Arena *const arena = lifter->arena;
    VarList used = {0}, written = {0}, params = {0};
    collect_vars(arena, body, &used);
    collect_written(arena, body, &written);
    FOR_EACH (argument, signature->arguments) {
        Var *const var = argument->var;
        if (argument->points_at_const && vars_contain(written, var))
            var->spelling = cast_spelling(arena, var->type, var->spelling);
        if (!argument->is_member || vars_contain(used, var))
            APPEND(arena, params, var);
    }
    return params;
}
