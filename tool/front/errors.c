// An error is harmless to a kernel if
//   (1) it lies in the body of a function whose body means nothing to its callers' types and constants,
//       and the kernel does not reach that function; or
//   (2) it lies in another declaration, and no name that this may declare occurs in what the kernel reaches.
// A kernel reaches its own text and, in turn, that of every declaration and macro that the text refers to.
#include "tool/front/errors.h"

#include "tool/front/cursor_map.h"
#include "tool/front/syntax.h"
#include "tool/system/files.h"

#include <string.h>

typedef struct {
    const UserFile *file;
    int start, end;
} Extent;

static Extent extent_of(const Unit *unit, CXCursor cursor) {
    const Position start = cursor_start(unit, cursor), end = cursor_end(unit, cursor);
    return start.file == end.file ? (Extent){start.file, start.offset, end.offset} : (Extent){0};
}

static bool holds(Extent extent, Position position) {
    return extent.file && extent.file == position.file && extent.start <= position.offset &&
           position.offset <= extent.end;
}

static bool has_token(Extent extent, const char *text) {
    for (const Token *token = token_at(extent.file->tokens, extent.start);
         token->kind != TOKEN_END && token->offset < extent.end; token++)
        if (token_is(token, text))
            return true;
    return false;
}

static bool is_in_opaque_body(const Unit *unit, CXCursor function, Position place) {
    const CXCursor body = last_child(function);
    if (body.kind != CXCursor_CompoundStmt || !holds(extent_of(unit, body), place))
        return false;
    const Extent head = {place.file, extent_of(unit, function).start, extent_of(unit, body).start};
    return !has_token(head, "constexpr") && !has_token(head, "consteval") && !has_token(head, "auto");
}

static bool is_in_some_body(Arena *arena, const Unit *unit, CursorList declarations, Position place) {
    FOR_EACH (declaration, declarations) {
        if (!clang_isDeclaration(declaration->kind) || !holds(extent_of(unit, *declaration), place))
            continue;
        if (is_function(*declaration) || declaration->kind == CXCursor_FunctionTemplate
                ? is_in_opaque_body(unit, *declaration, place)
                : is_in_some_body(arena, unit, cursor_children(arena, *declaration), place))
            return true;
    }
    return false;
}

// The declaration at namespace scope that holds `place`, or the null cursor.
static CXCursor enclosing_declaration(Arena *arena, const Unit *unit, CursorList declarations,
                                      Position place) {
    FOR_EACH (declaration, declarations) {
        if (!holds(extent_of(unit, *declaration), place))
            continue;
        if (declaration->kind != CXCursor_Namespace && declaration->kind != CXCursor_LinkageSpec)
            return *declaration;
        return enclosing_declaration(arena, unit, cursor_children(arena, *declaration), place);
    }
    return clang_getNullCursor();
}

static void bound_damage(Arena *arena, const Unit *unit, ParseError *error) {
    if (is_in_some_body(arena, unit, unit->declarations, error->place))
        return;
    const CXCursor declaration = enclosing_declaration(arena, unit, unit->declarations, error->place);
    const char *name = is_null(declaration) ? "" : cursor_name(arena, declaration);
    // Operators and enumerators are used without the name of their declaration.
    error->is_unbounded = !*name || !strncmp(name, "operator", strlen("operator")) ||
                          declaration.kind == CXCursor_EnumDecl ||
                          declaration.kind == CXCursor_UsingDirective;
    APPEND(arena, error->damaged, name);
    const CXCursor owner = clang_getCursorSemanticParent(declaration);
    if (is_record(owner) || is_template(owner))
        APPEND(arena, error->damaged, cursor_name(arena, owner));
}

static ParseError read_error(Arena *arena, CXDiagnostic diagnostic) {
    CXFile file;
    unsigned line, column;
    clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, &column, NULL);
    ParseError error = {.message = take_string(arena, clang_getDiagnosticSpelling(diagnostic)),
                        .is_fatal = clang_getDiagnosticSeverity(diagnostic) == CXDiagnostic_Fatal};
    if (file) {
        error.at = (Location){take_string(arena, clang_getFileName(file)), (int)line, (int)column};
        error.message = arena_format(arena, "%s:%u: %s", path_name(error.at.file), line, error.message);
    }
    return error;
}

static bool is_instantiation_note(Arena *arena, CXDiagnostic note) {
    const char *text = take_string(arena, clang_getDiagnosticSpelling(note));
    return strstr(text, "requested here") || strstr(text, "required here") || !strncmp(text, "called by", 9);
}

// An error in a system template is charged to the user's code that instantiated it.
static Position place_in_user_code(Arena *arena, const Unit *unit, CXDiagnostic diagnostic) {
    Position place = expansion_position(unit, clang_getDiagnosticLocation(diagnostic));
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; !place.file && i < clang_getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        if (is_instantiation_note(arena, note))
            place = expansion_position(unit, clang_getDiagnosticLocation(note));
        clang_disposeDiagnostic(note);
    }
    return place;
}

ErrorList find_errors(Arena *arena, const Unit *unit) {
    ErrorList errors = {0};
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit->translation_unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->translation_unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            ParseError error = read_error(arena, diagnostic);
            error.place = place_in_user_code(arena, unit, diagnostic);
            if (error.place.file)
                bound_damage(arena, unit, &error);
            else
                error.is_unbounded = true;
            APPEND(arena, errors, error);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}

const ParseError *fatal_error(ErrorList errors) {
    FOR_EACH (error, errors)
        if (error->is_fatal)
            return error;
    return NULL;
}

typedef struct {
    Arena *arena;
    const Unit *unit;
    CursorMap visited;
    LIST(Extent) extents;
} Reach;

static void reach_declaration(Reach *reach, CXCursor declaration);

static enum CXChildVisitResult reach_referenced(CXCursor cursor, CXCursor parent, CXClientData reach) {
    (void)parent;
    if (clang_isExpression(cursor.kind) || clang_isReference(cursor.kind)) {
        const CXCursor referenced = clang_getCursorReferenced(cursor);
        if (clang_isDeclaration(referenced.kind) && referenced.kind != CXCursor_Namespace)
            reach_declaration(reach, referenced);
    }
    return CXChildVisit_Recurse;
}

static void reach_declaration(Reach *reach, CXCursor declaration) {
    if (is_null(declaration) || cursor_map_get(&reach->visited, declaration))
        return;
    cursor_map_put(&reach->visited, declaration, reach);
    const Extent extent = extent_of(reach->unit, declaration);
    if (!extent.file)
        return;
    APPEND(reach->arena, reach->extents, extent);
    clang_visitChildren(declaration, reach_referenced, reach);
    reach_declaration(reach, clang_getCursorDefinition(declaration));
    reach_declaration(reach, clang_getCanonicalCursor(declaration));
}

static bool is_in_a_directive(const Unit *unit, const char *name) {
    FOR_EACH (inclusion, unit->inclusions)
        FOR_EACH (token, inclusion->file->tokens)
            if (token->directive && token_is(token, name))
                return true;
    return false;
}

static bool touches(const Reach *reach, const ParseError *error) {
    FOR_EACH (extent, reach->extents) {
        if (holds(*extent, error->place))
            return true;
        FOR_EACH (name, error->damaged)
            if (has_token(*extent, *name))
                return true;
    }
    // A statement that clang dropped refers to nothing, so any macro that holds a name could have used it.
    FOR_EACH (name, error->damaged)
        if (is_in_a_directive(reach->unit, *name))
            return true;
    return error->is_unbounded;
}

const ParseError *error_touching(Arena *arena, const Unit *unit, ErrorList errors, CXCursor kernel) {
    if (!errors.count)
        return NULL;
    Reach reach = {arena, unit, .visited = {.arena = arena}};
    reach_declaration(&reach, kernel);
    FOR_EACH (error, errors)
        if (touches(&reach, error))
            return error;
    return NULL;
}
