#include "tool/front/lift/cursor.h"

#include "passes/support/text.h"
#include "tool/system/words.h"

#include <string.h>

typedef struct {
    Arena *arena;
    CursorList cursors;
    enum CXChildVisitResult next;
} Collector;

const char *take_string(Arena *arena, CXString string) {
    const char *const bytes = clang_getCString(string);
    const char *const copy = bytes ? arena_string(arena, bytes, strlen(bytes)) : "";
    clang_disposeString(string);
    return copy;
}

const char *cursor_name(Arena *arena, CXCursor cursor) {
    return take_string(arena, clang_getCursorSpelling(cursor));
}

const char *variable_name(Arena *arena, CXCursor declaration) {
    const char *const name = cursor_name(arena, declaration);
    return *name ? name : "unnamed";
}

static enum CXChildVisitResult collect_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    Collector *const collector = data;
    APPEND(collector->arena, collector->cursors, child);
    return collector->next;
}

CursorList cursor_children(Arena *arena, CXCursor cursor) {
    Collector collector = {.arena = arena, .next = CXChildVisit_Continue};
    clang_visitChildren(cursor, collect_child, &collector);
    return collector.cursors;
}

CursorList cursor_descendants(Arena *arena, CXCursor cursor) {
    Collector collector = {.arena = arena, .next = CXChildVisit_Recurse};
    clang_visitChildren(cursor, collect_child, &collector);
    return collector.cursors;
}

CursorList expression_children(Arena *arena, CXCursor cursor) {
    CursorList children = cursor_children(arena, cursor);
    CursorList expressions = {0};
    FOR_EACH (child, children)
        if (clang_isExpression(child->kind))
            APPEND(arena, expressions, *child);
    return expressions;
}

CXCursor last_expression(Arena *arena, CXCursor cursor) {
    const CursorList children = expression_children(arena, cursor);
    return children.count ? children.items[children.count - 1] : clang_getNullCursor();
}

// Nodes that are written out, such as `Vector<3>::Scalar()`, are unexposed too, but cover more than their
// child.
CXCursor wrapped_expression(Arena *arena, CXCursor cursor) {
    const CursorList children =
        cursor.kind == CXCursor_UnexposedExpr ? cursor_children(arena, cursor) : (CursorList){0};
    const bool is_implicit =
        children.count == 1 && clang_isExpression(children.items[0].kind) &&
        clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(children.items[0]));
    return is_implicit ? children.items[0] : clang_getNullCursor();
}

static enum CXVisitorResult collect_field(CXCursor field, CXClientData data) {
    Collector *const collector = data;
    APPEND(collector->arena, collector->cursors, field);
    return CXVisit_Continue;
}

CursorList record_fields(Arena *arena, CXType record) {
    Collector collector = {.arena = arena};
    clang_Type_visitFields(record, collect_field, &collector);
    return collector.cursors;
}

CursorList record_bases(Arena *arena, CXType record) {
    Collector collector = {.arena = arena};
#ifdef CUHONE_CLANG_SHOWS_BASES
    clang_visitCXXBaseClasses(record, collect_field, &collector);
#else
    (void)record;
#endif
    return collector.cursors;
}

typedef struct {
    enum CXCursorKind kind;
    CXCursor found;
} KindSearch;

static enum CXChildVisitResult match_kind(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    KindSearch *const search = data;
    if (child.kind != search->kind)
        return CXChildVisit_Continue;
    search->found = child;
    return CXChildVisit_Break;
}

CXCursor child_of_kind(CXCursor cursor, enum CXCursorKind kind) {
    KindSearch search = {kind, clang_getNullCursor()};
    clang_visitChildren(cursor, match_kind, &search);
    return search.found;
}

bool has_child(CXCursor cursor, enum CXCursorKind kind) {
    return !clang_Cursor_isNull(child_of_kind(cursor, kind));
}

Location cursor_location(Arena *arena, CXCursor cursor) {
    CXFile file;
    unsigned line, column;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, &line, &column, NULL);
    if (!file)
        return (Location){0};
    return (Location){take_string(arena, clang_getFileName(file)), (int)line, (int)column};
}

bool is_from_library(CXCursor declaration) {
    return clang_Location_isInSystemHeader(clang_getCursorLocation(declaration));
}

CXType canonical_type(CXCursor cursor) {
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

bool is_reference(CXType type) {
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

static bool is_linkage_block(CXCursor scope) {
    return scope.kind == CXCursor_LinkageSpec || scope.kind == CXCursor_UnexposedDecl;
}

bool is_in_namespace(Arena *arena, CXCursor declaration, const char *name) {
    CXCursor scope = clang_getCursorSemanticParent(declaration);
    while (is_linkage_block(scope) || clang_Cursor_isInlineNamespace(scope))
        scope = clang_getCursorSemanticParent(scope);
    if (!*name)
        return scope.kind == CXCursor_TranslationUnit;
    return scope.kind == CXCursor_Namespace && !strcmp(cursor_name(arena, scope), name) &&
           is_in_namespace(arena, scope, "");
}

bool is_within_library(Arena *arena, CXCursor declaration, const char *name) {
    if (!is_from_library(declaration))
        return false;
    for (CXCursor scope = declaration; clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope))
        if (is_in_namespace(arena, scope, name))
            return true;
    return false;
}

static bool is_nameable(CXType type);

static bool is_record(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_UnionDecl;
}

// Whether code at global scope can reach the declaration: it is not local and not private.
static bool is_reachable(CXCursor declaration) {
    const enum CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(declaration);
    if (access == CX_CXXPrivate || access == CX_CXXProtected)
        return false;
    const CXCursor scope = clang_getCursorSemanticParent(declaration);
    if (is_record(scope))
        return is_nameable(canonical_type(scope));
    if (scope.kind == CXCursor_Namespace || is_linkage_block(scope))
        return is_reachable(scope);
    return scope.kind == CXCursor_TranslationUnit;
}

static bool is_nameable(CXType type) {
    switch (type.kind) {
    case CXType_Pointer:
    case CXType_LValueReference:
    case CXType_RValueReference: return is_nameable(clang_getPointeeType(type));
    case CXType_ConstantArray:
    case CXType_IncompleteArray: return is_nameable(clang_getArrayElementType(type));
    case CXType_FunctionProto:
        for (int i = 0; i < clang_getNumArgTypes(type); i++)
            if (!is_nameable(clang_getArgType(type, (unsigned)i)))
                return false;
        return is_nameable(clang_getResultType(type));
    case CXType_Record:
    case CXType_Enum:
        for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++) {
            const CXType argument = clang_Type_getTemplateArgumentAsType(type, (unsigned)i);
            if (argument.kind != CXType_Invalid && !is_nameable(clang_getCanonicalType(argument)))
                return false;
        }
        return is_reachable(clang_getTypeDeclaration(type));
    default: return type.kind != CXType_Invalid && type.kind != CXType_Dependent;
    }
}

// Where the last template arguments in a name begin, from right to left, each behind its '<' or ','. None if
// that is unclear.
static StringList argument_starts(Arena *arena, const char *name) {
    StringList reversed = {0};
    int depth = 0;
    for (const char *c = name + strlen(name) - 1; c > name; c--) {
        if (depth == 1 && (*c == ',' || *c == '<'))
            APPEND(arena, reversed, c + 1);
        depth += (*c == '>' || *c == ')') - (*c == '<' || *c == '(');
        if (depth == 0)
            return c[-1] == '<' || c[-1] == ' ' ? (StringList){0} : reversed;
    }
    return (StringList){0};
}

static const char *printed_type(Arena *arena, CXType type);

// clang prints the arguments of an explicit specialisation as they were written, inside its namespace.
static const char *with_qualified_arguments(Arena *arena, CXType record, const char *name) {
    const StringList starts = argument_starts(arena, name);
    if (starts.count > clang_Type_getNumTemplateArguments(record))
        return name;
    const char *result = name, *end = name + strlen(name) - 1;
    for (int i = 0; i < starts.count; end = starts.items[i++] - 1) {
        const char *const start = starts.items[i];
        const CXType argument =
            clang_Type_getTemplateArgumentAsType(record, (unsigned)(starts.count - 1 - i));
        if (argument.kind != CXType_Invalid && start < end)
            result =
                arena_format(arena, "%.*s%s%s%s", (int)(start - name), name, *start == ' ' ? " " : "",
                             printed_type(arena, clang_getCanonicalType(argument)), result + (end - name));
    }
    return result;
}

static CXType innermost_type(CXType type) {
    const CXType inner = type.kind == CXType_Pointer || is_reference(type) ? clang_getPointeeType(type)
                                                                           : clang_getArrayElementType(type);
    return inner.kind == CXType_Invalid ? clang_getUnqualifiedType(type) : innermost_type(inner);
}

static const char *printed_type(Arena *arena, CXType type) {
    const char *const whole = take_string(arena, clang_getTypeSpelling(type));
    const CXType record = innermost_type(type);
    if (record.kind != CXType_Record)
        return whole;
    const char *const name = take_string(arena, clang_getTypeSpelling(record));
    const char *const found = strstr(whole, name);
    return found ? arena_format(arena, "%.*s%s%s", (int)(found - whole), whole,
                                with_qualified_arguments(arena, record, name), found + strlen(name))
                 : whole;
}

const char *type_spelling(Arena *arena, CXType type) {
    const CXType canonical = clang_getCanonicalType(type);
    if (!is_nameable(canonical))
        return NULL;
    const char *const spelling = delete_all(arena, printed_type(arena, canonical), "(anonymous namespace)::");
    const bool is_unnamed =
        strstr(spelling, "(lambda ") || strstr(spelling, "(unnamed ") || strstr(spelling, "(anonymous ");
    return is_unnamed ? NULL : spelling;
}

// Where the name goes in a type's spelling: before the first ')' or '[' outside template arguments.
static size_t declarator_position(const char *spelling) {
    int depth = 0;
    size_t position = 0;
    for (; spelling[position]; position++) {
        depth += (spelling[position] == '<') - (spelling[position] == '>');
        if (depth == 0 && (spelling[position] == ')' || spelling[position] == '['))
            break;
    }
    return position;
}

const char *declaration_spelling(Arena *arena, CXType type, const char *name) {
    const char *const spelling = type_spelling(arena, type);
    if (!spelling)
        return NULL;
    const size_t position = declarator_position(spelling);
    const char *const gap = strchr("*&", spelling[position - 1]) ? "" : " ";
    return arena_format(arena, "%.*s%s%s%s", (int)position, spelling, gap, name, spelling + position);
}

const char *qualified_name(Arena *arena, CXCursor declaration) {
    if (!is_reachable(declaration))
        return NULL;
    const char *name = cursor_name(arena, declaration);
    for (CXCursor scope = clang_getCursorSemanticParent(declaration); scope.kind != CXCursor_TranslationUnit;
         scope = clang_getCursorSemanticParent(scope)) {
        if (is_record(scope)) {
            const char *const record = type_spelling(arena, clang_getCursorType(scope));
            return record ? arena_format(arena, "%s::%s", record, name) : NULL;
        }
        if (scope.kind == CXCursor_Namespace && !clang_Cursor_isAnonymous(scope))
            name = arena_format(arena, "%s::%s", cursor_name(arena, scope), name);
    }
    return name;
}
