#include "tool/front/declaration.h"

#include "tool/front/signature.h"
#include "tool/front/syntax.h"

#include <string.h>

// clang leaves `[[attribute]]` out of the extent of the declaration that follows it.
static const Token *include_attributes(const Token *start) {
    while (token_is(start - 1, "]") && token_is(start - 2, "]") && !start[-1].directive) {
        int depth = 0;
        do
            depth += bracket_step(--start);
        while (depth && start[-1].kind != TOKEN_END);
    }
    return start;
}

static bool is_braceless_linkage(const Unit *unit, CXCursor scope, CXCursor declaration) {
    return scope.kind == CXCursor_LinkageSpec && clang_equalCursors(first_child(scope), declaration) &&
           same_position(cursor_end(unit, scope), cursor_end(unit, declaration));
}

Position declaration_start(const Unit *unit, CXCursor declaration) {
    const CXCursor scope = clang_getCursorLexicalParent(declaration);
    Position start = cursor_start(unit, is_braceless_linkage(unit, scope, declaration) ? scope : declaration);
    if (start.file)
        start.offset = include_attributes(position_token(start))->offset;
    return start;
}

// In `struct A {...} a;` both declarations start at `struct`, but in `static struct A {...} a;` they do not.
Position file_scope_before(const Unit *unit, Position place) {
    Position first = {0};
    FOR_EACH (declaration, unit->declarations) {
        const Position start = declaration_start(unit, *declaration), end = cursor_end(unit, *declaration);
        if (start.file == place.file && end.file == place.file && start.offset <= place.offset &&
            place.offset <= end.offset && (!first.file || start.offset < first.offset) &&
            clang_getCursorLexicalParent(*declaration).kind == CXCursor_TranslationUnit)
            first = start;
    }
    return first;
}

static bool is_namespace_scope(CXCursor scope) {
    return scope.kind == CXCursor_TranslationUnit || scope.kind == CXCursor_Namespace ||
           scope.kind == CXCursor_LinkageSpec;
}

const char *declaration_refusal(const Parser *parser, const Unit *unit, const Family *family,
                                Position last_other) {
    const UserFile *file = family->start.file;
    if (!file)
        return "the kernel is first declared in a system header; include its folder with -I, not -isystem";
    if (!is_namespace_scope(clang_getCursorLexicalParent(family->declaration)))
        return "the kernel is first declared inside a class or function; declare it at namespace scope first";
    if (same_position(family->start, last_other))
        return "the macro that declares the kernel also opens its namespace or declares a type or variable; "
               "move those out of the macro";
    if (file != parser->files.items[0] && !parser->request->edit_headers)
        return "the kernel is declared in a header; " HEADER_REMEDY;
    if (inclusion_count(unit, file) > 1)
        return "the file that declares the kernel is included more than once; give it an include guard, or "
               "make the kernel a template";
    return NULL;
}

static bool is_switched_off(const char *text, const char *end) {
    static const char marker[] = "cuhone:";
    while ((text = memmem(text, (size_t)(end - text), marker, strlen(marker)))) {
        text += strlen(marker);
        if (!strncmp(text + strspn(text, " \t"), "off", strlen("off")))
            return true;
    }
    return false;
}

const char *opt_out_refusal(const Unit *unit, CXCursor declaration) {
    const Position start = declaration_start(unit, declaration), name = cursor_position(unit, declaration);
    if (!start.file || name.file != start.file || name.offset < start.offset)
        return NULL;
    const char *bytes = start.file->bytes, *from = bytes + token_end(position_token(start) - 1);
    // A comment at the end of the line before belongs to that line.
    const char *next_line = from + strcspn(from, "\r\n");
    if (next_line < bytes + start.offset && position_token(start)[-1].kind != TOKEN_END)
        from = next_line;
    return is_switched_off(from, bytes + name.offset) ? "a comment `cuhone: off` leaves the kernel alone"
                                                      : NULL;
}

const char *redeclaration_refusal(Arena *arena, const Family *family, CXCursor declaration) {
    if (count_defaults(arena, declaration) > count_defaults(arena, family->declaration))
        return "a later declaration adds default arguments; give them in the first";
    return NULL;
}

const char *own_output_refusal(const Parser *parser, const Family *family) {
    const UserFile *file = family->start.file;
    if (holds_generated_code(parser->files.items[0]) || (file && holds_generated_code(file)))
        return "the file is cuhone's own output; run cuhone on the original";
    return NULL;
}
