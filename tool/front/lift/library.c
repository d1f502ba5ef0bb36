#include "tool/front/lift/library.h"

#include "tool/front/lift/expression.h"
#include "tool/front/lift/functions.h"
#include "tool/front/lift/half.h"
#include "tool/front/lift/inline.h"
#include "tool/front/lift/opaque.h"
#include "tool/front/lift/order.h"
#include "tool/system/words.h"

#include <string.h>

ValueList lift_arguments(Lifter *lifter, CursorList arguments) {
    Value all = {0};
    FOR_EACH (argument, arguments) {
        if (is_default_argument(*argument))
            break;
        const Block outer = begin_block(lifter);
        const Operand operand = lift_expression(lifter, *argument);
        const Value *const value =
            operand.shape->is_library_object
                ? pointer_value(lifter, operand_place(lifter, operand, "object", *argument))
                : operand_value(lifter, operand);
        all = *value_across(lifter, new_value(lifter, all), end_block(lifter, outer));
        APPEND(lifter->arena, all.parts, value);
    }
    return all.parts;
}

Operand lift_plain_call(Lifter *lifter, const LibraryCall *library, Effect effect) {
    Arena *const arena = lifter->arena;
    const ValueList values = lift_arguments(lifter, library->arguments);
    const Type *const type = library->shape->kind == SHAPE_VOID ? &type_void : library->shape->scalar;
    ExprList arguments = {0};
    FOR_EACH (value, values)
        if ((*value)->scalar || ((*value)->target && effect != EFFECT_PURE))
            APPEND(arena, arguments,
                   (*value)->scalar ? (*value)->scalar : place_address(lifter, (*value)->target));
    if (!type || arguments.count < values.count)
        cannot_lift(lifter, "`%s` is supported on numbers only; apply it to each member", library->name);

    const Expr *const result = call(arena, type, library->name, effect, arguments);
    return effect == EFFECT_PURE ? scalar_operand(lifter, result)
                                 : effect_operand(lifter, result, library->is_used);
}

Operand effect_operand(Lifter *lifter, const Expr *call, bool is_used) {
    if (call->type != &type_void && is_used)
        return scalar_operand(lifter, emit_constant(lifter, "result", call));
    emit_effect(lifter, call);
    return void_operand(lifter);
}

static bool is_builtin_number(const Shape *shape) {
    return shape->kind == SHAPE_SCALAR && !is_class(shape) && !shape->is_renamed;
}

// The argument before its implicit conversion from one kind of number to another.
static CXCursor as_written(Lifter *lifter, CXCursor argument) {
    const CXCursor inner = wrapped_expression(lifter->arena, argument);
    const bool converts = !clang_Cursor_isNull(inner) && is_builtin_number(cursor_shape(lifter, argument)) &&
                          is_builtin_number(cursor_shape(lifter, inner));
    return converts ? as_written(lifter, inner) : argument;
}

// clang has fewer overloads than nvcc. The twin passes the arguments as they are written, so that nvcc
// chooses as it did for the original. What must agree is the type of the result.
static Operand lift_overloaded(Lifter *lifter, LibraryCall library, Effect effect) {
    CursorList written = {0};
    bool has_only_floats = true, loses_range = false;
    FOR_EACH (argument, library.arguments) {
        APPEND(lifter->arena, written, as_written(lifter, *argument));
        const Type *const from = cursor_shape(lifter, written.items[written.count - 1])->scalar;
        const Type *const to = cursor_shape(lifter, *argument)->scalar;
        has_only_floats &= !from || from == &type_float;
        loses_range |=
            from && to && from->kind == TYPE_FLOAT && (to->kind != TYPE_FLOAT || to->size < from->size);
    }
    if (loses_range || (has_only_floats && library.shape->scalar == &type_double))
        cannot_lift(lifter,
                    "clang and nvcc choose different overloads of `%s`; call `%sf`, or cast the arguments",
                    library.name, library.name);
    library.arguments = written;
    return lift_plain_call(lifter, &library, effect);
}

static Operand lift_extremum(Lifter *lifter, const LibraryCall *library, Op op) {
    Arena *const arena = lifter->arena;
    const Type *const type = library->shape->scalar;
    FOR_EACH (argument, library->arguments) {
        const Type *const written = cursor_shape(lifter, as_written(lifter, *argument))->scalar;
        if (written && (written->kind == TYPE_FLOAT || written->size > type->size))
            cannot_lift(lifter, "`%s` is called on unlike types; cast its arguments to one", library->name);
    }
    const ValueList values = lift_arguments(lifter, library->arguments);
    if (values.count != 2)
        cannot_lift(lifter, "`%s` is supported on two numbers only; nest the calls", library->name);
    return scalar_operand(lifter, binary(arena, op, cast(arena, type, values.items[0]->scalar),
                                         cast(arena, type, values.items[1]->scalar)));
}

static bool makes_vector(Lifter *lifter, const LibraryCall *library) {
    return after_prefix(library->name, "make_") && library->shape->kind == SHAPE_RECORD &&
           library->shape->members.count == library->arguments.count &&
           strstr(cursor_location(lifter->arena, library->function).file, "/vector_functions.h");
}

// The functions that are something else than a call in the IR.
static bool lift_special(Lifter *lifter, const LibraryCall *library, Operand *result) {
    const char *const name = library->name;
    const bool gives_integer = library->shape->scalar && is_integer(library->shape->scalar);
    if (!strcmp(name, "__syncthreads")) {
        emit_stmt(lifter, new_stmt(lifter->arena, (Stmt){STMT_BARRIER, .at = lifter->at}));
        *result = void_operand(lifter);
    } else if (!strcmp(name, "__ldg")) {
        const Operand address = lift_expression(lifter, clang_Cursor_getArgument(library->expression, 0));
        *result = value_operand(library->shape, load_value(lifter, operand_target(lifter, address)));
    } else if (gives_integer && (!strcmp(name, "min") || !strcmp(name, "max"))) {
        *result = lift_extremum(lifter, library, !strcmp(name, "min") ? OP_MIN : OP_MAX);
    } else if (!strcmp(name, "__builtin_expect")) {
        *result = lift_expression(lifter, clang_Cursor_getArgument(library->expression, 0));
    } else if (!strcmp(name, "__builtin_assume")) {
        *result = void_operand(lifter);
    } else if (after_prefix(name, "__builtin_inf") || after_prefix(name, "__builtin_huge_val") ||
               !strcmp(name, "__builtin_nan") || !strcmp(name, "__builtin_nanf")) {
        const Expr *const constant = evaluate_scalar(lifter, library->expression);
        if (constant)
            *result = scalar_operand(lifter, constant);
        return constant;
    } else if (makes_vector(lifter, library)) {
        *result = value_operand(
            library->shape, new_value(lifter, (Value){.parts = lift_arguments(lifter, library->arguments)}));
    } else {
        return false;
    }
    return true;
}

// The type of what a texture or surface yields is a template argument.
static Operand lift_opaque_function(Lifter *lifter, const LibraryCall *library, Opacity opacity) {
    const bool is_fetch = opacity == OPAQUE_TEXTURE && library->shape->kind != SHAPE_VOID;
    const char *const callee =
        is_fetch ? arena_format(lifter->arena, "%s<%s>", library->name, shape_name(lifter, library->shape))
                 : library->name;
    return lift_opaque_call(lifter, library, callee, opacity);
}

// Compilers' built-in functions are declared where they are first used.
static bool is_library_function(const LibraryCall *library) {
    const CXCursor definition = clang_getCursorDefinition(library->function);
    if (!clang_Cursor_isNull(definition))
        return is_from_library(definition);
    return is_from_library(library->function) || after_prefix(library->name, "__");
}

bool lift_library_call(Lifter *lifter, const LibraryCall *library, Operand *result) {
    if (!is_library_function(library))
        return false;
    const bool is_global = is_in_namespace(lifter->arena, library->function, "");
    if (is_global && lift_special(lifter, library, result))
        return true;
    // Unlike the rest of <cmath>, std::min and std::max are not the global functions of those names.
    const bool is_standard = is_in_namespace(lifter->arena, library->function, "std") &&
                             strcmp(library->name, "min") && strcmp(library->name, "max");
    const FunctionTraits traits =
        is_global || is_standard ? function_traits(library->name) : (FunctionTraits){0};
    if (traits.is_known) {
        *result = traits.is_overloaded ? lift_overloaded(lifter, *library, traits.effect)
                                       : lift_plain_call(lifter, library, traits.effect);
        return true;
    }
    if (is_global && lift_half_call(lifter, library, result))
        return true;
    if (is_listed(library->name, "load_matrix_sync mma_sync store_matrix_sync", NULL) &&
        is_within_library(lifter->arena, library->function, "nvcuda")) {
        *result = lift_opaque_call(
            lifter, library, arena_format(lifter->arena, "::nvcuda::wmma::%s", library->name), OPAQUE_MATRIX);
        return true;
    }
    const Opacity opacity = is_global ? function_opacity(library->name) : OPAQUE_NONE;
    if (opacity) {
        *result = lift_opaque_function(lifter, library, opacity);
        return true;
    }
    if (clang_Cursor_isNull(clang_getCursorDefinition(library->function)))
        cannot_lift(lifter,
                    "the library function `%s` cannot be analysed; docs/language.md lists those that can",
                    library->name);
    return false;
}
