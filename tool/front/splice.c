// Edits the user's files. No edit adds or removes a line break, so every line keeps its number.
#include "tool/front/launcher.h"
#include "tool/front/macros.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Position at;
    int length; // of the bytes that `text` replaces
    const char *text;
    int order; // among insertions at one place
} Edit;

typedef struct {
    Arena *arena;
    const Source *source;
    LIST(Launcher) launchers;
    LIST(Edit) edits;
    LIST(const LaunchText *) redirected;
} Splice;

static bool is_taken(const Splice *splice, const char *name) {
    FOR_EACH (launcher, splice->launchers)
        if (!strcmp(launcher->name, name))
            return true;
    const UserFileList files = splice->source->parser.files;
    return strings_contain(splice->source->user_macros, name) || files_mention(files, name) ||
           files_mention(files, arena_format(splice->arena, "%s_twin", name));
}

// Overloads get different names too: the parse has already chosen among them.
static const char *launcher_name(const Splice *splice, const Family *family) {
    const char *name = arena_format(splice->arena, "%s_launch", family->name);
    for (int number = 2; is_taken(splice, name); number++)
        name = arena_format(splice->arena, "%s_launch%d", family->name, number);
    return name;
}

static void add_to_launcher(Splice *splice, const Instance *instance) {
    const Family *family = instance->site->entry->family;
    int index = 0;
    while (index < splice->launchers.count && splice->launchers.items[index].family != family)
        index++;
    if (index == splice->launchers.count)
        APPEND(splice->arena, splice->launchers,
               (Launcher){.family = family, .name = launcher_name(splice, family)});
    APPEND(splice->arena, splice->launchers.items[index].instances, instance);
}

static void add_edit(Splice *splice, Position at, int length, const char *text) {
    APPEND(splice->arena, splice->edits, (Edit){at, length, text, splice->edits.count});
}

static bool is_blank_between(const Token *token, const Token *next) {
    return token_end(token) + (int)strspn(token->text + token->length, " \t") >= next->offset;
}

// Replaces the tokens from `first` to `last` and the blanks among them. Comments and line breaks stay.
static void replace_tokens(Splice *splice, const UserFile *file, const Token *first, const Token *last,
                           const char *text) {
    for (const Token *token = first; token <= last; token++) {
        const int end =
            token < last && is_blank_between(token, token + 1) ? token[1].offset : token_end(token);
        add_edit(splice, (Position){file, token->offset}, end - token->offset, token == first ? text : "");
    }
}

static void redirect(Splice *splice, const LaunchText *launch, const char *launcher) {
    FOR_EACH (done, splice->redirected)
        if (*done == launch)
            return;
    Arena *arena = splice->arena;
    APPEND(arena, splice->redirected, launch);
    // `case 1:` must not run into a leading `::`.
    const bool needs_space =
        token_is(launch->start - 1, ":") && token_end(launch->start - 1) == launch->start->offset;
    replace_tokens(splice, launch->file, launch->start, launch->name,
                   arena_format(arena, "%s%s", needs_space ? " " : "", launcher));
    replace_tokens(splice, launch->file, launch->opening, launch->opening + 2, "(");

    const char *defaults = launch->configuration_count == 2   ? ", 0, 0"
                           : launch->configuration_count == 3 ? ", 0"
                                                              : "";
    const Token *parenthesis = launch->closing + 3;
    const bool is_tight = parenthesis[1].offset == token_end(parenthesis);
    replace_tokens(splice, launch->file, launch->closing, parenthesis,
                   arena_format(arena, "%s%s", defaults,
                                !launch->has_arguments ? ""
                                : is_tight             ? ", "
                                                       : ","));
}

static void install(Splice *splice, const Launcher *launcher) {
    add_edit(splice, launcher->family->start, 0, launcher_declaration(splice->arena, launcher));
    const char *reference = launcher_reference(splice->arena, launcher);
    FOR_EACH (instance, launcher->instances)
        FOR_EACH (launch, (*instance)->site->entry->launches)
            if (!launch->text->refusal)
                redirect(splice, launch->text, reference);
}

static void add_paragraph(Text *text, const char *paragraph) {
    const size_t length = strlen(paragraph);
    if (length)
        text_format(text, "%s%s%s", text->length ? "\n" : "", paragraph,
                    paragraph[length - 1] == '\n' ? "" : "\n");
}

static const char *generated_code(const Splice *splice, const char *helpers) {
    Text code = {.arena = splice->arena};
    add_paragraph(&code, helpers);
    FOR_EACH (launcher, splice->launchers) {
        FOR_EACH (instance, launcher->instances)
            add_paragraph(&code, (*instance)->code);
        text_add(&code, "\n");
        define_launcher(&code, launcher);
    }
    return shield_code(splice->arena, splice->source->user_macros, text_string(&code));
}

// The blank line also ends a last line that a backslash continues. The line ends are the file's own.
static const char *appendix(Arena *arena, const UserFile *file, const char *code) {
    const char *first_break = memchr(file->bytes, '\n', file->size);
    const char *line_end =
        first_break && first_break > file->bytes && first_break[-1] == '\r' ? "\r\n" : "\n";
    const bool is_open = file->size && file->bytes[file->size - 1] != '\n';
    Text text = {.arena = arena};
    for (const char *c = arena_format(arena, "%s\n" GENERATED_MARK "\n\n%s", is_open ? "\n" : "", code); *c;
         c++) {
        if (*c == '\n')
            text_add(&text, line_end);
        else
            text_add_bytes(&text, c, 1);
    }
    return text_string(&text);
}

static int compare_edits(const void *left, const void *right) {
    const Edit *a = left, *b = right;
    return a->at.offset != b->at.offset ? a->at.offset - b->at.offset : a->order - b->order;
}

// The edits are sorted.
static void add_if_edited(const Splice *splice, const UserFile *file, EditedFileList *edited) {
    Text text = {.arena = splice->arena};
    int copied = 0;
    FOR_EACH (edit, splice->edits) {
        if (edit->at.file != file)
            continue;
        if (edit->at.offset < copied)
            internal_fault("edits overlap at byte %d of %s", edit->at.offset, file->path);
        text_add_bytes(&text, file->bytes + copied, (size_t)(edit->at.offset - copied));
        text_add(&text, edit->text);
        copied = edit->at.offset + edit->length;
    }
    if (!text.length)
        return;
    text_add_bytes(&text, file->bytes + copied, file->size - (size_t)copied);
    APPEND(splice->arena, *edited, (EditedFile){file->path, text.bytes, text.length});
}

EditedFileList splice(Arena *arena, const Source *source, InstanceList instances, const char *helpers) {
    Splice state = {.arena = arena, .source = source};
    FOR_EACH (instance, instances)
        if (instance->code)
            add_to_launcher(&state, instance);
    EditedFileList edited = {0};
    if (!state.launchers.count)
        return edited;

    FOR_EACH (launcher, state.launchers)
        install(&state, launcher);
    const UserFile *main_file = source->parser.files.items[0];
    add_edit(&state, (Position){main_file, (int)main_file->size}, 0,
             appendix(arena, main_file, generated_code(&state, helpers)));
    qsort(state.edits.items, (size_t)state.edits.count, sizeof(Edit), compare_edits);
    FOR_EACH (file, source->parser.files)
        add_if_edited(&state, *file, &edited);
    return edited;
}
