#include "tool/cli/options.h"

#include "tool/cli/subcommands.h"
#include "tool/devices.h"
#include "tool/nvcc/arguments.h"
#include "tool/report/write.h"
#include "tool/system/process.h"
#include "tool/system/words.h"
#include "tool/tune/profile_file.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TIME_LIMIT = 300, LONGEST_TIME_LIMIT = 86400, MOST_CANDIDATES = 256 };

typedef enum {
    OPTION_ARCH,
    OPTION_OBJECTIVE,
    OPTION_ONLY,
    OPTION_SKIP,
    OPTION_SET,
    OPTION_PROFILE,
    OPTION_CANDIDATES,
    OPTION_DEVICE,
    OPTION_REORDER_SUMS,
    OPTION_DUMP, // from here on, none bears on the rewritten source
    OPTION_REPORT,
    OPTION_REPORT_BESIDE,
    OPTION_REMARKS,
    OPTION_STRICT,
    OPTION_TIME_LIMIT,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_OUTPUT, // from here on, for `opt` only
    OPTION_OUT_DIR,
    OPTION_DIFF,
    OPTION_BUILD_DIR,
    OPTION_NVCC,
    OPTION_COUNT
} OptionId;

static const Flag OPTIONS[OPTION_COUNT] = {
    [OPTION_ARCH] = {"--arch", "sm_NN", "the architecture, as nvcc's -arch takes it"},
    [OPTION_OBJECTIVE] = {"--objective", "GOAL", "what to minimise: time (default), energy or edp"},
    [OPTION_ONLY] = {"--only", "PASS,...", "run only these passes"},
    [OPTION_SKIP] = {"--skip", "PASS,...", "leave these passes out"},
    [OPTION_SET] = {"--set", "PASS.PARAM=N", "fix a parameter, overruling the planner"},
    [OPTION_PROFILE] = {"--profile", "FILE", "prefer what `cuhone tune` measured to the model's choice"},
    [OPTION_CANDIDATES] = {"--candidates", "N", "make a build for `cuhone tune`, with N twins to try"},
    [OPTION_DEVICE] = {"--device", "FILE", "plan for the GPU that `cuhone calibrate` measured"},
    [OPTION_REORDER_SUMS] = {"--reorder-sums", NULL,
                             "allow floating-point sums to change order, and so bits"},
    [OPTION_DUMP] = {"--dump", "STAGE,...", "print the IR after lift, normal or a pass"},
    [OPTION_REPORT] = {"--report", "FILE", "write a report in the format of its extension; - prints text"},
    [OPTION_REPORT_BESIDE] = {"--report-beside", "SUFFIX",
                              "write a report named as nvcc's output plus SUFFIX"},
    [OPTION_REMARKS] = {"--remarks", NULL, "print what was and was not rewritten, as a compiler would"},
    [OPTION_STRICT] = {"--strict", NULL, "fail instead of falling back when cuhone goes wrong"},
    [OPTION_TIME_LIMIT] = {"--time-limit", "SECONDS", "give up on a source after this long (default 300)"},
    [OPTION_HELP] = {"--help", NULL, "print this text"},
    [OPTION_VERSION] = {"--version", NULL, "print the version"},
    [OPTION_OUTPUT] = {"-o", "FILE", "write the source here instead of to standard output"},
    [OPTION_OUT_DIR] = {"--out-dir", "DIR", "write the source and its headers into this folder"},
    [OPTION_DIFF] = {"--diff", NULL, "print the changes as a patch"},
    [OPTION_BUILD_DIR] = {"-p", "BUILD_DIR", "take nvcc and its flags from compile_commands.json"},
    [OPTION_NVCC] = {"--nvcc", "PATH", "use this nvcc"},
};

static const Flag VARIABLES[] = {
    {"CUHONE_OPTIONS", NULL, "options for `cuhone nvcc`, read before its own"},
    {"CUHONE_NVCC", NULL, "the compiler that a plain `nvcc` stands for"},
    {"CUHONE_CACHE", NULL, "on (default) or off"},
    {"CUHONE_CACHE_DIR", NULL, "the cache's folder (default ~/.cache/cuhone)"},
    {"CUHONE_CACHE_MIB", NULL, "the cache's limit in MiB (default 2048)"},
};

void print_help(FILE *stream) {
    fputs("cuhone rewrites CUDA kernels into faster ones that give the same bits.\n\n"
          "Usage:\n"
          "  cuhone [OPTIONS] nvcc ARGS...                   compile as nvcc would, with faster kernels\n"
          "  cuhone opt FILE.cu [OPTIONS] [-- NVCC_FLAGS]    write the optimised source\n"
          "  cuhone doctor                                   check what is installed\n",
          stream);
    print_subcommands(stream);
    fputs("\nOptions of nvcc and opt (the other commands take --help):\n", stream);
    print_flags(stream, OPTIONS, OPTION_OUTPUT);
    fputs("\nOptions of opt:\n", stream);
    print_flags(stream, OPTIONS + OPTION_OUTPUT, OPTION_COUNT - OPTION_OUTPUT);
    fputs("\nEnvironment:\n", stream);
    print_flags(stream, VARIABLES, COUNT_OF(VARIABLES));
    fputs("\nPasses:", stream);
    for (int pass = 0; pass < PASS_COUNT; pass++)
        fprintf(stream, " %s", pass_name((PassId)pass));
    fputc('\n', stream);
}

static const char *set_architecture(Arena *arena, Options *options, const char *name) {
    options->architecture = name;
    const char *version =
        after_prefix(name, "sm_") ? after_prefix(name, "sm_") : after_prefix(name, "compute_");
    if ((version && strspn(version, "0123456789") >= 2) || !strcmp(name, "native") || !strcmp(name, "all") ||
        !strcmp(name, "all-major"))
        return NULL;
    return arena_format(arena, "'%s' is not an architecture such as sm_90, native, all or all-major", name);
}

static const char *apply_option(Arena *arena, void *context, int id, const char *value) {
    Options *options = context;
    if (id < OPTION_DUMP)
        ADD_WORDS(arena, &options->setting_words, OPTIONS[id].name, value);
    switch ((OptionId)id) {
    case OPTION_ARCH: return set_architecture(arena, options, value);
    case OPTION_OBJECTIVE: return settings_objective(arena, &options->settings, value);
    case OPTION_ONLY: return settings_only(arena, &options->settings, value);
    case OPTION_SKIP: return settings_skip(arena, &options->settings, value);
    case OPTION_SET: return settings_set(arena, &options->settings, value);
    case OPTION_DUMP: return settings_dump(arena, &options->settings, value);
    case OPTION_REPORT: APPEND(arena, options->reports, value); return check_report_path(arena, value);
    case OPTION_REPORT_BESIDE:
        APPEND(arena, options->report_suffixes, value);
        return strchr(value, '/') || !strcmp(value, "-")
                   ? "give the end of a file's name, such as .cuhone.json"
                   : check_report_path(arena, value);
    case OPTION_REMARKS: options->remarks = true; break;
    case OPTION_TIME_LIMIT: return read_count(arena, value, 1, LONGEST_TIME_LIMIT, &options->time_limit);
    case OPTION_PROFILE: options->settings.profile = value; return read_profile(arena, value, &(Profile){0});
    case OPTION_CANDIDATES:
        return read_count(arena, value, 1, MOST_CANDIDATES, &options->settings.candidates);
    case OPTION_DEVICE:
        options->settings.device_file = value;
        return read_device(arena, value, &(CuhoneDevice){0});
    case OPTION_REORDER_SUMS: options->settings.reorder_sums = true; break;
    case OPTION_STRICT: options->strict = true; break;
    case OPTION_HELP: options->command = COMMAND_HELP; break;
    case OPTION_VERSION: options->command = COMMAND_VERSION; break;
    case OPTION_OUTPUT: options->output = value; break;
    case OPTION_OUT_DIR: options->output_folder = value; break;
    case OPTION_DIFF: options->diff = true; break;
    case OPTION_BUILD_DIR: options->build_folder = value; break;
    case OPTION_NVCC: options->nvcc = value; break;
    case OPTION_COUNT: break;
    }
    return NULL;
}

// Reads the option at `*next`, and moves past it.
static const char *read_option(Arena *arena, Options *options, StringList arguments, int *next) {
    static const Syntax syntax = {.flags = OPTIONS, .flag_count = OPTION_COUNT, .apply = apply_option};
    const char *word = arguments.items[*next];
    if (!strcmp(word, "-h"))
        return apply_option(arena, options, OPTION_HELP, "");
    const int id = find_flag(&syntax, word);
    if (id < 0)
        return arena_format(arena, "unknown option '%s'; nvcc's flags go after `%s`, and --help lists ours",
                            word, options->command == COMMAND_OPT ? "--" : "nvcc");
    if (id >= OPTION_OUTPUT && options->command != COMMAND_OPT)
        return arena_format(arena, "%s is an option of `cuhone opt`, and goes after `opt`", OPTIONS[id].name);
    return read_flag(arena, &syntax, options, arguments, next);
}

static const char *read_operand(Arena *arena, Options *options, const char *word) {
    if (options->command == COMMAND_OPT && !options->source) {
        options->source = word;
    } else if (options->command != COMMAND_NONE) {
        return arena_format(arena, "unexpected argument '%s'", word);
    } else if (options->launcher && !names_nvcc(word)) {
        return arena_format(arena, "nvcc has to follow %s, not '%s'", options->launcher, word);
    } else if (names_compiler_cache(word)) {
        options->launcher = word;
    } else if (!strcmp(word, "opt")) {
        options->command = COMMAND_OPT;
    } else if (!strcmp(word, "doctor")) {
        options->command = COMMAND_DOCTOR;
    } else if (names_nvcc(word)) {
        options->command = COMMAND_NVCC;
        options->nvcc = word;
    } else {
        return arena_format(arena, "unknown command '%s'; --help lists the commands", word);
    }
    return NULL;
}

static const char *check_opt(const Options *options) {
    if (!options->source)
        return "opt needs a source: cuhone opt FILE.cu";
    if (options->output && options->output_folder)
        return "give either -o or --out-dir, not both";
    if (options->report_suffixes.count)
        return "--report-beside is an option of `cuhone nvcc`; give opt --report FILE";
    return NULL;
}

static bool takes_more_options(Command command) {
    return command == COMMAND_NONE || command == COMMAND_OPT || command == COMMAND_DOCTOR;
}

static const char *read_arguments(Arena *arena, Options *options, StringList arguments) {
    int next = 0;
    while (next < arguments.count && takes_more_options(options->command)) {
        const char *word = arguments.items[next];
        if (options->command == COMMAND_OPT && !strcmp(word, "--")) {
            next++;
            break;
        }
        const char *mistake = word[0] == '-' ? read_option(arena, options, arguments, &next)
                                             : read_operand(arena, options, arguments.items[next++]);
        if (mistake)
            return mistake;
    }
    for (; next < arguments.count; next++)
        APPEND(arena, options->nvcc_arguments, arguments.items[next]);
    return NULL;
}

static const char *read_environment(Arena *arena, Options *options) {
    const char *text = getenv("CUHONE_OPTIONS");
    const StringList words = split_shell_words(arena, text ? text : "");
    for (int next = 0; next < words.count;) {
        const char *word = words.items[next];
        const char *mistake = read_option(arena, options, words, &next);
        if (!mistake && options->command != COMMAND_NONE)
            mistake = arena_format(arena, "%s would keep nvcc from running", word);
        if (mistake)
            return arena_format(arena, "CUHONE_OPTIONS: %s", mistake);
    }
    return NULL;
}

const char *parse_options(Arena *arena, Options *options, StringList arguments) {
    const Options defaults = {.time_limit = DEFAULT_TIME_LIMIT};
    *options = defaults;
    const char *mistake = read_arguments(arena, options, arguments);
    if (!mistake && options->command == COMMAND_NVCC) {
        // Start again, so that the command line has the last word.
        *options = defaults;
        mistake = read_environment(arena, options);
        mistake = mistake ? mistake : read_arguments(arena, options, arguments);
    }
    if (!mistake && options->command == COMMAND_OPT)
        mistake = check_opt(options);
    const bool compiles = options->command == COMMAND_NVCC || options->command == COMMAND_OPT;
    return !mistake && compiles ? configure_cache(arena, &options->cache) : mistake;
}
