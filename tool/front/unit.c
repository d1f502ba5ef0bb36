#include "tool/front/unit.h"

#include "tool/front/clang_flags.h"
#include "tool/front/overlay.h"

static Inclusion *find_inclusion(const Unit *unit, CXFile handle) {
    FOR_EACH (inclusion, unit->inclusions)
        if (handle && clang_File_isEqual(inclusion->handle, handle))
            return inclusion;
    return NULL;
}

static Position position_in(const Unit *unit, CXFile handle, unsigned offset) {
    const Inclusion *inclusion = find_inclusion(unit, handle);
    return inclusion ? (Position){inclusion->file, (int)offset} : (Position){0};
}

Position expansion_position(const Unit *unit, CXSourceLocation location) {
    CXFile handle;
    unsigned offset;
    clang_getExpansionLocation(location, &handle, NULL, NULL, &offset);
    return position_in(unit, handle, offset);
}

Position spelling_position(const Unit *unit, CXSourceLocation location) {
    CXFile handle;
    unsigned offset;
    clang_getSpellingLocation(location, &handle, NULL, NULL, &offset);
    return position_in(unit, handle, offset);
}

Position cursor_position(const Unit *unit, CXCursor cursor) {
    return expansion_position(unit, clang_getCursorLocation(cursor));
}

Position cursor_start(const Unit *unit, CXCursor cursor) {
    return expansion_position(unit, clang_getRangeStart(clang_getCursorExtent(cursor)));
}

Position cursor_end(const Unit *unit, CXCursor cursor) {
    return expansion_position(unit, clang_getRangeEnd(clang_getCursorExtent(cursor)));
}

int inclusion_count(const Unit *unit, const UserFile *file) {
    FOR_EACH (inclusion, unit->inclusions)
        if (inclusion->file == file)
            return inclusion->count;
    return 0;
}

typedef struct {
    Parser *parser;
    Unit *unit;
} Survey;

static void note_inclusion(CXFile handle, CXSourceLocation *includers, unsigned depth, CXClientData data) {
    const Survey *survey = data;
    Parser *parser = survey->parser;
    Unit *unit = survey->unit;
    Inclusion *earlier = find_inclusion(unit, handle);
    if (earlier) {
        earlier->count++;
        return;
    }
    // Asking for a location by offset is slow, so the includer is asked first.
    if (depth &&
        (clang_Location_isInSystemHeader(includers[0]) ||
         clang_Location_isInSystemHeader(clang_getLocationForOffset(unit->translation_unit, handle, 0))))
        return;
    const UserFile *file = depth ? load_user_file(parser->arena, &parser->files,
                                                  take_string(parser->arena, clang_getFileName(handle)))
                                 : parser->files.items[0];
    if (file)
        APPEND(parser->arena, unit->inclusions, (Inclusion){handle, file, 1});
}

static enum CXChildVisitResult note_top_level(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    const Survey *survey = data;
    if (cursor.kind == CXCursor_MacroDefinition)
        APPEND(survey->parser->arena, survey->unit->macros, cursor);
    else if (clang_isDeclaration(cursor.kind) &&
             !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        APPEND(survey->parser->arena, survey->unit->declarations, cursor);
    return CXChildVisit_Continue;
}

static UnsavedFiles unsaved_files(const Parser *parser) {
    UnsavedFiles unsaved = stand_in_headers(parser->arena, parser->request->toolchain);
    FOR_EACH (file, parser->files)
        if ((*file)->overlay)
            APPEND(parser->arena, unsaved,
                   (struct CXUnsavedFile){(*file)->path, (*file)->overlay, (*file)->size});
    return unsaved;
}

static Unit *parse_once(Parser *parser, const Target *target) {
    Arena *arena = parser->arena;
    StringList flags = clang_flags(arena, parser->request->toolchain, target);
    FOR_EACH (flag, parser->identity_flags)
        APPEND(arena, flags, *flag);
    const UnsavedFiles unsaved = unsaved_files(parser);

    Unit *unit = NEW(arena, Unit);
    // Asking for local declarations only has a side effect that we rely on: the top-level walk then follows
    // what the parser handed to its consumer, which includes every instantiated function.
    unit->index = clang_createIndex(/*excludeDeclarationsFromPCH=*/1, /*displayDiagnostics=*/0);
    if (clang_parseTranslationUnit2(unit->index, parser->request->source, flags.items, flags.count,
                                    unsaved.items, (unsigned)unsaved.count,
                                    CXTranslationUnit_DetailedPreprocessingRecord,
                                    &unit->translation_unit) != CXError_Success) {
        close_unit(unit);
        return NULL;
    }
    clang_getInclusions(unit->translation_unit, note_inclusion, &(Survey){parser, unit});
    return unit;
}

// Returns whether the definitions changed.
static bool probe_if_needed(Parser *parser) {
    const Toolchain *toolchain = parser->request->toolchain;
    if (parser->has_probed || !needs_compiler_probe(toolchain, parser->files))
        return false;
    parser->identity_flags = overlay_definitions(parser->arena, toolchain, true);
    return parser->has_probed = true;
}

static bool has_overlay_from(UserFileList files, int first) {
    for (int i = first; i < files.count; i++)
        if (files.items[i]->overlay)
            return true;
    return false;
}

// Only a parse tells which headers are the user's, and only then can they be overlaid. That may open other
// branches, with other headers, so this repeats until it meets none that needs an overlay.
static Unit *parse_with_overlays(Parser *parser, const Target *target) {
    for (;;) {
        probe_if_needed(parser);
        const int known = parser->files.count;
        Unit *unit = parse_once(parser, target);
        if (!unit || !has_overlay_from(parser->files, known))
            return unit;
        close_unit(unit);
    }
}

Unit *parse_unit(Parser *parser, const Target *target, const char **why) {
    Arena *arena = parser->arena;
    const Request *request = parser->request;
    if (!load_user_file(arena, &parser->files, request->source)) {
        *why = "the file cannot be read";
        return NULL;
    }
    if (!parser->identity_flags.count)
        parser->identity_flags = overlay_definitions(arena, request->toolchain, false);
    Unit *unit = parse_with_overlays(parser, target);
    if (!unit) {
        *why = arena_format(arena, "libclang failed on the file for %s", target ? target->name : "the host");
        return NULL;
    }
    clang_visitChildren(clang_getTranslationUnitCursor(unit->translation_unit), note_top_level,
                        &(Survey){parser, unit});
    return unit;
}

void close_unit(Unit *unit) {
    if (unit->translation_unit)
        clang_disposeTranslationUnit(unit->translation_unit);
    clang_disposeIndex(unit->index);
}
