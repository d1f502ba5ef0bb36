#include "tool/driver/mirror.h"

#include "passes/support/text.h"
#include "tool/system/files.h"
#include "tool/system/words.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

// The host compiler is told to delete the prefixes from __FILE__. So this line gives a file the name under
// which it would have been included, in diagnostics, assertions and line tables alike.
static const char RENAMING_LINE[] = "#line 1 __FILE__\n";

static const char *in_mirror(const Mirror *mirror, const char *path) {
    return arena_format(mirror->arena, "%s%s", *path == '/' ? mirror->root : mirror->here, path);
}

static bool is_link(const struct dirent *entry, const char *path) {
    struct stat status;
    return entry->d_type == DT_LNK ||
           (entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0 && S_ISLNK(status.st_mode));
}

static bool link_entry(const Mirror *mirror, const char *folder, const struct dirent *entry) {
    if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
        return true;
    const char *path = path_join(mirror->arena, folder, entry->d_name);
    // The user's own links may lead to an edited file, so they stay inside the mirror.
    const char *target = is_link(entry, path) ? in_mirror(mirror, real_path(mirror->arena, path)) : path;
    return symlink(target, in_mirror(mirror, path)) == 0;
}

static bool link_entries(const Mirror *mirror, const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return true; // one may pass through a folder without being allowed to list it
    bool linked = true;
    for (const struct dirent *entry; linked && (entry = readdir(listing));)
        linked = link_entry(mirror, folder, entry);
    closedir(listing);
    return linked;
}

static bool remove_link(const char *path) {
    return unlink(path) == 0 || errno == ENOENT;
}

// Turns the link to a folder, given by its real path, into a folder of links.
static bool unfold(Mirror *mirror, const char *folder) {
    if (strings_contain(mirror->folders, folder))
        return true;
    if (strcmp(folder, "/") != 0 && !unfold(mirror, path_folder(mirror->arena, folder)))
        return false;
    APPEND(mirror->arena, mirror->folders, folder);
    const char *copy = in_mirror(mirror, folder);
    return remove_link(copy) && mkdir(copy, S_IRWXU) == 0 && link_entries(mirror, folder);
}

// Unfolds each folder that `path` passes through, or a ".." after it would lead out of the mirror.
static bool unfold_way_to(Mirror *mirror, const char *path) {
    Arena *arena = mirror->arena;
    for (const char *way = absolute_path(arena, path); *way == '/' && way[1];) {
        way = path_folder(arena, way);
        if (is_folder(way) && !unfold(mirror, real_path(arena, way)))
            return false;
    }
    return unfold(mirror, path_folder(arena, real_path(arena, path)));
}

EditedFile current_text(Arena *arena, EditedFileList edited, const char *path) {
    FOR_EACH (file, edited)
        if (is_same_file(file->path, path))
            return *file;
    EditedFile original = {.path = path};
    original.bytes = read_file(arena, path, &original.size);
    return original;
}

static bool place_file(Mirror *mirror, EditedFile file) {
    if (!file.bytes || !unfold_way_to(mirror, file.path))
        return false;
    const size_t mark = after_prefix(file.bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    Text text = {.arena = mirror->arena};
    text_add(&text, RENAMING_LINE);
    text_add_bytes(&text, file.bytes + mark, file.size - mark);
    // The link has to go first, or the write would follow it into the user's file.
    const char *copy = in_mirror(mirror, real_path(mirror->arena, file.path));
    return remove_link(copy) && write_file(mirror->arena, copy, text.bytes, text.length);
}

// Host sources move too. One left outside would meet a `#pragma once` header twice, once in each tree.
static bool is_compiled(ArgumentList arguments, const Argument *argument) {
    static const char *const EXTENSIONS[] = {".c", ".cc", ".cpp", ".cxx"};
    for (int i = 0; i < COUNT_OF(EXTENSIONS); i++)
        if (argument->role == ROLE_INPUT && !strcmp(path_extension(argument->value), EXTENSIONS[i]))
            return true;
    return is_cuda_source(arguments, argument);
}

bool create_mirror(Arena *arena, Mirror *mirror, const char *scratch, ArgumentList arguments,
                   EditedFileList edited, StringList user_files) {
    *mirror = (Mirror){.arena = arena,
                       .root = path_join(arena, scratch, "root"),
                       .here = path_join(arena, scratch, "here/")};
    const char *working_folder = real_path(arena, ".");
    if (*working_folder != '/' || !unfold(mirror, working_folder) ||
        symlink(in_mirror(mirror, working_folder), path_join(arena, scratch, "here")) != 0)
        return false;
    FOR_EACH (argument, arguments)
        if (is_compiled(arguments, argument) && is_file(argument->value) &&
            !unfold_way_to(mirror, argument->value))
            return false;
    FOR_EACH (file, edited)
        if (!strings_contain(user_files, file->path))
            APPEND(arena, user_files, file->path);
    FOR_EACH (path, user_files)
        if (is_file(*path) && !place_file(mirror, current_text(arena, edited, *path)))
            return false;
    return true;
}

// A folder without any of the user's files stays outside, where the compiler can tell a system folder.
static const char *mirrored_search_path(const Mirror *mirror, const char *path) {
    const bool moves = is_file(path) || strings_contain(mirror->folders, real_path(mirror->arena, path));
    return moves ? in_mirror(mirror, path) : path;
}

static Argument prefix_deletion(Arena *arena, const char *prefix) {
    return make_argument(arena, ROLE_HOST, "-Xcompiler",
                         arena_format(arena, "-ffile-prefix-map=%s=", prefix));
}

ArgumentList mirror_arguments(const Mirror *mirror, ArgumentList arguments) {
    Arena *arena = mirror->arena;
    ArgumentList moved = {0};
    FOR_EACH (argument, arguments) {
        if (is_compiled(arguments, argument)) {
            APPEND(arena, moved, make_argument(arena, ROLE_INPUT, in_mirror(mirror, argument->value), NULL));
        } else if (argument->role == ROLE_INCLUDE_PATH || argument->role == ROLE_PRE_INCLUDE) {
            const char *flag = argument->role == ROLE_INCLUDE_PATH ? "-I" : "-include";
            const StringList paths = paths_of(arena, argument);
            FOR_EACH (path, paths)
                APPEND(arena, moved,
                       make_argument(arena, argument->role, flag, mirrored_search_path(mirror, *path)));
        } else {
            APPEND(arena, moved, *argument);
        }
    }
    APPEND(arena, moved, prefix_deletion(arena, mirror->root));
    APPEND(arena, moved, prefix_deletion(arena, mirror->here));
    return moved;
}

const char *unmirror_text(const Mirror *mirror, const char *text) {
    return delete_all(mirror->arena, delete_all(mirror->arena, text, mirror->root), mirror->here);
}
