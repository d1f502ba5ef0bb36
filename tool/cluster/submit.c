// cuhone submit: places the jobs of a job file through Slurm, or on this machine's GPUs.
#include "tool/cli/subcommands.h"
#include "tool/cluster/explain.h"
#include "tool/cluster/follow.h"
#include "tool/cluster/local.h"
#include "tool/cluster/monitor.h"
#include "tool/cluster/order.h"

#include <stdlib.h>

typedef struct {
    Batch batch;
    Following following;
    bool is_dry_run, resumes;
    const char *order;
} Submission;

enum { DRY_RUN = SITE_FLAG_COUNT, DETACH, RESUME, CANCEL, POLL, ON_NODE };

static const Flag flags[] = {
    SITE_FLAGS,
    [DRY_RUN] = {"--dry-run", NULL, "explain each choice and each rejected node, and submit nothing"},
    [DETACH] = {"--detach", NULL, "return once Slurm has the jobs"},
    [RESUME] = {"--resume", NULL, "take up the last submission of these jobs"},
    [CANCEL] = {"--cancel", NULL, "cancel the last submission of these jobs"},
    [POLL] = {"--poll", "SECONDS", "the time between two looks at Slurm (10)"},
    [ON_NODE] = {"--on-node", "ORDER", "what Slurm runs on a node; not for use by hand"},
};

static const char *apply(Arena *arena, void *context, int flag, const char *value) {
    Submission *submission = context;
    switch (flag) {
    case DRY_RUN: submission->is_dry_run = true; return NULL;
    case DETACH: submission->following.detaches = true; return NULL;
    case RESUME: submission->resumes = true; return NULL;
    case CANCEL: submission->resumes = submission->following.cancels = true; return NULL;
    case POLL: return read_number(arena, value, 0.1, 600, &submission->following.poll_seconds);
    case ON_NODE: submission->order = value; return NULL;
    default: return apply_site_flag(arena, &submission->batch.site, flag, value);
    }
}

static const Syntax syntax = {
    "submit [OPTIONS] JOBS [-- SBATCH_OPTIONS]",
    "Places each job on a node that it fits, that is reliable and rested, and that suits its class, and "
    "follows\n"
    "the jobs until they end. Without Slurm it uses this machine's GPUs, and what follows -- is for cuhone "
    "run.",
    flags,
    COUNT_OF(flags),
    apply,
};

static const char *check_usage(Arena *arena, Submission *submission, Operands operands) {
    if (operands.words.count != 1)
        return "name one job file: cuhone submit JOBS";
    if (submission->is_dry_run && submission->resumes)
        return "--dry-run explains a new submission, and goes with neither --resume nor --cancel";
    const char *mistake = settle_site(arena, &submission->batch.site);
    if (!mistake && submission->batch.site.is_local &&
        (submission->following.detaches || submission->following.cancels))
        return "--detach and --cancel need Slurm, but sbatch is not on PATH or --local is given";
    return mistake;
}

static const char *read_batch(Arena *arena, const char *path, Batch *batch) {
    JobList jobs = {0};
    JobNeeds *needs = NULL;
    const char *error = read_job_file(arena, path, &jobs) ?: find_needs(arena, path, jobs, &needs);
    for (int i = 0; !error && i < jobs.count; i++)
        APPEND(arena, batch->jobs, (BatchJob){.job = &jobs.items[i], .number = i + 1, .needs = needs[i]});
    return error;
}

static int submit(Arena *arena, Submission *submission, const char *path) {
    Batch *batch = &submission->batch;
    const char *mistake = read_batch(arena, path, batch);
    if (mistake)
        return print_mistake("%s", mistake);
    NodeList nodes = {0};
    const char *error = survey_for_jobs(arena, &batch->site, !submission->is_dry_run, &nodes);
    if (error)
        return print_error("%s", error);

    const Choice *choices = place_batch(arena, batch, nodes, submission->is_dry_run);
    if (submission->is_dry_run)
        print_choices(arena, batch, nodes, choices);
    fflush(stdout);
    if (!submission->resumes && refuse_misfits(arena, path, batch, nodes, choices))
        return print_error(
            "nothing was submitted; change those jobs' needs, or correct a GPU with cuhone nodes --import");
    if (submission->is_dry_run)
        return EXIT_SUCCESS;
    error = open_batch(arena, batch, submission->resumes);
    if (error)
        return print_error("%s", error);
    return batch->site.is_local ? run_batch_here(arena, batch, submission->resumes)
                                : follow_batch(batch, submission->following);
}

int run_submit(Arena *arena, StringList arguments) {
    Submission submission = {.batch.site = default_site(), .following.poll_seconds = 10};
    Operands operands;
    const int status = read_flags(arena, &syntax, &submission, arguments, &operands);
    if (status != CARRY_ON)
        return status;
    if (submission.order)
        return carry_out_order(arena, submission.order);
    const char *mistake = check_usage(arena, &submission, operands);
    if (mistake)
        return print_mistake("%s", mistake);
    if (submission.batch.site.is_local)
        hold_signals();
    submission.batch.passed_on = operands.program;
    return submit(arena, &submission, operands.words.items[0]);
}
