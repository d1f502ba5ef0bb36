#include "tool/front/catalog.h"

#include "tool/front/declaration.h"
#include "tool/front/launch_text.h"
#include "tool/front/syntax.h"
#include "tool/system/words.h"

#include <string.h>

typedef struct {
    const char *name;
    bool is_kernel;
} FunctionName;

typedef struct {
    Arena *arena;
    const Parser *parser;
    const Unit *unit;
    Catalog catalog;
    LIST(Family *) families;
    CursorMap family_of, entry_of;   // by first declaration
    LIST(Position) kernel_positions; // of every declaration of a kernel, as the parser met them
    LIST(FunctionName) functions;    // at namespace scope, each once
    const ApiCaller *api_caller;     // of the latest call of cudaLaunchKernel or its kin
    Position last_other;             // of the latest declaration that is not a function
} Search;

// What surrounds an expression.
typedef struct {
    bool on_device;
    bool in_instantiation;
    CXCursor function; // the definition
    CXCursor call;     // the innermost
} Context;

// The template that `function` comes from, or the function itself.
static CXCursor pattern_of(CXCursor function) {
    const CXCursor pattern = clang_getSpecializedCursorTemplate(function);
    return function.kind != CXCursor_FunctionTemplate && pattern.kind == CXCursor_FunctionTemplate ? pattern
                                                                                                   : function;
}

static Family *family_for(Search *search, CXCursor kernel) {
    const CXCursor declaration = clang_getCanonicalCursor(pattern_of(kernel));
    Family *family = cursor_map_get(&search->family_of, declaration);
    if (family)
        return family;
    family = NEW(search->arena, Family);
    *family = (Family){.declaration = declaration, .name = cursor_name(search->arena, declaration)};
    family->start = declaration_start(search->unit, declaration);
    family->ban = own_output_refusal(search->parser, family);
    family->refusal = declaration_refusal(search->parser, search->unit, family, search->last_other);
    cursor_map_put(&search->family_of, declaration, family);
    APPEND(search->arena, search->families, family);
    return family;
}

static Entry *entry_for(Search *search, CXCursor kernel) {
    const CXCursor key = clang_getCanonicalCursor(kernel), definition = clang_getCursorDefinition(kernel);
    Entry *entry = cursor_map_get(&search->entry_of, key);
    if (entry)
        return entry;
    entry = NEW(search->arena, Entry);
    *entry =
        (Entry){.family = family_for(search, kernel), .function = is_null(definition) ? key : definition};
    entry->position = cursor_position(search->unit, entry->function);
    entry->family->instance_count++;
    cursor_map_put(&search->entry_of, key, entry);
    APPEND(search->arena, search->catalog.entries, entry);
    return entry;
}

static bool is_users_kernel(const Search *search, CXCursor cursor) {
    if (cursor.kind != CXCursor_FunctionDecl || !is_kernel(cursor))
        return false;
    const Position position = cursor_position(search->unit, cursor);
    return position.file && !is_generated(position);
}

// Merges `text` with an earlier use of the same tokens.
static LaunchText *share_text(Search *search, LaunchText text) {
    FOR_EACH (earlier, search->catalog.texts)
        if (text.opening && (*earlier)->opening == text.opening) {
            merge_launch_text(*earlier, &text);
            return *earlier;
        }
    LaunchText *fresh = NEW(search->arena, LaunchText);
    *fresh = text;
    APPEND(search->arena, search->catalog.texts, fresh);
    return fresh;
}

static void note_launch(Search *search, CXCursor call, CXCursor configuration, Context context) {
    const CXCursor callee = bare_expression(first_child(call)), kernel = clang_getCursorReferenced(callee);
    LaunchSite site = {call, configuration, cursor_location(search->arena, call), NULL};
    Entry *entry = is_users_kernel(search, kernel) ? entry_for(search, kernel) : NULL;
    // A launch of something else is noted too, since it may share its text with a launch of a kernel.
    site.text =
        share_text(search, read_launch_text(search->parser, search->unit, &site, entry ? entry->family : NULL,
                                            (LaunchContext){context.on_device, context.in_instantiation}));
    if (entry)
        APPEND(search->arena, entry->launches, site);
}

static void note_address(Search *search, CXCursor reference, CXCursor call) {
    Arena *arena = search->arena;
    const char *taker = is_null(call) ? "" : cursor_name(arena, call);
    Entry *entry = entry_for(search, clang_getCursorReferenced(reference));
    const Location at = cursor_location(arena, reference);
    if (after_prefix(taker, "cudaFunc") || after_prefix(taker, "cudaOccupancy"))
        return;
    if (search->api_caller && launch_api_name(arena, call))
        APPEND(arena, entry->api_launches, (ApiLaunch){call, at, search->api_caller});
    else if (after_prefix(taker, "cudaLaunch"))
        add_remark(arena, &entry->remarks, (Remark){.kind = REMARK_MISSED, .pass = "launch", .at = at},
                   "a launch through %s runs the original; write it with <<<...>>>", taker);
    else
        APPEND(arena, entry->pointers, at);
}

// A call's name is met before its arguments.
static void note_reference(Search *search, CXCursor reference, Context context) {
    if (is_users_kernel(search, clang_getCursorReferenced(reference)))
        note_address(search, reference, context.call);
    else if (launch_api_name(search->arena, reference))
        search->api_caller = note_api_reference(search->parser, search->unit, &search->catalog.api_callers,
                                                reference, context.call, context.function);
}

static void search_code(Search *search, CXCursor cursor, Context context) {
    const CXCursor configuration = launch_configuration(search->arena, cursor);
    const CursorList children = cursor_children(search->arena, cursor);
    int first = 0;
    if (!is_null(configuration)) {
        note_launch(search, cursor, configuration, context);
        first = bare_expression(children.items[0]).kind == CXCursor_DeclRefExpr;
    } else if (cursor.kind == CXCursor_DeclRefExpr) {
        note_reference(search, cursor, context);
    }
    if (cursor.kind == CXCursor_CallExpr)
        context.call = cursor;
    for (int i = first; i < children.count; i++)
        search_code(search, children.items[i], context);
}

static bool is_instantiated(CXCursor declaration) {
    for (CXCursor scope = declaration; clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope))
        if (!is_null(clang_getSpecializedCursorTemplate(scope)))
            return true;
    return false;
}

// A member of a class template that is defined outside the class looks like any other method.
static bool is_dependent(CXCursor declaration) {
    for (CXCursor scope = declaration; clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope))
        if (is_template(scope))
            return true;
    return false;
}

static void search_definition(Search *search, CXCursor definition) {
    if (is_dependent(definition))
        return;
    const Context context = {runs_on_device(definition), is_instantiated(definition), definition,
                             clang_getNullCursor()};
    if (!context.on_device)
        APPEND(search->arena, search->catalog.host_code, definition);
    search_code(search, definition, context);
}

static void note_kernel_declaration(Search *search, CXCursor kernel) {
    Family *family = family_for(search, kernel);
    APPEND(search->arena, search->kernel_positions, cursor_position(search->unit, kernel));
    const bool is_pattern = clang_equalCursors(pattern_of(kernel), kernel);
    if (is_pattern && !family->ban)
        family->ban = opt_out_refusal(search->unit, kernel);
    if (is_pattern && !family->refusal)
        family->refusal = redeclaration_refusal(search->arena, family, kernel);
    if (kernel.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(kernel))
        entry_for(search, kernel);
}

static void note_function_name(Search *search, CXCursor function) {
    const bool is_free = !is_record(clang_getCursorSemanticParent(function));
    if (is_free && clang_equalCursors(clang_getCanonicalCursor(pattern_of(function)), function))
        APPEND(search->arena, search->functions,
               (FunctionName){cursor_name(search->arena, function), is_kernel(function)});
}

static void search_declarations(Search *search, CursorList declarations) {
    FOR_EACH (declaration, declarations) {
        const CXCursor cursor = *declaration;
        const Position position = cursor_position(search->unit, cursor);
        if (!clang_isDeclaration(cursor.kind) || !position.file || is_generated(position))
            continue;
        if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_FunctionTemplate)
            note_function_name(search, cursor);
        else if (cursor.kind != CXCursor_LinkageSpec)
            search->last_other = position;
        if (is_kernel(cursor))
            note_kernel_declaration(search, cursor);

        if (is_function(cursor) || cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_FieldDecl)
            search_definition(search, cursor);
        else if (is_record(cursor) || cursor.kind == CXCursor_Namespace ||
                 cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_FriendDecl)
            search_declarations(search, cursor_children(search->arena, cursor));
    }
}

static void find_namesakes(const Search *search, Family *family) {
    int functions = 0, kernels = 0;
    FOR_EACH (function, search->functions)
        if (!strcmp(function->name, family->name)) {
            functions++;
            kernels += function->is_kernel;
        }
    family->is_overloaded = functions > 1;
    family->has_namesake = kernels > 1;
}

// Instantiations come last in the walk, but lie where their template does.
static void sort_entries(Search *search) {
    const Catalog found = search->catalog;
    bool *is_placed = NEW_ARRAY(search->arena, bool, found.entries.count);
    search->catalog.entries = (EntryList){0};
    FOR_EACH (position, search->kernel_positions)
        for (int i = 0; i < found.entries.count; i++)
            if (!is_placed[i] && same_position(found.entries.items[i]->position, *position)) {
                APPEND(search->arena, search->catalog.entries, found.entries.items[i]);
                is_placed[i] = true;
            }
    for (int i = 0; i < found.entries.count; i++)
        if (!is_placed[i])
            APPEND(search->arena, search->catalog.entries, found.entries.items[i]);
}

Catalog catalog_kernels(const Parser *parser, const Unit *unit) {
    Arena *arena = parser->arena;
    Search search = {arena, parser, unit, .family_of = {.arena = arena}, .entry_of = {.arena = arena}};
    search_declarations(&search, unit->declarations);
    FOR_EACH (family, search.families) {
        find_namesakes(&search, *family);
        if (!(*family)->instance_count && !is_null(clang_getCursorDefinition((*family)->declaration)))
            entry_for(&search, (*family)->declaration);
    }
    FOR_EACH (text, search.catalog.texts)
        refuse_if_ambiguous(*text);
    sort_entries(&search);
    return search.catalog;
}
