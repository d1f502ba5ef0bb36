#include "tool/jobs/settings.h"

#include "tool/jobs/file.h"
#include "tool/jobs/summary.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    RESUME,
    JOURNAL,
    NO_JOURNAL,
    SYNC,
    REPORT,
    LOGS,
    QUIET,
    TIMEOUT,
    RETRIES,
    GRACE,
    DEPTH,
    SLOTS,
    SLOT_MEMORY,
    LIMITS
};

static const Flag flags[] = {
    [RESUME] = {"--resume", NULL, "skip what the journal shows to be finished"},
    [JOURNAL] = {"--journal", "FILE", "keep the journal here; the default is JOBS.journal"},
    [NO_JOURNAL] = {"--no-journal", NULL, "keep none"},
    [SYNC] = {"--sync", NULL, "sync the disks after each stage, so that the journal outlasts a power cut"},
    [REPORT] = {"--report", "FILE", "write each job's result: .txt, .json, .html, or - (repeatable)"},
    [LOGS] = {"--logs", "DIR", "append each job's output to DIR/NAME.log"},
    [QUIET] = {"--quiet", NULL, "print only failures"},
    [TIMEOUT] = {"--timeout", "SECONDS", "for each stage of the jobs that set none"},
    [RETRIES] = {"--retries", "N", "for each stage of the jobs that set none; the default is 0"},
    [GRACE] = {"--grace", "SECONDS", "between SIGTERM and SIGKILL; the default is 3"},
    [DEPTH] = {"--max-depth", "N",
               "the most jobs fetched ahead, and stored at once, a GPU; the default is 8"},
    [SLOTS] = {"--slots", "N", "use N slots in place of GPUs"},
    [SLOT_MEMORY] = {"--slot-memory", "MIB", "let jobs share a slot, as they would a GPU of this size"},
    LIMIT_FLAGS,
};

static const char *apply(Arena *arena, void *context, int flag, const char *value) {
    RunSettings *settings = context;
    switch (flag) {
    case RESUME: settings->resumes = true; return NULL;
    case JOURNAL: settings->journal = value; return NULL;
    case NO_JOURNAL: settings->keeps_no_journal = true; return NULL;
    case SYNC: settings->syncs = true; return NULL;
    case REPORT: APPEND(arena, settings->reports, value); return check_summary_path(arena, value);
    case LOGS: settings->logs = value; return NULL;
    case QUIET: settings->quiet = true; return NULL;
    case TIMEOUT: return read_number(arena, value, 1e-3, 1e9, &settings->timeout_seconds);
    case RETRIES: return read_count(arena, value, 0, JOB_MOST_RETRIES, &settings->retries);
    case GRACE: return read_number(arena, value, 0, 3600, &settings->grace_seconds);
    case DEPTH: return read_count(arena, value, 1, 64, &settings->most_depth);
    case SLOTS: return read_count(arena, value, 1, 256, &settings->slots);
    case SLOT_MEMORY: return read_count(arena, value, 1, INT_MAX, &settings->slot_memory_mib);
    default: return read_limit(arena, &settings->limits, flag - LIMITS, value);
    }
}

static const Syntax syntax = {
    "run JOBS [OPTIONS]",
    "Pipelines jobs through this node's GPUs: one job's fetch and store overlap another's run.\n"
    "JOBS is a JSON file, or - for JSON Lines on standard input. Only \"run\" is required:\n\n"
    "  {\"jobs\": [{\"name\": \"a\", \"fetch\": [\"curl\", \"...\"], \"run\": [\"./app\"], "
    "\"store\": [\"cp\", \"...\"],\n             \"gpu_memory_mib\": 4000}]}",
    flags,
    COUNT_OF(flags),
    apply,
};

int read_run_settings(Arena *arena, RunSettings *settings, StringList arguments) {
    *settings = (RunSettings){.most_depth = 8, .grace_seconds = 3};
    Operands operands;
    const int status = read_flags(arena, &syntax, settings, arguments, &operands);
    if (status != CARRY_ON)
        return status;
    FOR_EACH (word, operands.program)
        APPEND(arena, operands.words, *word);
    if (operands.words.count > 1 || (!operands.words.count && isatty(STDIN_FILENO)))
        return print_mistake("run takes one job file, or - for standard input");
    if (settings->keeps_no_journal && (settings->resumes || settings->journal || settings->syncs))
        return print_mistake("--no-journal does not go with --resume, --journal or --sync");
    if (settings->slot_memory_mib && !settings->slots)
        return print_mistake("--slot-memory needs --slots");
    if (operands.words.count && strcmp(operands.words.items[0], "-") != 0)
        settings->file = operands.words.items[0];
    return CARRY_ON;
}
