#include "tool/cli/options.h"

#include "tool/nvcc/arguments.h"
#include "tool/system/files.h"
#include "tool/system/words.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TIME_LIMIT = 300, LONGEST_TIME_LIMIT = 86400 };

typedef enum {
    OPTION_ARCH,
    OPTION_OBJECTIVE,
    OPTION_ONLY,
    OPTION_SKIP,
    OPTION_SET,
    OPTION_REORDER_SUMS,
    OPTION_DUMP,
    OPTION_REPORT,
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

static const struct {
    const char *name, *value, *help;
} OPTIONS[OPTION_COUNT] = {
    [OPTION_ARCH] = {"--arch", "sm_NN", "the architecture, as nvcc's -arch takes it"},
    [OPTION_OBJECTIVE] = {"--objective", "GOAL", "what to minimise: time (default), energy or edp"},
    [OPTION_ONLY] = {"--only", "PASS,...", "run only these passes"},
    [OPTION_SKIP] = {"--skip", "PASS,...", "leave these passes out"},
    [OPTION_SET] = {"--set", "PASS.PARAM=N", "fix a parameter, overruling the planner"},
    [OPTION_REORDER_SUMS] = {"--reorder-sums", NULL,
                             "allow floating-point sums to change order, and so bits"},
    [OPTION_DUMP] = {"--dump", "STAGE,...", "print the IR after lift, normal or a pass"},
    [OPTION_REPORT] = {"--report", "FILE", "write a .txt or .json report; - prints the text"},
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

void print_help(FILE *stream) {
    fputs("cuhone rewrites CUDA kernels into faster ones that give the same bits.\n\n"
          "Usage:\n"
          "  cuhone [OPTIONS] nvcc ARGS...                   compile as nvcc would, with faster kernels\n"
          "  cuhone opt FILE.cu [OPTIONS] [-- NVCC_FLAGS]    write the optimised source\n"
          "  cuhone doctor                                   check what is installed\n\n"
          "Options:\n",
          stream);
    for (int id = 0; id < OPTION_COUNT; id++) {
        enum { USAGE_WIDTH = 22 };
        if (id == OPTION_OUTPUT)
            fputs("\nOptions of opt:\n", stream);
        fprintf(stream, "  %s %-*s%s\n", OPTIONS[id].name, USAGE_WIDTH - (int)strlen(OPTIONS[id].name),
                OPTIONS[id].value ? OPTIONS[id].value : "", OPTIONS[id].help);
    }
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

static const char *add_report(Arena *arena, Options *options, const char *path) {
    const char *extension = path_extension(path);
    if (strcmp(path, "-") != 0 && strcmp(extension, ".txt") != 0 && strcmp(extension, ".json") != 0)
        return arena_format(arena, "'%s' should end in .txt or .json, or be -", path);
    APPEND(arena, options->reports, path);
    return NULL;
}

static const char *set_time_limit(Arena *arena, Options *options, const char *text) {
    char *end = NULL;
    const long seconds = strtol(text, &end, 10);
    if (*end || seconds < 1 || seconds > LONGEST_TIME_LIMIT)
        return arena_format(arena, "'%s' is not a number of seconds from 1 to %d", text, LONGEST_TIME_LIMIT);
    options->time_limit = (int)seconds;
    return NULL;
}

static const char *apply_option(Arena *arena, Options *options, OptionId id, const char *value) {
    switch (id) {
    case OPTION_ARCH: return set_architecture(arena, options, value);
    case OPTION_OBJECTIVE: return settings_objective(arena, &options->settings, value);
    case OPTION_ONLY: return settings_only(arena, &options->settings, value);
    case OPTION_SKIP: return settings_skip(arena, &options->settings, value);
    case OPTION_SET: return settings_set(arena, &options->settings, value);
    case OPTION_DUMP: return settings_dump(arena, &options->settings, value);
    case OPTION_REPORT: return add_report(arena, options, value);
    case OPTION_TIME_LIMIT: return set_time_limit(arena, options, value);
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

// OPTION_COUNT if there is none.
static OptionId find_option(const char *word) {
    if (!strcmp(word, "-h"))
        return OPTION_HELP;
    for (int id = 0; id < OPTION_COUNT; id++) {
        const char *rest = after_prefix(word, OPTIONS[id].name);
        if (rest && (!*rest || *rest == '='))
            return (OptionId)id;
    }
    return OPTION_COUNT;
}

// Reads the option at `*next`, and moves past it.
static const char *read_option(Arena *arena, Options *options, StringList arguments, int *next) {
    const char *word = arguments.items[(*next)++];
    const OptionId id = find_option(word);
    if (id == OPTION_COUNT)
        return arena_format(arena, "unknown option '%s'; nvcc's flags go after `%s`, and --help lists ours",
                            word, options->command == COMMAND_OPT ? "--" : "nvcc");
    const char *name = OPTIONS[id].name;
    if (id >= OPTION_OUTPUT && options->command != COMMAND_OPT)
        return arena_format(arena, "%s is an option of `cuhone opt`, and goes after `opt`", name);

    const char *equals = strchr(word, '=');
    if (equals && !OPTIONS[id].value)
        return arena_format(arena, "%s takes no value", name);
    const char *value = equals ? equals + 1 : "";
    if (OPTIONS[id].value && !equals && *next < arguments.count)
        value = arguments.items[(*next)++];
    if (OPTIONS[id].value && !*value)
        return arena_format(arena, "%s needs a value: %s %s", name, name, OPTIONS[id].value);
    const char *mistake = apply_option(arena, options, id, value);
    return mistake ? arena_format(arena, "%s: %s", name, mistake) : NULL;
}

static const char *read_operand(Arena *arena, Options *options, const char *word) {
    if (options->command == COMMAND_OPT && !options->source) {
        options->source = word;
    } else if (options->command != COMMAND_NONE) {
        return arena_format(arena, "unexpected argument '%s'", word);
    } else if (!strcmp(word, "opt")) {
        options->command = COMMAND_OPT;
    } else if (!strcmp(word, "doctor")) {
        options->command = COMMAND_DOCTOR;
    } else if (names_nvcc(word)) {
        options->command = COMMAND_NVCC;
        options->nvcc = word;
    } else {
        return arena_format(arena, "unknown command '%s'; the commands are opt, nvcc and doctor", word);
    }
    return NULL;
}

static const char *check_opt(const Options *options) {
    if (!options->source)
        return "opt needs a source: cuhone opt FILE.cu";
    if (options->output && options->output_folder)
        return "give either -o or --out-dir, not both";
    return NULL;
}

static bool takes_more_options(Command command) {
    return command == COMMAND_NONE || command == COMMAND_OPT || command == COMMAND_DOCTOR;
}

const char *parse_options(Arena *arena, Options *options, StringList arguments) {
    *options = (Options){.time_limit = DEFAULT_TIME_LIMIT};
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
    return options->command == COMMAND_OPT ? check_opt(options) : NULL;
}
