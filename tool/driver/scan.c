#include "tool/driver/scan.h"

#include "tool/system/files.h"
#include "tool/system/words.h"

#include <string.h>

static const char BLANKS[] = " \t";

typedef struct {
    Arena *arena;
    StringList folders;
    StringList files; // real paths, so that each is read once
    Sighting sighting;
} Scan;

// nvcc also takes `<< <`, which some formatters write.
static bool has_launch(const char *text) {
    for (const char *shift = strstr(text, "<<"); shift; shift = strstr(shift + 1, "<<"))
        if (shift[2 + strspn(shift + 2, " \t\r\n\\")] == '<')
            return true;
    return strstr(text, "cudaLaunch") != NULL;
}

static void enqueue(Scan *scan, const char *path) {
    if (!is_file(path))
        return;
    path = real_path(scan->arena, path);
    if (!strings_contain(scan->files, path))
        APPEND(scan->arena, scan->files, path);
}

// Takes every match rather than the first, and so needs none of the preprocessor's rules of precedence.
static void enqueue_header(Scan *scan, const char *includer_folder, const char *name) {
    enqueue(scan, path_join(scan->arena, includer_folder, name));
    FOR_EACH (folder, scan->folders)
        enqueue(scan, path_join(scan->arena, *folder, name));
}

static bool starts_line(const char *text, const char *position) {
    while (position > text && strchr(BLANKS, position[-1]))
        position--;
    return position == text || position[-1] == '\n';
}

static void follow_includes(Scan *scan, const char *folder, const char *text) {
    for (const char *hash = strchr(text, '#'); hash; hash = strchr(hash + 1, '#')) {
        const char *operand = after_prefix(hash + 1 + strspn(hash + 1, BLANKS), "include");
        if (!operand)
            continue;
        if (after_prefix(operand, "_next"))
            operand += strlen("_next");
        operand += strspn(operand, BLANKS);
        if (*operand == '"' || *operand == '<')
            enqueue_header(scan, folder,
                           arena_string(scan->arena, operand + 1, strcspn(operand + 1, "\">\n")));
        else if (starts_line(text, hash)) // a macro names the header, which could hold anything
            scan->sighting = (Sighting){.kernel = true, .launch = true};
    }
}

Sighting scan_source(Arena *arena, const char *source, ArgumentList arguments) {
    Scan scan = {.arena = arena, .folders = paths_of_role(arena, arguments, ROLE_INCLUDE_PATH)};
    enqueue(&scan, source);
    const StringList forced = paths_of_role(arena, arguments, ROLE_PRE_INCLUDE);
    FOR_EACH (header, forced)
        enqueue_header(&scan, ".", *header);
    APPEND(arena, scan.folders, path_folder(arena, source)); // a link includes from where the link is

    for (int i = 0; i < scan.files.count && !scan.sighting.launch; i++) {
        const char *path = scan.files.items[i];
        const char *text = read_file(arena, path, NULL);
        if (!text)
            continue;
        scan.sighting.kernel |= strstr(text, "__global__") != NULL;
        scan.sighting.launch |= has_launch(text);
        follow_includes(&scan, path_folder(arena, path), text);
    }
    return scan.sighting;
}
