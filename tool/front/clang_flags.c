#include "tool/front/clang_flags.h"

#include "passes/support/text.h"
#include "tool/system/files.h"

#include <string.h>

#define CLANG_HEADER(name) CUHONE_CLANG_RESOURCE_DIR "/include/" name
#define PRELUDE "__cuhone_prelude.h"

static const char prelude[] = {
#include "prelude.inc"
};

static const char builtin_vars[] = {
#include "builtin_vars.inc"
};

static const char *const fixed_flags[] = {
    "-xcuda",
    "-nocudalib",
    "-resource-dir=" CUHONE_CLANG_RESOURCE_DIR,
    "-include" PRELUDE,
    "-std=gnu++17", // nvcc's default; the user's choice comes later and wins
    "-ferror-limit=0",
    "-fno-spell-checking", // a corrected name would pass for the user's
    "-Wno-everything",     // includes the warnings that are errors by default and that nvcc lets pass
    "-D__NVCC_DIAG_PRAGMA_SUPPORT__=1",
};

static void define_version(Arena *arena, StringList *flags, const Toolchain *toolchain) {
    APPEND(arena, *flags, arena_format(arena, "-D__CUDACC_VER_MAJOR__=%d", toolchain->major));
    APPEND(arena, *flags, arena_format(arena, "-D__CUDACC_VER_MINOR__=%d", toolchain->minor));
    APPEND(arena, *flags, arena_format(arena, "-D__CUDACC_VER_BUILD__=%d", toolchain->build));
    APPEND(arena, *flags, arena_format(arena, "-D__CUDA_API_VER_MAJOR__=%d", toolchain->major));
    APPEND(arena, *flags, arena_format(arena, "-D__CUDA_API_VER_MINOR__=%d", toolchain->minor));
}

static const char *architecture_list(Arena *arena, const Toolchain *toolchain) {
    Text list = {.arena = arena};
    int previous = 0;
    FOR_EACH (target, toolchain->targets) {
        if (target->number != previous)
            text_format(&list, "%s%d0", previous ? "," : "-D__CUDA_ARCH_LIST__=", target->number);
        previous = target->number;
    }
    return text_string(&list);
}

// Nothing is compiled, so one architecture that every clang knows stands for all. The macros tell them apart.
static void define_target(Arena *arena, StringList *flags, const Target *target) {
    const char suffix = target->name[strlen(target->name) - 1];
    APPEND(arena, *flags, "-U__CUDA_ARCH__");
    APPEND(arena, *flags, arena_format(arena, "-D__CUDA_ARCH__=%d0", target->number));
    APPEND(arena, *flags, "-DCUDA_DOUBLE_MATH_FUNCTIONS");
    if (suffix == 'a' || suffix == 'f')
        APPEND(arena, *flags, arena_format(arena, "-D__CUDA_ARCH_FAMILY_SPECIFIC__=%d0", target->number));
    if (suffix == 'a') {
        APPEND(arena, *flags, arena_format(arena, "-D__CUDA_ARCH_SPECIFIC__=%d0", target->number));
        APPEND(arena, *flags, arena_format(arena, "-D__CUDA_ARCH_FEAT_SM%d_ALL", target->number));
    }
}

StringList clang_flags(Arena *arena, const Toolchain *toolchain, const Target *target) {
    StringList flags = {0};
    for (int i = 0; i < COUNT_OF(fixed_flags); i++)
        APPEND(arena, flags, fixed_flags[i]);
    APPEND(arena, flags, arena_format(arena, "--cuda-path=%s", toolchain->root));
    // Without a version, clang takes a launch for a call of functions that CUDA 9 retired.
    APPEND(arena, flags,
           arena_format(arena, "-Xclang=-target-sdk-version=%d.%d", toolchain->major, toolchain->minor));
    APPEND(arena, flags, "--cuda-gpu-arch=sm_90");
    APPEND(arena, flags, target ? "--cuda-device-only" : "--cuda-host-only");
    if (target)
        define_target(arena, &flags, target);
    define_version(arena, &flags, toolchain);
    APPEND(arena, flags, architecture_list(arena, toolchain));
    if (toolchain->relocatable) {
        APPEND(arena, flags, "-fgpu-rdc");
        APPEND(arena, flags, "-D__CUDACC_RDC__");
    }
    FOR_EACH (flag, toolchain->parse_flags)
        APPEND(arena, flags, *flag);
    // Naming /usr/include, where Debian keeps the toolkit's headers, would break the C++ library's
    // #include_next.
    FOR_EACH (folder, toolchain->toolkit_includes)
        if (strcmp(*folder, "/usr/include"))
            APPEND(arena, flags, arena_format(arena, "-isystem%s", *folder));
    return flags;
}

// The toolkit's header of that name, or NULL.
static const char *toolkit_header(Arena *arena, const Toolchain *toolchain, const char *name) {
    StringList folders = toolchain->toolkit_includes;
    APPEND(arena, folders, arena_format(arena, "%s/include", toolchain->root));
    FOR_EACH (folder, folders) {
        const char *path = arena_format(arena, "%s/%s", *folder, name);
        if (is_file(path))
            return path;
    }
    return NULL;
}

static void add_header(Arena *arena, UnsavedFiles *headers, const char *path, const char *text) {
    APPEND(arena, *headers, (struct CXUnsavedFile){path, text, strlen(text)});
}

// clang's runtime wrapper includes with quotes, so it looks in its own folder first.
UnsavedFiles stand_in_headers(Arena *arena, const Toolchain *toolchain) {
    UnsavedFiles headers = {0};
    add_header(arena, &headers, CLANG_HEADER(PRELUDE), prelude);
    add_header(arena, &headers, CLANG_HEADER("__clang_cuda_builtin_vars.h"), builtin_vars);
    // The wrapper includes this only to redeclare the built-in variables with clang's types.
    add_header(arena, &headers, CLANG_HEADER("curand_mtgp32_kernel.h"), "");
    // CUDA 13 dropped this one, which older versions of clang ask for.
    if (!toolkit_header(arena, toolchain, "texture_fetch_functions.h"))
        add_header(arena, &headers, CLANG_HEADER("texture_fetch_functions.h"), "");
    // A project's own cuda.h must not shadow the toolkit's for the wrapper.
    const char *driver_api = toolkit_header(arena, toolchain, "cuda.h");
    if (driver_api)
        add_header(arena, &headers, CLANG_HEADER("cuda.h"),
                   arena_format(arena, "#include <%s>\n", driver_api));
    return headers;
}
