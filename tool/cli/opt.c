// `cuhone opt`: hands the optimised source to the user, once nvcc has accepted it.
#include "tool/cli/commands.h"
#include "tool/cli/compile_commands.h"
#include "tool/cli/outputs.h"
#include "tool/driver/build.h"
#include "tool/system/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool bears_on_source(ArgumentRole role) {
    return bears_on_device_code(role) || role == ROLE_ARCHITECTURE || role == ROLE_RELOCATABLE ||
           role == ROLE_UNSUPPORTED || role == ROLE_UNKNOWN;
}

// The command that compiles the source alone, into `scratch`.
static bool add_trial_compile(Arena *arena, StringList *words, const Options *options, CompileCommand command,
                              const char *scratch) {
    const ArgumentList given = parse_arguments(arena, command.arguments);
    ArgumentList kept = {0};
    FOR_EACH (argument, given)
        if (bears_on_source(argument->role) &&
            !(argument->role == ROLE_ARCHITECTURE && options->architecture))
            APPEND(arena, kept, *argument);
    if (options->architecture)
        ADD_WORDS(arena, words, "-arch", options->architecture);
    if (!find_argument(kept, ROLE_RELOCATABLE))
        ADD_WORDS(arena, words, "-c");
    ADD_WORDS(arena, words, "-x", "cu", command.source, "-o", path_join(arena, scratch, "trial.o"));
    return add_arguments(arena, words, kept, scratch);
}

static Settings with_absolute_paths(Arena *arena, Settings settings) {
    if (settings.profile)
        settings.profile = absolute_path(arena, settings.profile);
    if (settings.device_file)
        settings.device_file = absolute_path(arena, settings.device_file);
    return settings;
}

// Hones and checks the source, in the command's folder.
static int hone_and_check(Arena *arena, Build *build, const Options *options, CompileCommand command,
                          const char *scratch) {
    const char *nvcc = require_nvcc(arena, options->nvcc ? options->nvcc : command.nvcc);
    if (!nvcc)
        return EXIT_NOT_STARTED;
    const Settings settings =
        options->build_folder ? with_absolute_paths(arena, options->settings) : options->settings;
    if (chdir(command.folder) != 0)
        return print_error("cannot enter %s: %s", command.folder, strerror(errno));
    StringList words = {0};
    if (!add_trial_compile(arena, &words, options, command, scratch))
        return print_error("cannot write to the temporary folder: %s", strerror(errno));

    *build = start_build(arena, nvcc, words, scratch);
    build->cache = options->cache;
    build->time_limit = options->time_limit;
    hone_sources(build,
                 (Honing){.settings = &settings,
                          .options = options->setting_words,
                          .time_limit = options->time_limit,
                          .edit_headers = options->output_folder || (options->diff && !options->output),
                          .report_unlaunched = true});
    Finished compile;
    if (!compile_honed(build, &compile))
        compile = check_original(build);
    if (compile.status != 0)
        fprintf(stderr, "%s%s", compile.output, compile.errors);
    return compile.status;
}

static int deliver(Arena *arena, const Options *options, const Build *build) {
    const Report report = build_report(build);
    const bool fails = options->strict && has_fault(build);
    if (fails)
        fputs(text_string(&build->log), stderr);
    print_findings(arena, options, report);
    fputs(render_diagnostics(arena, report, REMARK_FAULT, fails ? "error" : "warning"), stderr);
    // The source comes last: it may replace the input, which a failure has to leave as it was.
    if (!write_reports(arena, options->reports, report) || fails)
        return EXIT_FAILURE;
    return write_outputs(arena, options, &build->units.items[0].outcome, build->scratch);
}

static int optimise(Arena *arena, const Options *options, CompileCommand command, const char *scratch) {
    const char *home = real_path(arena, ".");
    Build build = {0};
    const int status = hone_and_check(arena, &build, options, command, scratch);
    if (status != EXIT_SUCCESS)
        return status;
    if (chdir(home) != 0)
        return print_error("cannot return to %s: %s", home, strerror(errno));
    return deliver(arena, options, &build);
}

int run_opt(Arena *arena, const Options *options) {
    if (access(options->source, R_OK) != 0)
        return print_error("cannot read %s: %s", options->source, strerror(errno));
    if (!is_file(options->source))
        return print_error("%s is not a regular file", options->source);

    CompileCommand command = {.folder = ".", .nvcc = "nvcc", .source = options->source};
    if (options->build_folder) {
        const char *problem = find_compile_command(arena, &command, options->build_folder, options->source);
        if (problem)
            return print_error("%s", problem);
    }
    add_word_list(arena, &command.arguments, options->nvcc_arguments);

    const Scratch scratch = open_scratch(arena);
    if (!scratch.path)
        return print_error("cannot create a temporary folder: %s", strerror(errno));
    const int status = optimise(arena, options, command, scratch.path);
    close_scratch(scratch);
    return status;
}
