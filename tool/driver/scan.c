#include "tool/driver/scan.h"

#include "tool/driver/skim.h"
#include "tool/system/files.h"
#include "tool/system/words.h"

#include <search.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    Arena *arena;
    StringList folders;
    StringList files; // real paths, so that each is read once
    void *known;      // the same, as a tree for tsearch()
    int kernels;
    Sighting sighting;
} Scan;

static int compare_paths(const void *left, const void *right) {
    return strcmp(left, right);
}

static void leave_to_arena(void *path) {
    (void)path;
}

static void enqueue(Scan *scan, const char *path) {
    if (!is_file(path))
        return;
    path = real_path(scan->arena, path);
    if (tfind(path, &scan->known, compare_paths))
        return;
    tsearch(path, &scan->known, compare_paths);
    APPEND(scan->arena, scan->files, path);
}

// Takes every match rather than the first, and so needs none of the preprocessor's rules of precedence.
static void enqueue_header(Scan *scan, const char *includer_folder, const char *name) {
    enqueue(scan, path_join(scan->arena, includer_folder, name));
    FOR_EACH (folder, scan->folders)
        enqueue(scan, path_join(scan->arena, *folder, name));
}

// Makefiles often name the toolkit's headers with -I, and those are full of kernels and launches.
static bool is_in_toolkit(Arena *arena, const char *folder) {
    const char *mark =
        strcmp(path_name(real_path(arena, folder)), "cccl") ? "crt/host_defines.h" : "../crt/host_defines.h";
    return is_file(path_join(arena, folder, mark));
}

static void exceed(Scan *scan, Location at, const char *what) {
    scan->sighting.excess = what;
    scan->sighting.excess_at = at;
}

static void scan_file(Scan *scan, const char *path) {
    Arena *arena = scan->arena;
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > (off_t)MOST_FILE_MEGABYTES << 20) {
        exceed(scan, (Location){.file = path},
               arena_format(arena, "the file is larger than %d MiB", MOST_FILE_MEGABYTES));
        return;
    }
    const char *text = read_file(arena, path, NULL);
    if (!text)
        return;
    const Skim skim = skim_text(arena, text);
    scan->kernels += skim.kernels;
    if (skim.nesting > MOST_NESTING)
        exceed(scan, (Location){.file = path, .line = skim.deepest_line},
               arena_format(arena, "brackets are nested more than %d deep", MOST_NESTING));
    else if (scan->kernels > MOST_KERNELS)
        exceed(scan, (Location){.file = scan->files.items[0]},
               arena_format(arena, "the source and its headers declare more than %d kernels", MOST_KERNELS));

    // A header that a macro names could hold anything.
    scan->sighting.kernel |= skim.kernels > 0 || skim.computes_header;
    scan->sighting.launch |= skim.has_launch || skim.computes_header;
    scan->sighting.external_kernel |= skim.has_external_kernel;
    FOR_EACH (header, skim.headers)
        enqueue_header(scan, path_folder(arena, path), *header);
}

Sighting scan_source(Arena *arena, const char *source, ArgumentList arguments) {
    Scan scan = {.arena = arena};
    const StringList folders = paths_of_role(arena, arguments, ROLE_INCLUDE_PATH);
    FOR_EACH (folder, folders)
        if (!is_in_toolkit(arena, *folder))
            APPEND(arena, scan.folders, *folder);
    enqueue(&scan, source);
    const StringList forced = paths_of_role(arena, arguments, ROLE_PRE_INCLUDE);
    FOR_EACH (header, forced)
        enqueue_header(&scan, ".", *header);
    APPEND(arena, scan.folders, path_folder(arena, source)); // a link includes from where the link is

    for (int i = 0; i < scan.files.count && !scan.sighting.excess; i++)
        scan_file(&scan, scan.files.items[i]);
    tdestroy(scan.known, leave_to_arena);
    return scan.sighting;
}
