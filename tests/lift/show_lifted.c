// Prints each kernel of a file as it is lifted, or why it is not.
//
//     show_lifted FOLDER SOURCE [NVCC_FLAGS...]
//
// FOLDER is for scratch files. All but the kernels is printed as comments, so that the output compiles when
// it follows the source.
#include "tool/emit/emit.h"
#include "tool/front/lift/lift.h"
#include "tool/front/source.h"
#include "tool/nvcc/probe.h"
#include "tool/system/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void show_remarks(Text *out, RemarkList remarks) {
    FOR_EACH (remark, remarks)
        text_format(out, "// %s:%d: %s\n", remark->pass, remark->at.line, remark->message);
}

// Lifts the kernel whether or not the file launches it.
static void show_instance(Text *out, const Instance *instance, int number) {
    const CXCursor function = instance->site->entry->function;
    if (function.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(function))
        return;
    if (instance->remarks.count && !strcmp(instance->remarks.items[0].pass, "parse")) {
        show_remarks(out, instance->remarks);
        return;
    }
    RemarkList remarks = {0};
    const Lifted lifted = lift_kernel(out->arena, function, &remarks);
    text_format(out, "\n// %s %s\n", lifted.kernel ? "lifted" : "refused", instance->name);
    show_remarks(out, remarks);
    if (!lifted.kernel)
        return;
    text_add(out, "// launcher:");
    FOR_EACH (parameter, lifted.parameters)
        text_format(out, " %s;", *parameter);
    text_add(out, "\n// arguments:");
    FOR_EACH (param, lifted.kernel->params)
        text_format(out, " %s;", (*param)->spelling);
    text_add(out, "\n");
    emit_kernel(out, lifted.kernel, arena_format(out->arena, "%s_%d", lifted.kernel->name, number), false);
}

static bool show_source(Arena *arena, const Request *request) {
    RemarkList remarks = {0};
    Text out = {.arena = arena};
    Source *const source = parse_source(arena, request, &remarks);
    show_remarks(&out, remarks);
    if (source) {
        const InstanceList instances = source_instances(source);
        for (int i = 0; i < instances.count; i++)
            show_instance(&out, &instances.items[i], i);
        close_source(source);
    }
    fputs(text_string(&out), stdout);
    return source;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: show_lifted FOLDER SOURCE [NVCC_FLAGS...]\n", stderr);
        return EXIT_FAILURE;
    }
    Arena arena = {0};
    StringList flags = {0};
    for (int i = 3; i < argc; i++)
        APPEND(&arena, flags, argv[i]);
    Toolchain toolchain;
    const char *const problem = make_folders(&arena, argv[1])
                                    ? probe_toolchain(&arena, &toolchain, CUHONE_NVCC, flags, argv[1])
                                    : "cannot make the folder";
    if (problem)
        fprintf(stderr, "show_lifted: %s\n", problem);
    const bool ok = !problem && show_source(&arena, &(Request){argv[2], &toolchain, &(Settings){0},
                                                               .edit_headers = true});
    arena_free(&arena);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
