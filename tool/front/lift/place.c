#include "tool/front/lift/place.h"

#include "tool/front/lift/arithmetic.h"
#include "tool/front/lift/object.h"

#include <limits.h>
#include <string.h>

const Place *new_place(Lifter *lifter, Place place) {
    Place *const copy = NEW(lifter->arena, Place);
    *copy = place;
    return copy;
}

const Place *root_place(Lifter *lifter, const Shape *shape, const Var *root) {
    const Expr *const zero = int_const(lifter->arena, 0);
    return new_place(lifter, (Place){PLACE_MEMORY, shape, .root = root, .index = zero, .offset = zero});
}

const Place *nowhere(Lifter *lifter, const Shape *shape) {
    return new_place(lifter, (Place){.kind = PLACE_NOWHERE, .shape = shape});
}

const Place *choice_place(Lifter *lifter, const Expr *condition, const Place *then, const Place *otherwise) {
    return new_place(lifter, (Place){PLACE_CHOICE, then->shape, .condition = condition, .then = then,
                                     .otherwise = otherwise});
}

// An index within the bounds of a small array fits in an int, however its terms wrap. Behind a pointer
// there may be more, and the source adds its terms as 64-bit addresses.
const Type *index_type(const Var *root) {
    const bool is_small = root->storage == STORAGE_SHARED ||
                          (root->type->kind == TYPE_ARRAY && root->type->size && root->type->size <= INT_MAX);
    return is_small ? &type_int : &type_llong;
}

static const Expr *index_constant(Arena *arena, int64_t value) {
    return int_of(arena, value == (int)value ? &type_int : &type_llong, value);
}

// `sum + count * scale`. A lone term keeps the user's type.
static const Expr *add_scaled(Arena *arena, const Type *type, const Expr *sum, const Expr *count,
                              int64_t scale) {
    if (is_int(count, 0))
        return sum;
    const bool is_constant = sum->op == OP_INT && count->op == OP_INT;
    if (is_int(sum, 0) && scale == 1 && !is_constant)
        return promote_integer(arena, count);
    const Type *const wide = is_constant ? &type_llong : type;
    const Expr *const term =
        binary(arena, OP_MUL, cast(arena, wide, count), int_of(arena, wide, scale < 0 ? -scale : scale));
    const Expr *const total = binary(arena, scale < 0 ? OP_SUB : OP_ADD, cast(arena, wide, sum), term);
    return is_constant ? index_constant(arena, total->integer) : total;
}

static const Place *step_memory(Lifter *lifter, const Place *place, const Expr *count, int64_t stride) {
    Place moved = *place;
    const int64_t unit = place->root->type->element->size;
    const Type *const type = index_type(place->root);
    if (stride % unit == 0)
        moved.index = add_scaled(lifter->arena, type, place->index, count, stride / unit);
    else
        moved.offset = add_scaled(lifter->arena, type, place->offset, count, stride);
    return new_place(lifter, moved);
}

static const Expr *merge_indices(Arena *arena, const Var *root, const Expr *condition, const Expr *then,
                                 const Expr *otherwise) {
    if (same_expr(then, otherwise))
        return then;
    const Type *const type = then->type == otherwise->type ? then->type : index_type(root);
    return choose(arena, condition, cast(arena, type, then), cast(arena, type, otherwise));
}

const Place *merge_places(Lifter *lifter, const Expr *condition, const Place *then, const Place *otherwise) {
    if (then->kind != PLACE_MEMORY || otherwise->kind != PLACE_MEMORY || then->root != otherwise->root)
        return choice_place(lifter, condition, then, otherwise);
    Place merged = *then;
    merged.index = merge_indices(lifter->arena, then->root, condition, then->index, otherwise->index);
    merged.offset = merge_indices(lifter->arena, then->root, condition, then->offset, otherwise->offset);
    return new_place(lifter, merged);
}

const Place *reshape_place(Lifter *lifter, const Place *place, const Shape *shape) {
    if (place->shape == shape)
        return place;
    if (place->kind == PLACE_CHOICE)
        return choice_place(lifter, place->condition, reshape_place(lifter, place->then, shape),
                            reshape_place(lifter, place->otherwise, shape));
    if (place->kind == PLACE_LANE && !same_shape(place->shape, shape))
        demand_memory(lifter, place->pair->object);
    if (place->shape->type.kind == CXType_Record && shape->type.kind == CXType_Record) {
        // A conversion to a base class might move the address.
        require_usable(lifter, place->shape);
        require_usable(lifter, shape);
    }
    Place reshaped = *place;
    reshaped.shape = shape;
    return new_place(lifter, reshaped);
}

static const Place *step_object(Lifter *lifter, const Place *place, const Expr *count, int direction) {
    const Object *const object = accessed_object(lifter, place);
    const Object *const array = object->parent;
    if (array && array->shape->kind == SHAPE_ARRAY && count->op == OP_INT) {
        const int64_t position = object->position + direction * count->integer;
        if (position >= 0 && position < array->parts.count)
            return reshape_place(lifter, object_place(lifter, array->parts.items[position]), place->shape);
    }
    demand_memory(lifter, object);
}

static const Place *step(Lifter *lifter, const Place *place, const Expr *count, int direction) {
    if (is_int(count, 0))
        return place;
    switch (place->kind) {
    case PLACE_MEMORY:
        if (place->shape->size <= 0)
            cannot_lift(lifter, "arithmetic on a pointer to `%s` is not supported; cast it to `char *` first",
                        shape_name(lifter, place->shape));
        return step_memory(lifter, place, count, direction * place->shape->size);
    case PLACE_OBJECT: return step_object(lifter, place, count, direction);
    case PLACE_CHOICE:
        return choice_place(lifter, place->condition, step(lifter, place->then, count, direction),
                            step(lifter, place->otherwise, count, direction));
    case PLACE_LANE: demand_memory(lifter, place->pair->object);
    default: return place;
    }
}

const Place *advance_place(Lifter *lifter, const Place *place, const Expr *count) {
    return step(lifter, place, count, 1);
}

const Place *retreat_place(Lifter *lifter, const Place *place, const Expr *count) {
    return step(lifter, place, count, -1);
}

static const Place *inner_memory(Lifter *lifter, const Place *whole, const Shape *shape, int64_t offset) {
    Place inner = offset ? *step_memory(lifter, whole, int_const(lifter->arena, 1), offset) : *whole;
    inner.shape = shape;
    return new_place(lifter, inner);
}

const Place *part_place(Lifter *lifter, const Place *whole, int64_t position) {
    const Shape *const shape = part_shape(whole->shape, position);
    switch (whole->kind) {
    case PLACE_MEMORY: return inner_memory(lifter, whole, shape, part_offset(whole->shape, position));
    case PLACE_OBJECT: {
        const Object *const object = accessed_object(lifter, whole);
        if (position >= object->parts.count)
            cannot_lift(lifter, "an array of no length is used; give it one");
        return object_place(lifter, object->parts.items[position]);
    }
    case PLACE_CHOICE:
        return choice_place(lifter, whole->condition, part_place(lifter, whole->then, position),
                            part_place(lifter, whole->otherwise, position));
    default: return nowhere(lifter, shape);
    }
}

static const Place *lane_place(Lifter *lifter, const Place *pair, const Shape *shape, int lane) {
    switch (pair->kind) {
    case PLACE_MEMORY: return inner_memory(lifter, pair, shape, lane * shape->size);
    case PLACE_OBJECT: return new_place(lifter, (Place){PLACE_LANE, shape, .pair = pair, .lane = lane});
    case PLACE_CHOICE:
        return choice_place(lifter, pair->condition, lane_place(lifter, pair->then, shape, lane),
                            lane_place(lifter, pair->otherwise, shape, lane));
    default: return nowhere(lifter, shape);
    }
}

static const Place *find_member(Lifter *lifter, const Place *record, CXCursor field) {
    const MemberList members = record->shape->members;
    for (int i = 0; i < members.count; i++)
        if (clang_equalCursors(members.items[i].field, field))
            return part_place(lifter, record, i);
    for (int i = 0; i < members.count; i++) {
        const Place *const found =
            *members.items[i].name ? NULL : find_member(lifter, part_place(lifter, record, i), field);
        if (found)
            return found;
    }
    return NULL;
}

const Place *member_place(Lifter *lifter, const Place *record, CXCursor field) {
    require_usable(lifter, record->shape);
    const Shape *const shape = is_half_type(record->shape->scalar) ? cursor_shape(lifter, field) : NULL;
    if (shape && is_half_type(shape->scalar))
        return lane_place(lifter, record, shape, clang_Cursor_getOffsetOfField(field) != 0);
    const Place *const member = find_member(lifter, record, field);
    if (!member)
        cannot_lift(lifter, "`%s` is inherited from a template's base class; make it a direct member",
                    cursor_name(lifter->arena, field));
    return member;
}

const Expr *place_address(Lifter *lifter, const Place *place) {
    Arena *const arena = lifter->arena;
    if (place->kind == PLACE_LANE)
        demand_memory(lifter, place->pair->object);
    if (place->shape->kind != SHAPE_SCALAR || (place->kind != PLACE_MEMORY && place->kind != PLACE_OBJECT))
        cannot_lift(lifter, "this pointer argument must point at one scalar in one array; split the call");
    if (place->kind == PLACE_OBJECT)
        return address_of(arena, use(arena, assignable_var(lifter, accessed_object(lifter, place))));
    return address_of(arena, element(arena, place->shape->scalar, place->root, place->index, place->offset));
}

// Arithmetic on a null pointer is undefined, so a pointer is null exactly when its root is.
const Expr *is_somewhere(Lifter *lifter, const Place *place) {
    Arena *const arena = lifter->arena;
    if (place->kind == PLACE_MEMORY && place->root->storage == STORAGE_PARAM)
        return cast(arena, &type_bool, use(arena, place->root));
    if (place->kind != PLACE_CHOICE)
        return bool_const(arena, place->kind != PLACE_NOWHERE);
    const Expr *const then = is_somewhere(lifter, place->then);
    const Expr *const otherwise = is_somewhere(lifter, place->otherwise);
    return is_int(otherwise, 0) ? binary(arena, OP_AND, place->condition, then)
                                : choose(arena, place->condition, then, otherwise);
}

// How far into its root the place lies, in units of `*unit` bytes.
static const Expr *position(Lifter *lifter, const Place *place, const Place *other, int64_t *unit) {
    if (place->kind == PLACE_OBJECT)
        demand_memory(lifter, place->object);
    if (other->kind == PLACE_OBJECT)
        demand_memory(lifter, other->object);
    if (place->kind != PLACE_MEMORY || other->kind != PLACE_MEMORY || place->root != other->root)
        cannot_lift(lifter,
                    "pointers that may be null or lie in different arrays are compared; compare indices");
    const Type *const type = index_type(place->root);
    const int64_t size = place->root->type->element->size;
    *unit = is_int(place->offset, 0) && is_int(other->offset, 0) ? size : 1;
    return cast(lifter->arena, type,
                add_scaled(lifter->arena, type, place->offset, place->index, size / *unit));
}

const Expr *compare_places(Lifter *lifter, Op comparison, const Place *left, const Place *right) {
    const bool tests_null = left->kind == PLACE_NOWHERE || right->kind == PLACE_NOWHERE;
    if (tests_null && (comparison == OP_EQ || comparison == OP_NE)) {
        const Expr *const is_set = is_somewhere(lifter, left->kind == PLACE_NOWHERE ? right : left);
        return comparison == OP_NE ? is_set : unary(lifter->arena, OP_NOT, is_set);
    }
    int64_t unit;
    const Expr *const first = position(lifter, left, right, &unit);
    return binary(lifter->arena, comparison, first, position(lifter, right, left, &unit));
}

const Expr *place_distance(Lifter *lifter, const Place *left, const Place *right) {
    Arena *const arena = lifter->arena;
    int64_t unit;
    const Expr *const first = position(lifter, left, right, &unit);
    const Expr *const units =
        cast(arena, &type_long, binary(arena, OP_SUB, first, position(lifter, right, left, &unit)));
    if (unit == left->shape->size)
        return units;
    const Expr *const bytes = binary(arena, OP_MUL, units, int_of(arena, &type_long, unit));
    return binary(arena, OP_DIV, bytes, int_of(arena, &type_long, left->shape->size));
}
