#include "tool/front/lift/initialise.h"

#include "tool/front/lift/construct.h"
#include "tool/front/lift/expression.h"
#include "tool/front/lift/half.h"
#include "tool/front/lift/object.h"
#include "tool/front/lift/written.h"

// How many elements of an array get a statement each, and how many at least an unrolled loop.
enum { MAX_LISTED = 8, MAX_UNROLLED = 256 };

bool is_construction(CXCursor expression) {
    return expression.kind == CXCursor_CallExpr &&
           clang_getCursorReferenced(expression).kind == CXCursor_Constructor;
}

CXCursor without_wrappers(Lifter *lifter, CXCursor expression) {
    const bool is_written =
        expression.kind == CXCursor_ParenExpr || expression.kind == CXCursor_CXXFunctionalCastExpr;
    const CXCursor inner = is_written ? last_expression(lifter->arena, expression)
                                      : wrapped_expression(lifter->arena, expression);
    const bool is_alike =
        !clang_Cursor_isNull(inner) && cursor_shape(lifter, inner) == cursor_shape(lifter, expression);
    return is_alike ? without_wrappers(lifter, inner) : expression;
}

static const Value *zero_value(Lifter *lifter, const Shape *shape) {
    if (shape->kind == SHAPE_POINTER)
        return pointer_value(lifter, nowhere(lifter, pointee_shape(lifter, shape)));
    if (is_half_type(shape->scalar))
        return scalar_value(lifter, half_zero(lifter, shape->scalar));
    return scalar_value(lifter, cast(lifter->arena, shape->scalar, int_const(lifter->arena, 0)));
}

static void fill_by_loop(Lifter *lifter, const Place *array, int64_t first) {
    Arena *const arena = lifter->arena;
    const Expr *const counter = use(arena, emit_local(lifter, "element", &type_int, int_const(arena, first)));
    const Block outer = begin_block(lifter);
    initialise_by_default(lifter, advance_place(lifter, part_place(lifter, array, 0), counter));
    const Stmt *const step =
        assign(arena, lifter->at, counter, binary(arena, OP_ADD, counter, int_const(arena, 1)));
    const Stmt loop = {STMT_LOOP,
                       .at = lifter->at,
                       .value = binary(arena, OP_LT, counter, int_const(arena, array->shape->length)),
                       .body = end_block(lifter, outer),
                       .otherwise = block_of(arena, step),
                       .unroll = scalar_count(array->shape) <= MAX_UNROLLED ? UNROLL_FULLY : 0};
    emit_stmt(lifter, new_stmt(arena, loop));
}

void initialise_part_by_default(Lifter *lifter, const Place *whole, int64_t position) {
    const Place *const part = part_place(lifter, whole, position);
    const CXCursor initialiser =
        whole->shape->kind == SHAPE_RECORD && !is_plain_data(whole->shape)
            ? written_initialiser(lifter->arena, whole->shape->members.items[position].field)
            : clang_getNullCursor();
    if (clang_Cursor_isNull(initialiser)) {
        initialise_by_default(lifter, part);
        return;
    }
    const Place *const self = lifter->frame->self;
    lifter->frame->self = whole;
    initialise(lifter, part, initialiser);
    lifter->frame->self = self;
}

static void initialise_rest(Lifter *lifter, const Place *whole, int64_t first) {
    const int64_t count = part_count(whole->shape);
    if (whole->shape->kind == SHAPE_ARRAY && whole->kind == PLACE_MEMORY && count - first > MAX_LISTED) {
        fill_by_loop(lifter, whole, first);
        return;
    }
    for (int64_t i = first; i < count; i++)
        initialise_part_by_default(lifter, whole, i);
}

void initialise_by_default(Lifter *lifter, const Place *place) {
    const Shape *const shape = place->shape;
    require_usable(lifter, shape);
    if (shape->kind == SHAPE_SCALAR || shape->kind == SHAPE_POINTER)
        store_value(lifter, place, zero_value(lifter, shape));
    else if (shape->image)
        initialise_rest(lifter, reshape_place(lifter, place, shape->image), 0);
    else if (shape->kind == SHAPE_ARRAY || is_plain_data(shape))
        initialise_rest(lifter, place, 0);
    else
        construct_by_default(lifter, place);
}

// libclang shows a list as it is written: without conversions, and with the braces that the user left out.
typedef struct {
    CursorList items;
    int next;
} Items;

static bool is_aggregate(const Shape *shape) {
    return shape->kind == SHAPE_ARRAY || (shape->kind == SHAPE_RECORD && !shape->has_constructors);
}

static bool fills_whole(Lifter *lifter, CXCursor item, const Shape *shape) {
    return item.kind == CXCursor_StringLiteral ||
           (shape->kind == SHAPE_RECORD && derives_from(cursor_shape(lifter, item), shape));
}

static void take_item(Lifter *lifter, const Place *place, Items *items);

static void take_parts(Lifter *lifter, const Place *place, Items *items) {
    const Shape *const shape = place->shape;
    if (!is_aggregate(shape) || shape->bases.count || shape->has_hidden_bases)
        cannot_lift(lifter,
                    "braces alone initialise a `%s`, which has constructors or a base; name the constructor",
                    shape_name(lifter, shape));
    if (shape->image) {
        initialise_by_default(lifter, place);
        take_item(lifter, part_place(lifter, place, 0), items);
        return;
    }
    int64_t position = 0;
    while (position < part_count(shape) && items->next < items->items.count)
        take_item(lifter, part_place(lifter, place, position++), items);
    initialise_rest(lifter, place, position);
}

static void take_item(Lifter *lifter, const Place *place, Items *items) {
    const CXCursor item = items->items.items[items->next];
    if (item.kind == CXCursor_UnexposedExpr && cursor_shape(lifter, item)->kind == SHAPE_VOID)
        cannot_lift(lifter, "designated initialisers are not supported; list the members in order");
    if (item.kind != CXCursor_InitListExpr && is_aggregate(place->shape) &&
        !fills_whole(lifter, item, place->shape)) {
        take_parts(lifter, place, items);
        return;
    }
    if (place->shape->has_user_copy && item.kind != CXCursor_InitListExpr && !is_construction(item))
        cannot_lift(lifter,
                    "a list copies a `%s`, which has its own copy constructor; assign the members instead",
                    shape_name(lifter, place->shape));
    items->next++;
    initialise(lifter, place, item);
}

static void initialise_from_list(Lifter *lifter, const Place *place, CXCursor list) {
    Items items = {expression_children(lifter->arena, list), 0};
    const bool has_parts = place->shape->kind == SHAPE_ARRAY || place->shape->kind == SHAPE_RECORD;
    if (!items.items.count)
        initialise_by_default(lifter, place);
    else if (has_parts &&
             !(items.items.count == 1 && fills_whole(lifter, items.items.items[0], place->shape)))
        take_parts(lifter, place, &items);
    else
        take_item(lifter, place, &items);
    if (items.next < items.items.count)
        cannot_lift(lifter, "this list has more items than a `%s` has parts; name the constructor",
                    shape_name(lifter, place->shape));
}

void initialise(Lifter *lifter, const Place *place, CXCursor initialiser) {
    const CXCursor outer = enter_node(lifter, initialiser);
    const bool has_parts = place->shape->kind == SHAPE_ARRAY || place->shape->kind == SHAPE_RECORD;
    const CXCursor bare = has_parts ? without_wrappers(lifter, initialiser) : initialiser;
    const bool is_alike = same_shape(cursor_shape(lifter, bare), place->shape);
    if (bare.kind == CXCursor_InitListExpr && (is_alike || clang_equalCursors(bare, initialiser)))
        initialise_from_list(lifter, place, bare);
    else if (has_parts && is_alike && is_construction(bare))
        construct(lifter, place, bare);
    else
        store_value(lifter, place, lift_as(lifter, initialiser, place->shape));
    leave_node(lifter, outer);
}

Operand lift_temporary(Lifter *lifter, CXCursor expression) {
    const Shape *const shape = cursor_shape(lifter, expression);
    const CursorList items = expression_children(lifter->arena, expression);
    if (expression.kind == CXCursor_InitListExpr && items.count == 1 &&
        cursor_shape(lifter, items.items[0]) == shape) {
        // A reference would bind to the item itself, and anything else gets a copy.
        const Operand item = lift_expression(lifter, items.items[0]);
        return (Operand){shape, .value = operand_value(lifter, item), .is_snapshot = item.place != NULL};
    }
    if (shape->kind == SHAPE_VOID)
        return void_operand(lifter);
    const Place *const temporary = new_local(lifter, shape, "made", expression);
    initialise(lifter, temporary, expression);
    declare_remaining(lifter, temporary);
    return value_operand(shape, load_value(lifter, temporary));
}
