#include "tool/front/lift/bounds.h"

#include "tool/front/lift/expression.h"
#include "tool/front/lift/written.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPERAND = 1 << 20 }; // keeps products from overflowing

typedef struct {
    Lifter *lifter;
    CXCursor kernel;
    const char *next;
} Reader;

static _Noreturn void give_up(const Reader *reader) {
    cannot_lift(reader->lifter,
                "the value of __launch_bounds__ cannot be read; give it as a number, a macro or "
                "a constant of the kernel's namespace");
}

static int64_t checked(const Reader *reader, int64_t value) {
    if (value < 0 || value > MAX_OPERAND)
        give_up(reader);
    return value;
}

static bool accept(Reader *reader, char wanted) {
    reader->next += strspn(reader->next, " ");
    const bool is_there = *reader->next == wanted;
    reader->next += is_there;
    return is_there;
}

static int64_t named_constant(const Reader *reader, const char *name) {
    Lifter *const lifter = reader->lifter;
    const CursorList parameters =
        cursor_children(lifter->arena, clang_getSpecializedCursorTemplate(reader->kernel));
    for (int i = 0; i < parameters.count; i++) // those of the template come first
        if (parameters.items[i].kind == CXCursor_NonTypeTemplateParameter &&
            clang_Cursor_getTemplateArgumentKind(reader->kernel, (unsigned)i) ==
                CXTemplateArgumentKind_Integral &&
            !strcmp(cursor_name(lifter->arena, parameters.items[i]), name))
            return clang_Cursor_getTemplateArgumentValue(reader->kernel, (unsigned)i);

    for (CXCursor scope = clang_getCursorSemanticParent(reader->kernel); !clang_isInvalid(scope.kind);
         scope = clang_getCursorSemanticParent(scope)) {
        const CursorList members = cursor_children(lifter->arena, scope);
        FOR_EACH (member, members) {
            const bool is_named =
                member->kind == CXCursor_VarDecl && !strcmp(cursor_name(lifter->arena, *member), name);
            const Expr *const value = is_named ? evaluate_scalar(lifter, *member) : NULL;
            if (value && value->op == OP_INT)
                return value->integer;
        }
    }
    give_up(reader);
}

static int64_t read_sum(Reader *reader);

static int64_t read_primary(Reader *reader) {
    if (accept(reader, '(')) {
        const int64_t value = read_sum(reader);
        if (!accept(reader, ')'))
            give_up(reader);
        return value;
    }
    const char *const word = reader->next;
    while (isalnum((unsigned char)*reader->next) || *reader->next == '_')
        reader->next++;
    if (isdigit((unsigned char)*word))
        return checked(reader, strtoll(word, NULL, 0));
    const char *const name = arena_string(reader->lifter->arena, word, (size_t)(reader->next - word));
    return checked(reader, named_constant(reader, name));
}

static int64_t read_product(Reader *reader) {
    int64_t value = read_primary(reader);
    for (;;) {
        const bool divides = accept(reader, '/');
        if (!divides && !accept(reader, '*'))
            return value;
        const int64_t operand = read_primary(reader);
        if (!operand)
            give_up(reader);
        value = checked(reader, divides ? value / operand : value * operand);
    }
}

static int64_t read_sum(Reader *reader) {
    int64_t value = read_product(reader);
    while (accept(reader, '+'))
        value = checked(reader, value + read_product(reader));
    return value;
}

int read_launch_bounds(Lifter *lifter, CXCursor kernel) {
    const CXCursor attribute = find_attribute(lifter->arena, kernel, "launch_bounds");
    if (clang_Cursor_isNull(attribute))
        return 0;
    Reader reader = {lifter, kernel, attribute_arguments(lifter->arena, kernel, attribute, "launch_bounds")};
    const int64_t threads = read_sum(&reader);
    if (!accept(&reader, ',') && !accept(&reader, ')'))
        give_up(&reader);
    return (int)threads;
}
