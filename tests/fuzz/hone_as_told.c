// Gives each kernel of a file the twins of one recipe, with no search, no pinned rounding and no nvcc.
//
//     hone_as_told FOLDER IN OUT
//     // PLAN: KERNEL [PASS.PARAM=N]... [--split] [--keep-axes] [--reorder-sums]
//
// It prints a line `KERNEL: PASS...` with the passes that applied, or `KERNEL: refused`.
#include "passes/plan/pipeline.h"
#include "tool/emit/emit.h"
#include "tool/nvcc/probe.h"
#include "tool/system/files.h"
#include "tool/system/words.h"
#include "tool/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void fail(const char *problem) {
    fprintf(stderr, "hone_as_told: %s\n", problem);
    exit(EXIT_FAILURE);
}

static Recipe read_recipe(Arena *arena, const Nest *nest, StringList options, Settings *settings) {
    Recipe recipe = plain_recipe(nest);
    recipe.keeps_axes = strings_contain(options, "--keep-axes");
    recipe.splits_axes = strings_contain(options, "--split") && split_flat_axes(arena, nest);
    settings->reorder_sums = strings_contain(options, "--reorder-sums");
    FOR_EACH (option, options) {
        const char *const problem = **option == '-' ? NULL : settings_set(arena, settings, *option);
        if (problem)
            fail(problem);
    }
    for (int id = 0; id < PARAM_COUNT; id++)
        if (settings->is_set[id])
            recipe.values[id] = settings->values[id];
    return recipe;
}

static void show_applied(Arena *arena, const Twin *twin) {
    StringList passes = {0};
    FOR_EACH (remark, twin->remarks)
        if (remark->kind == REMARK_APPLIED && !strings_contain(passes, remark->pass)) {
            APPEND(arena, passes, remark->pass);
            printf(" %s", remark->pass);
        }
}

static void hone_instance(Arena *arena, Instance *instance, StringList options) {
    const Nest *const nest =
        instance->kernel ? normalise(arena, instance->kernel, instance->launches, &instance->remarks) : NULL;
    Contender contender = {.instance = instance, .problem = {.arena = arena, .nest = nest}};
    for (int aligns = 1; nest && aligns >= 0; aligns--) {
        Settings *const settings = NEW(arena, Settings);
        Recipe recipe = read_recipe(arena, nest, options, settings);
        recipe.assumes_alignment = aligns;
        Twin *const twin = build_twin(arena, nest, settings, recipe, NULL);
        if (!twin->is_refused)
            APPEND(arena, contender.choices, (Choice){.twin = twin});
    }
    if (!contender.choices.count) {
        printf(" refused");
        return;
    }
    instance->code = contender_code(&contender, "static", false);
    show_applied(arena, contender.choices.items[0].twin);
}

static void follow_plan(Arena *arena, InstanceList instances, const char *plan) {
    const StringList words = split_at(arena, plan, ' ');
    FOR_EACH (instance, instances)
        if (words.count && !strcmp(instance->name, words.items[0])) {
            printf("%s:", instance->name);
            fflush(stdout); // so that a fault shows its kernel
            hone_instance(arena, instance, (StringList){words.items + 1, words.count - 1});
            printf("\n");
        }
}

int main(int argc, char **argv) {
    if (argc != 4)
        fail("usage: hone_as_told FOLDER IN OUT");
    Arena arena = {0};
    const char *const text = read_file(&arena, argv[2], NULL);
    if (!text || !make_folders(&arena, argv[1]))
        fail("cannot read the file or make the folder");
    Toolchain toolchain;
    const StringList flags = split_at(&arena, "-arch=sm_90 -std=c++17 -I" CUHONE_HARNESS, ' ');
    const char *const problem = probe_toolchain(&arena, &toolchain, CUHONE_NVCC, flags, argv[1]);
    if (problem)
        fail(problem);

    RemarkList remarks = {0};
    Source *const source = parse_source(
        &arena, &(Request){argv[2], &toolchain, &(Settings){0}, .edit_headers = false}, &remarks);
    if (!source)
        fail(remarks.items[0].message);
    const InstanceList instances = source_instances(source);
    const StringList lines = split_at(&arena, text, '\n');
    FOR_EACH (line, lines) {
        const char *const plan = after_prefix(*line, "// PLAN:");
        if (plan)
            follow_plan(&arena, instances, plan);
    }
    const EditedFileList files = splice(&arena, source, instances,
                                        arena_format(&arena, "%s\n%s", emit_helpers(), emit_guard_helpers()));
    const char *const honed = files.count ? files.items[0].bytes : text;
    if (!write_file(&arena, argv[3], honed, files.count ? files.items[0].size : strlen(text)))
        fail("cannot write the result");
    close_source(source);
    arena_free(&arena);
    return EXIT_SUCCESS;
}
