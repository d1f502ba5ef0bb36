// The compiler's side of the model's benchmark; `run` is the whole of it.
//
//     sweep record FILE FOLDER     writes FOLDER/record.cu, whose launches only print themselves
//     sweep predict FILE FOLDER    reads such lines, and prints what the model expects of the original, the
//                                  planner's pick and each twin of the sweep, as lines of JSON
//     sweep write FILE FOLDER      the same, and writes the twins to FOLDER/WORKLOAD-N.cu, a few in each
#include "benchmarks/model/grid.h"
#include "passes/plan/pipeline.h"
#include "tool/emit/emit.h"
#include "tool/nvcc/probe.h"
#include "tool/rounding/rounding.h"
#include "tool/system/files.h"
#include "tool/system/words.h"
#include "tool/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TWINS_IN_FILE = 24, ARCHITECTURE = 90 };

typedef struct {
    Arena *arena;
    const char *folder;
    const Settings *settings;
    Source *source;
    InstanceList instances;
    bool writes;
} Session;

static _Noreturn void fail(const char *problem) {
    fprintf(stderr, "sweep: %s\n", problem);
    exit(EXIT_FAILURE);
}

// Writes the file with the code that its instances have, which it then takes away again.
static void write_spliced(const Session *session, const char *name) {
    Arena *arena = session->arena;
    const EditedFileList files = splice(arena, session->source, session->instances,
                                        arena_format(arena, "%s\n%s", emit_helpers(), emit_guard_helpers()));
    if (!files.count || !write_file(arena, path_join(arena, session->folder, name), files.items[0].bytes,
                                    files.items[0].size))
        fail("cannot write a source");
    FOR_EACH (instance, session->instances)
        instance->code = NULL;
}

static void open_attempt(Text *code, const Instance *instance, const char *name) {
    text_format(code, "static bool %s(dim3 grid, dim3 block, size_t shared, cudaStream_t stream", name);
    FOR_EACH (parameter, instance->parameters)
        text_format(code, ", %s", *parameter);
    text_add(code, ") {\n");
}

// A line is `WORKLOAD INSTANCE GRID... BLOCK... SHARED ARGUMENTS...`, of which the recorder prints the first
// word.
static void record(const Session *session) {
    for (int i = 0; i < session->instances.count; i++) {
        Instance *instance = &session->instances.items[i];
        if (!instance->kernel)
            continue;
        Text code = {.arena = session->arena};
        instance->attempt = arena_format(session->arena, "record_%d", i);
        open_attempt(&code, instance, instance->attempt);
        text_format(&code,
                    "printf(\" %d %%u %%u %%u %%u %%u %%u %%zu\", "
                    "grid.x, grid.y, grid.z, block.x, block.y, block.z, shared);\n",
                    i);
        FOR_EACH (param, instance->kernel->params)
            text_format(&code, "printf(\" %%lld\", (long long)%s);\n", (*param)->spelling);
        text_add(&code, "return true;\n}\n");
        instance->code = text_string(&code);
    }
    write_spliced(session, "record.cu");
}

static const Launch *read_launch(Arena *arena, const Nest *nest, const char *const *words) {
    const Kernel *kernel = nest->kernel;
    Launch *launch = NEW(arena, Launch);
    for (int d = 0; d < 3; d++) {
        launch->grid[d] = strtoll(words[d], NULL, 10);
        launch->block[d] = strtoll(words[3 + d], NULL, 10);
    }
    APPEND(arena, launch->arguments, (KnownValue){nest->dynamic_bytes, strtoll(words[6], NULL, 10)});
    for (int i = 0; i < kernel->params.count; i++)
        APPEND(arena, launch->arguments,
               (KnownValue){kernel->params.items[i], strtoll(words[7 + i], NULL, 10)});
    return launch;
}

static void print_prediction(const char *workload, const char *role, const Twin *twin, Prediction prediction,
                             const char *more) {
    printf("{\"workload\": \"%s\", \"role\": \"%s\", \"recipe\": \"%s%s%s\", \"predicted_ms\": %.5g, "
           "\"predicted_joules\": %.5g, \"bound\": \"%s\"%s}\n",
           workload, role, twin ? describe_recipe(twin) : "",
           twin && twin->recipe.splits_axes ? " split" : "",
           twin && !twin->recipe.assumes_alignment ? " unaligned" : "", fmin(prediction.seconds * 1e3, 1e9),
           fmin(prediction.joules, 1e9), prediction.limit, more);
}

// The module's variable `candidate` says which of its twins runs.
static void write_twins(const Session *session, Contender contender, TwinList twins, const char *name) {
    Arena *arena = session->arena;
    Instance *instance = contender.instance;
    Text code = {.arena = arena}, choice = {.arena = arena};
    for (int i = 0; i < twins.count; i++) {
        contender.choices = (ChoiceList){&(Choice){.twin = twins.items[i], .problem = &contender.problem}, 1};
        text_format(&code, "namespace candidate_%d {\n%s}\n", i, contender_code(&contender, "static", false));
        text_format(&choice, "if (candidate == %d) return candidate_%d::%s(grid, block, shared, stream", i, i,
                    instance->attempt);
        FOR_EACH (argument, instance->parameter_names)
            text_format(&choice, ", %s", *argument);
        text_add(&choice, ");\n");
    }
    text_add(&code, "__attribute__((visibility(\"default\"))) int candidate;\n");
    open_attempt(&code, instance, instance->attempt);
    text_format(&code, "%sreturn false;\n}\n", text_string(&choice));
    instance->code = text_string(&code);
    write_spliced(session, name);
}

static void sweep_launch(const Session *session, const char *workload, Contender contender,
                         const Launch *launch) {
    Arena *arena = session->arena;
    const Problem *problem = &contender.problem;
    const TwinList twins = sweep_twins(problem, launch);
    const int files = (twins.count + TWINS_IN_FILE - 1) / TWINS_IN_FILE;
    for (int file = 0; file < files; file++) {
        const char *name = arena_format(arena, "%s-%d.cu", workload, file);
        TwinList share = {0};
        for (int i = file; i < twins.count; i += files) {
            Twin *twin = twins.items[i];
            print_prediction(workload, "candidate", twin,
                             predict(twin_at_launch(twin, launch), problem->device, any_size, 0),
                             arena_format(arena, ", \"file\": \"%s\", \"index\": %d", name, share.count));
            APPEND(arena, share, twin);
        }
        if (session->writes)
            write_twins(session, contender, share, name);
    }
}

static void study_launch(const Session *session, StringList words) {
    Arena *arena = session->arena;
    const char *workload = words.items[0];
    Instance *instance = &session->instances.items[strtol(words.items[1], NULL, 10)];
    const Nest *nest =
        instance->kernel ? normalise(arena, instance->kernel, instance->launches, &instance->remarks) : NULL;
    if (!nest)
        return;
    const Contender contender = {
        .instance = instance,
        .problem = new_problem(arena, nest, session->settings, cuhone_device_for(ARCHITECTURE))};
    const Problem *problem = &contender.problem;
    if (problem->plain->is_refused)
        return;
    const Launch *launch = read_launch(arena, nest, words.items + 2);
    print_prediction(workload, "original", NULL,
                     predict_original(twin_at_launch(problem->plain, launch), problem->device, any_size), "");
    const ChoiceList choices = plan_twins(problem, &instance->remarks);
    FOR_EACH (choice, choices)
        if (launch_meets(nest, launch, choice->worth) && launch_meets(nest, launch, choice->twin->needs)) {
            print_prediction(workload, "pick", choice->twin,
                             predict(twin_at_launch(choice->twin, launch), problem->device, any_size, 0), "");
            break;
        }
    sweep_launch(session, workload, contender, launch);
}

int main(int count, char **words) {
    if (count != 4)
        fail("usage: sweep record|predict|write FILE FOLDER");
    Arena arena = {0};
    Toolchain toolchain;
    const char *scratch = make_unique_folder(&arena, words[3]);
    StringList flags = split_at(&arena, "-O3 -arch=sm_90 -std=c++17", ' ');
    APPEND(&arena, flags, "-I" CUHONE_HARNESS);
    const char *problem =
        scratch ? probe_toolchain(&arena, &toolchain, CUHONE_NVCC, flags, scratch) : "no such folder";
    if (problem)
        fail(problem);
    const Request request = {absolute_path(&arena, words[2]), &toolchain, NEW(&arena, Settings),
                             .edit_headers = false};
    RemarkList remarks = {0};
    Session session = {&arena, words[3], request.settings, parse_source(&arena, &request, &remarks),
                       .writes = !strcmp(words[1], "write")};
    if (!session.source)
        fail(remarks.items[0].message);
    session.instances = source_instances(session.source);
    if (!strcmp(words[1], "record")) {
        record(&session);
    } else {
        pin_roundings(&arena, &request, session.source, session.instances);
        const StringList lines = split_at(&arena, read_descriptor(&arena, STDIN_FILENO, NULL), '\n');
        FOR_EACH (line, lines)
            if (strchr(*line, ' '))
                study_launch(&session, split_at(&arena, *line, ' '));
    }
    close_source(session.source);
    remove_tree(scratch);
    arena_free(&arena);
    return EXIT_SUCCESS;
}
