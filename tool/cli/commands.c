#include "tool/cli/commands.h"

#include "tool/system/files.h"
#include "tool/system/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int print_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("cuhone: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_FAILURE;
}

const char *locate_nvcc(Arena *arena, const char *name) {
    const char *found = find_program(arena, name, getenv("PATH"));
    if (found || strcmp(name, "nvcc") != 0)
        return found;
    const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda"};
    for (int i = 0; i < COUNT_OF(roots) && !found; i++)
        if (roots[i] && *roots[i])
            found = find_program(arena, path_join(arena, roots[i], "bin/nvcc"), NULL);
    return found ? found : find_program(arena, CUHONE_BUILD_NVCC, NULL);
}

const char *require_nvcc(Arena *arena, const char *name) {
    const char *nvcc = locate_nvcc(arena, name);
    if (!nvcc)
        print_error("cannot find %s; `cuhone doctor` says how to get it", name);
    return nvcc;
}

bool write_reports(Arena *arena, const Options *options, Report report) {
    FOR_EACH (path, options->reports) {
        const bool is_json = !strcmp(path_extension(*path), ".json");
        const char *text = is_json ? render_json(arena, report) : render_text(arena, report);
        if (!strcmp(*path, "-")) {
            fputs(text, stdout);
        } else if (!write_file(arena, *path, text, strlen(text))) {
            print_error("cannot write %s: %s", *path, strerror(errno));
            return false;
        }
    }
    return true;
}
