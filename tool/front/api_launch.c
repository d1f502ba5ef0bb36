// These calls mostly stand in macros that print them, as in CHECK(cudaLaunchKernel(...)), so their text must
// not change. Instead an object at the top of the function takes the name:
//
//     void run() { static const cuhone::Launch cudaLaunchKernel = {};
//
// Unlike a function, an object also turns argument-dependent lookup off. It finds the kernel by its address.
#include "tool/front/api_launch.h"

#include "passes/support/text.h"
#include "tool/front/declaration.h"
#include "tool/front/syntax.h"
#include "tool/system/words.h"

#include <string.h>

static const char launch_class[] =
    "namespace cuhone { namespace { struct Launch { "
    "template <class Kernel> cudaError_t operator()(const Kernel &, dim3, dim3, void **, size_t = 0, "
    "cudaStream_t = 0) const; "
    "template <class = void> cudaError_t operator()(const cudaLaunchConfig_t *, const void *, void **) "
    "const; "
    "template <class... Parameters, class... Arguments> cudaError_t operator()(const cudaLaunchConfig_t *, "
    "void (*)(Parameters...), Arguments &&...) const; }; } } ";

static const char launch_methods[] = {
#include "api_launch.inc"
};

// With a default stream for each thread, macros add a suffix.
const char *launch_api_name(Arena *arena, CXCursor code) {
    static const char *const names[] = {"cudaLaunchKernel", "cudaLaunchKernelEx", "cudaLaunchKernelExC"};
    const char *name = cursor_name(arena, code);
    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *suffix = after_prefix(name, names[i]);
        if (suffix && (!*suffix || !strcmp(suffix, "_ptsz")))
            return names[i];
    }
    return NULL;
}

static bool names_kernel(Arena *arena, CXCursor call) {
    const CursorList parts = cursor_descendants(arena, call);
    FOR_EACH (part, parts)
        if (part->kind == CXCursor_DeclRefExpr && is_kernel(clang_getCursorReferenced(*part)))
            return true;
    return false;
}

// Whether the object can stand in: the bare name is called, and cudaLaunchKernelEx gets no cudaKernel_t.
static bool is_plain_call(Arena *arena, CXCursor reference, CXCursor call) {
    const CXCursor callee = clang_getCursorReferenced(reference);
    const CXSourceRange name = clang_getCursorReferenceNameRange(reference, CXNameRange_WantSinglePiece, 0);
    const CXType second = clang_getPointeeType(clang_getArgType(canonical_type(callee), 1));
    return is_from_library(callee) && clang_equalRanges(name, clang_getCursorExtent(reference)) &&
           clang_equalRanges(name, clang_getCursorExtent(bare_expression(first_child(call)))) &&
           (strcmp(launch_api_name(arena, reference), "cudaLaunchKernelEx") ||
            second.kind == CXType_FunctionProto);
}

// No file unless the reference lies in a body whose brace is written out.
static Position body_around(const Unit *unit, CXCursor function, CXCursor reference) {
    const CXCursor body = last_child(function);
    if (body.kind != CXCursor_CompoundStmt)
        return (Position){0};
    const Position start = cursor_start(unit, body), at = cursor_position(unit, reference);
    const bool is_written = start.file && token_is(position_token(start), "{");
    return is_written && at.file == start.file && at.offset > start.offset ? start : (Position){0};
}

static const char *place_refusal(const Parser *parser, const Unit *unit, const ApiCaller *caller) {
    const UserFile *file = caller->body.file;
    if (!file || !caller->declaration.file || inclusion_count(unit, file) > 1)
        return "a macro or an #include supplies the function around it; move it into a plain function";
    if (file != parser->files.items[0] && !parser->request->edit_headers)
        return "it is in a header; " HEADER_REMEDY;
    return NULL;
}

static ApiCaller *caller_with_body(ApiCallerList callers, Position body) {
    FOR_EACH (caller, callers)
        if (same_position((*caller)->body, body))
            return *caller;
    return NULL;
}

ApiCaller *note_api_reference(const Parser *parser, const Unit *unit, ApiCallerList *callers,
                              CXCursor reference, CXCursor call, CXCursor function) {
    Arena *arena = parser->arena;
    const Position body = body_around(unit, function, reference);
    ApiCaller *caller = caller_with_body(*callers, body);
    if (!caller) {
        caller = NEW(arena, ApiCaller);
        *caller = (ApiCaller){body, .declaration = body.file ? file_scope_before(unit, body) : body};
        caller->refusal = place_refusal(parser, unit, caller);
        APPEND(arena, *callers, caller);
    }
    const char *name = launch_api_name(arena, reference);
    if (!strings_contain(caller->names, name))
        APPEND(arena, caller->names, name);
    if (runs_on_device(function))
        caller->refusal = "its function is also compiled for the device; launch from a host function";
    else if (is_null(call) || !is_plain_call(arena, reference, call))
        caller->refusal = arena_format(arena,
                                       "its function uses %s other than in a plain call; leave out "
                                       "qualifiers and template arguments",
                                       name);
    else
        caller->takes_pointer |= !names_kernel(arena, call);
    return caller;
}

bool launches_pointers(ApiCallerList callers) {
    FOR_EACH (caller, callers)
        if (!(*caller)->refusal && (*caller)->takes_pointer)
            return true;
    return false;
}

bool api_callers_agree(ApiCallerList callers, ApiCallerList others) {
    FOR_EACH (caller, callers) {
        const ApiCaller *other = caller_with_body(others, (*caller)->body);
        if (!(*caller)->refusal &&
            (!other || other->refusal || other->names.count != (*caller)->names.count ||
             !same_position(other->declaration, (*caller)->declaration)))
            return false;
    }
    return true;
}

// The callers may lie in several files, so it is the parser's order that tells which comes first.
static Position before_all(const Unit *unit, ApiCallerList callers) {
    FOR_EACH (declaration, unit->declarations) {
        const Position start = declaration_start(unit, *declaration);
        FOR_EACH (caller, callers)
            if (!(*caller)->refusal && same_position((*caller)->declaration, start))
                return start;
    }
    internal_fault("no function launches through cudaLaunchKernel");
}

const char *redirect_api_launches(Edits *edits, const Unit *unit, ApiCallerList callers) {
    insert_text(edits, before_all(unit, callers), launch_class);
    FOR_EACH (item, callers) {
        const ApiCaller *caller = *item;
        if (caller->refusal)
            continue;
        Text opening = {.arena = edits->arena};
        text_add(&opening, "{");
        FOR_EACH (name, caller->names)
            text_format(&opening, " static const cuhone::Launch %s = {};", *name);
        const Token *brace = position_token(caller->body);
        replace_tokens(edits, caller->body.file, brace, brace, text_string(&opening));
    }
    return launch_methods;
}
