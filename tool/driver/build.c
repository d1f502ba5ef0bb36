#include "tool/driver/build.h"

#include "runtime/clock.h"
#include "tool/driver/dependencies.h"
#include "tool/driver/isolate.h"
#include "tool/driver/mirror.h"
#include "tool/driver/outcomes.h"
#include "tool/driver/scan.h"
#include "tool/nvcc/probe.h"
#include "tool/system/files.h"
#include "tool/system/time_limit.h"
#include "tool/system/words.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef LIST(Unit *) UnitList;

// nvcc adds the flags in these variables to every command.
static ArgumentList effective_arguments(Arena *arena, StringList words) {
    const char *before = getenv("NVCC_PREPEND_FLAGS"), *after = getenv("NVCC_APPEND_FLAGS");
    StringList all = split_shell_words(arena, before ? before : "");
    add_word_list(arena, &all, words);
    add_word_list(arena, &all, split_shell_words(arena, after ? after : ""));
    return parse_arguments(arena, all);
}

Build start_build(Arena *arena, const char *nvcc, StringList words, const char *scratch) {
    Build build = {.arena = arena,
                   .nvcc = nvcc,
                   .words = words,
                   .arguments = parse_arguments(arena, words),
                   .effective = effective_arguments(arena, words),
                   .scratch = scratch,
                   .log = {.arena = arena},
                   .started = cuhone_now()};
    FOR_EACH (argument, build.arguments)
        if (is_cuda_source(build.arguments, argument))
            APPEND(arena, build.units,
                   (Unit){.source = argument->value, .at.file = real_path(arena, argument->value)});
    return build;
}

static Remark driver_remark(RemarkKind kind, const char *message) {
    return (Remark){.kind = kind, .pass = "driver", .message = message};
}

static void remark_on_units(Arena *arena, UnitList units, Remark remark) {
    FOR_EACH (unit, units) {
        remark.at = (*unit)->at;
        APPEND(arena, (*unit)->outcome.remarks, remark);
    }
}

// Why the argument rules rewrites out. The message is NULL if it does not.
static Remark objection_to(Arena *arena, const Argument *argument) {
    const char *word = argument->written.items[0];
    const char *value = argument->value;
    if (argument->role == ROLE_UNKNOWN)
        return driver_remark(REMARK_FAULT,
                             arena_format(arena, "cuhone does not understand nvcc's '%s'", word));
    const char *why = NULL;
    if (argument->role == ROLE_UNSUPPORTED)
        why = argument->option->why;
    else if (argument->role == ROLE_NO_HOST_CODE)
        why = "no launch is compiled";
    else if (argument->role == ROLE_ARCHITECTURE && strstr(value, "lto_"))
        why = ROUNDED_AT_LINK_TIME;
    else if (argument->role == ROLE_HOST &&
             (after_prefix(value, "-M") || strstr(value, ",-M") || strstr(value, " -M")))
        why = "the host compiler's dependency file would name temporary files; use nvcc's own -MD";
    return driver_remark(REMARK_MISSED,
                         why ? arena_format(arena, "nothing is rewritten under %s: %s", word, why) : NULL);
}

static Remark find_objection(const Build *build) {
    FOR_EACH (argument, build->effective) {
        const Remark objection = objection_to(build->arena, argument);
        if (objection.message)
            return objection;
    }
    return driver_remark(REMARK_FAULT,
                         build->scratch ? NULL : "cannot create a temporary folder; set TMPDIR");
}

static UnitList units_worth_parsing(Build *build, Honing honing) {
    UnitList units = {0};
    FOR_EACH (unit, build->units) {
        const Sighting sighting = scan_source(build->arena, unit->source, build->effective);
        if (sighting.excess)
            add_remark(build->arena, &unit->outcome.remarks,
                       (Remark){.kind = REMARK_MISSED, .pass = "driver", .at = sighting.excess_at},
                       "nothing is rewritten: %s; move the kernels that matter to a source of their own",
                       sighting.excess);
        else if (sighting.launch || sighting.external_kernel || (sighting.kernel && honing.report_unlaunched))
            APPEND(build->arena, units, unit);
    }
    return units;
}

static void resolve_location(Arena *arena, Location *location, Location otherwise) {
    if (location->file)
        location->file = real_path(arena, location->file);
    else
        *location = otherwise;
}

// Relative paths would lose their meaning when the working folder changes.
static void resolve_locations(Arena *arena, Unit *unit) {
    FOR_EACH (remark, unit->outcome.remarks)
        resolve_location(arena, &remark->at, unit->at);
    FOR_EACH (kernel, unit->outcome.kernels) {
        resolve_location(arena, &kernel->at, unit->at);
        FOR_EACH (remark, kernel->remarks)
            resolve_location(arena, &remark->at, kernel->at);
    }
}

static void hone_unit(Build *build, Honing honing, const Request *request, Unit *unit) {
    Arena *arena = build->arena;
    const bool dumps = honing.settings->dumps.count > 0;
    if (build->cache.is_on && !dumps)
        unit->fingerprint = take_fingerprint(arena, request, honing.options);
    if (recall_outcome(arena, &build->cache, &unit->fingerprint, &unit->outcome))
        return;
    const char *printed = NULL;
    unit->outcome = hone_in_isolation(arena, request, honing.time_limit, &printed);
    resolve_locations(arena, unit);
    keep_outcome(arena, &build->cache, &unit->fingerprint, &unit->outcome);
    if (dumps)
        fputs(printed, stderr);
    else
        text_add(&build->log, printed);
}

void hone_sources(Build *build, Honing honing) {
    Arena *arena = build->arena;
    const UnitList units = units_worth_parsing(build, honing);
    if (!units.count)
        return;
    Toolchain toolchain;
    Remark objection = find_objection(build);
    if (!objection.message)
        objection = driver_remark(
            REMARK_FAULT, probe_toolchain(arena, &toolchain, build->nvcc, build->words, build->scratch));
    if (objection.message) {
        remark_on_units(arena, units, objection);
        return;
    }
    FOR_EACH (unit, units) {
        // Sources of one command share their include path, so they cannot each have their own headers.
        const Request request = {.source = (*unit)->source,
                                 .toolchain = &toolchain,
                                 .settings = honing.settings,
                                 .edit_headers = honing.edit_headers && units.count == 1};
        hone_unit(build, honing, &request, *unit);
    }
}

static Finished run_with(const Build *build, ArgumentList arguments) {
    StringList command = {0};
    ADD_WORDS(build->arena, &command, build->nvcc);
    if (!add_arguments(build->arena, &command, arguments, build->scratch))
        return (Finished){.status = EXIT_FAILURE, .output = "", .errors = "cannot write an options file\n"};
    if (!build->time_limit)
        return run_captured(build->arena, command);
    const int seconds_left = build->time_limit - (int)(cuhone_now() - build->started);
    return run_with_limit(build->arena, command, seconds_left, build->scratch);
}

static bool is_out_of_time(const Build *build, const Finished *finished) {
    return build->time_limit && finished->status == EXIT_OUT_OF_TIME;
}

static const char *first_error(Arena *arena, const char *log) {
    const StringList lines = split_at(arena, log, '\n');
    FOR_EACH (line, lines)
        if (strstr(*line, "error") || strstr(*line, "fatal") || strstr(*line, "undefined reference"))
            return *line;
    return lines.count ? lines.items[0] : "nvcc gave no reason";
}

static RemarkList without_applied(Arena *arena, RemarkList remarks) {
    RemarkList kept = {0};
    FOR_EACH (remark, remarks)
        if (remark->kind != REMARK_APPLIED)
            APPEND(arena, kept, *remark);
    return kept;
}

static void withdraw_rewrites(Arena *arena, Unit *unit, const char *why) {
    Remark fault = driver_remark(REMARK_FAULT, why);
    FOR_EACH (kernel, unit->outcome.kernels) {
        if (!kernel->twins.count)
            continue;
        KernelReport unchanged = {
            .name = kernel->name, .at = kernel->at, .remarks = without_applied(arena, kernel->remarks)};
        add_remark(arena, &unchanged.remarks,
                   (Remark){.kind = REMARK_MISSED, .pass = "driver", .at = kernel->at},
                   "the rewrite was withdrawn, because the rewritten file could not be compiled");
        *kernel = unchanged;
    }
    fault.at = unit->at;
    unit->outcome.remarks = without_applied(arena, unit->outcome.remarks);
    APPEND(arena, unit->outcome.remarks, fault);
    unit->outcome.files = (EditedFileList){0};
}

// Returns NULL, or why the edited files could not be compiled.
static const char *compile_mirror(Build *build, EditedFileList edited, StringList user_files,
                                  Finished *finished) {
    Arena *arena = build->arena;
    Mirror mirror;
    if (!create_mirror(arena, &mirror, build->scratch, build->arguments, edited, user_files))
        return arena_format(arena, "cannot write the rewritten source: %s", strerror(errno));
    ArgumentList arguments = mirror_arguments(&mirror, build->arguments);
    const DependencyFileList dependencies = divert_dependencies(arena, &arguments, build->scratch);
    *finished = run_with(build, arguments);
    if (is_out_of_time(build, finished))
        return describe_timeout(arena, build->time_limit);
    if (!unmirror_dependencies(&mirror, dependencies))
        return arena_format(arena, "cannot write the dependency file: %s", strerror(errno));
    finished->output = unmirror_text(&mirror, finished->output);
    finished->output_size = strlen(finished->output);
    finished->errors = unmirror_text(&mirror, finished->errors);
    if (finished->status != 0) {
        text_add(&build->log, finished->errors);
        return arena_format(arena, "nvcc rejected the rewritten source: %s",
                            first_error(arena, finished->errors));
    }
    return NULL;
}

bool compile_honed(Build *build, Finished *finished) {
    EditedFileList edited = {0};
    StringList user_files = {0};
    FOR_EACH (unit, build->units) {
        FOR_EACH (file, unit->outcome.files)
            APPEND(build->arena, edited, *file);
        add_word_list(build->arena, &user_files, unit->outcome.user_files);
    }
    if (!edited.count)
        return false;
    const char *failure = compile_mirror(build, edited, user_files, finished);
    FOR_EACH (unit, build->units)
        if (failure && unit->outcome.files.count)
            withdraw_rewrites(build->arena, unit, failure);
    return !failure;
}

StringList original_command(const Build *build) {
    StringList command = {0};
    if (build->launcher)
        APPEND(build->arena, command, build->launcher);
    APPEND(build->arena, command, build->nvcc);
    add_word_list(build->arena, &command, build->words);
    return command;
}

Finished check_original(const Build *build) {
    const Finished unchecked = {.output = "", .errors = ""};
    if (!build->scratch)
        return unchecked;
    ArgumentList arguments = {0};
    APPEND(build->arena, arguments, make_argument(build->arena, ROLE_OUTPUT_FOLDER, "-odir", build->scratch));
    FOR_EACH (argument, build->arguments) {
        if (argument->role != ROLE_OUTPUT && argument->role != ROLE_OUTPUT_FOLDER &&
            argument->role != ROLE_DEPENDENCY_FILE)
            APPEND(build->arena, arguments, *argument);
    }
    const Finished finished = run_with(build, arguments);
    return is_out_of_time(build, &finished) ? unchecked : finished;
}

bool has_fault(const Build *build) {
    return remarks_of_kind(build->arena, build_report(build), REMARK_FAULT).count > 0;
}

Report build_report(const Build *build) {
    Report report = {0};
    FOR_EACH (unit, build->units)
        add_to_report(build->arena, &report, unit->outcome);
    return report;
}
