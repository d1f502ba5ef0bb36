// One parse of the source by libclang, as one of nvcc's passes would see it.
#pragma once
#include "tool/front/lift/cursor.h"
#include "tool/front/user_file.h"
#include "tool/hone.h"

// What the parses of one source have in common.
typedef struct {
    Arena *arena;
    const Request *request;
    UserFileList files; // the source, then every user's header that a parse has met
    StringList identity_flags;
    bool has_probed; // whether nvcc was asked for `identity_flags`
} Parser;

typedef struct {
    CXFile handle;
    const UserFile *file;
    int count; // how often the preprocessor entered it
} Inclusion;

typedef struct {
    CXIndex index;
    CXTranslationUnit translation_unit;
    LIST(Inclusion) inclusions; // of the user's files
    // The user's declarations at file scope, and every instantiation of the user's function templates and of
    // members of the user's class templates.
    CursorList declarations;
    CursorList macros; // every definition, whoever made it
} Unit;

// The pass for `target`, or the host pass if that is NULL. On failure, returns NULL and sets `why`.
Unit *parse_unit(Parser *parser, const Target *target, const char **why);
void close_unit(Unit *unit);

// Where the outermost macro around `location` is used, and where the token itself is written.
Position expansion_position(const Unit *unit, CXSourceLocation location);
Position spelling_position(const Unit *unit, CXSourceLocation location);

Position cursor_position(const Unit *unit, CXCursor cursor); // as expansion_position
Position cursor_start(const Unit *unit, CXCursor cursor);
Position cursor_end(const Unit *unit, CXCursor cursor);

int inclusion_count(const Unit *unit, const UserFile *file);
