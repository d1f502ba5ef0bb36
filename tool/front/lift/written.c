#include "tool/front/lift/written.h"

#include "passes/ir/stmt.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW_BYTES = 2048 };

static StringList spelled_tokens(Arena *arena, CXCursor cursor, bool ends_with_line) {
    StringList spellings = {0};
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cursor);
    CXFile file;
    unsigned begin;
    size_t size;
    clang_getSpellingLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), &file, NULL, NULL, &begin);
    const char *const bytes = file ? clang_getFileContents(unit, file, &size) : NULL;
    if (!bytes)
        return spellings;
    unsigned end = begin;
    while (end + 1 < size && end - begin < WINDOW_BYTES && !(ends_with_line && bytes[end + 1] == '\n'))
        end++;

    CXToken *tokens;
    unsigned count;
    const CXSourceLocation first = clang_getLocationForOffset(unit, file, begin);
    clang_tokenize(unit, clang_getRange(first, clang_getLocationForOffset(unit, file, end)), &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        unsigned offset;
        clang_getSpellingLocation(clang_getTokenLocation(unit, tokens[i]), NULL, NULL, NULL, &offset);
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment && offset <= end)
            APPEND(arena, spellings, take_string(arena, clang_getTokenSpelling(unit, tokens[i])));
    }
    clang_disposeTokens(unit, tokens, count);
    return spellings;
}

StringList leading_tokens(Arena *arena, CXCursor cursor) {
    return spelled_tokens(arena, cursor, false);
}

// A token's spelling keeps the line continuations that come right before it.
static char first_character(const char *token) {
    return token[strspn(token, "\\\r\n")];
}

int header_parts(Arena *arena, CXCursor statement) {
    const StringList tokens = leading_tokens(arena, statement);
    int parts = 0, part = 0, depth = 0;
    FOR_EACH (token, tokens) {
        const char first = first_character(*token);
        if (first == '#' || part > 2)
            return -1;
        if (strchr(")]}", first) && --depth == 0)
            return parts;
        if (depth == 1 && first == ';')
            part++;
        else if (depth > 0)
            parts |= 1 << part;
        depth += strchr("([{", first) != NULL;
    }
    return -1;
}

int unroll_pragma(Arena *arena, CXCursor attributed) {
    const StringList tokens = spelled_tokens(arena, attributed, true);
    int next = 0;
    while (next < tokens.count && strcmp(tokens.items[next], "unroll"))
        next++;
    if (next == tokens.count)
        return 0;
    if (++next == tokens.count)
        return UNROLL_FULLY;
    const bool is_bracketed = tokens.count - next == 3 && !strcmp(tokens.items[next], "(");
    const long count =
        is_bracketed || tokens.count - next == 1 ? strtol(tokens.items[next + is_bracketed], NULL, 0) : 0;
    return count <= INT_MAX ? (int)count : 0;
}

static const char *printed(Arena *arena, CXCursor declaration, bool has_initialiser) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, !has_initialiser);
    const char *const text = take_string(arena, clang_getCursorPrettyPrinted(declaration, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

// Array lengths and template arguments are children too, but the initialiser comes last.
CXCursor written_initialiser(Arena *arena, CXCursor declaration) {
    const CursorList children = expression_children(arena, declaration);
    if (!children.count || !strcmp(printed(arena, declaration, true), printed(arena, declaration, false)))
        return clang_getNullCursor();
    return children.items[children.count - 1];
}

bool is_constexpr(Arena *arena, CXCursor variable) {
    const char *const text = printed(arena, variable, false);
    return !strncmp(text, "constexpr ", strlen("constexpr ")) || strstr(text, " constexpr ");
}

const char *attribute_arguments(Arena *arena, CXCursor function, const char *name) {
    const char *const opening = arena_format(arena, "__attribute__((%s(", name);
    const CXCursor declarations[] = {function,
                                     clang_getCanonicalCursor(function)}; // inherited ones are not printed
    for (int i = 0; i < COUNT_OF(declarations); i++) {
        const char *const found = strstr(printed(arena, declarations[i], false), opening);
        if (found)
            return found + strlen(opening);
    }
    return NULL;
}
