// cuhone run: checks everything that can be checked, then runs the jobs and reports on them.
#include "tool/cli/subcommands.h"
#include "tool/jobs/progress.h"
#include "tool/jobs/summary.h"
#include "tool/report/phrases.h"
#include "tool/system/files.h"
#include "tool/system/process.h"
#include "tool/system/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// If we were started without one, the journal would take its number, and get what is printed.
static void fill_standard_streams(void) {
    int nothing = 0;
    while ((nothing = open("/dev/null", O_RDWR)) >= 0 && nothing <= STDERR_FILENO)
        continue;
    if (nothing >= 0)
        close(nothing);
}

static bool input_is_file(void) {
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

// Leaves `jobs` empty and opens the feed if they are still to come.
static const char *read_batch(Batch *batch, JobList *jobs) {
    Arena *arena = batch->arena;
    const char *file = batch->settings.file;
    if (file || input_is_file())
        return read_job_file(arena, file ?: "-", jobs);
    batch->feed =
        (Feed){.reader = {.arena = arena, .source = "<stdin>"}, .pending.arena = arena, .is_open = true};
    return NULL;
}

static const char *check_batch(const Batch *batch, JobGpuList gpus, JobList jobs) {
    Arena *arena = batch->arena;
    const RunSettings *settings = &batch->settings;
    FOR_EACH (job, jobs) {
        const char *cause = check_job_fits(arena, gpus, job);
        if (cause)
            return arena_format(arena, "%s:%d: job \"%s\" %s", settings->file ?: "<stdin>", job->line,
                                job->name, cause);
    }
    FOR_EACH (report, settings->reports)
        if (settings->file && is_same_file(*report, settings->file))
            return arena_format(arena, "--report: %s is the job file", *report);
    return NULL;
}

// The warden of a run that was killed holds the journal until it has killed the stages.
static const char *lock_some_journal(Batch *batch) {
    Arena *arena = batch->arena;
    const RunSettings *settings = &batch->settings;
    const bool has_folder = settings->file && is_file(settings->file) &&
                            !after_prefix(settings->file, "/dev/fd/") &&
                            strcmp(settings->file, "/dev/stdin") != 0;
    const char *path =
        settings->journal ?: arena_format(arena, "%s.journal", has_folder ? settings->file : "cuhone");
    const bool may_move = !settings->journal && !settings->resumes;
    if (lock_journal(&batch->journal, path, may_move ? 0.1 : 2))
        return NULL;
    if (errno == EWOULDBLOCK && !may_move)
        return arena_format(arena, "another cuhone run is using the journal %s", path);
    if (errno == EWOULDBLOCK &&
        lock_journal(&batch->journal, arena_format(arena, "%s.%d", path, (int)getpid()), 0)) {
        tell(batch, "another cuhone run is using %s; this one's journal is %s", path, batch->journal.path);
        return NULL;
    }
    return arena_format(arena,
                        "cannot write the journal %s: %s; move it with --journal FILE, or use --no-journal",
                        path, strerror(errno));
}

// Forgetting --resume must not cost the record of what was done.
static const char *keep_if_unfinished(Batch *batch) {
    Arena *arena = batch->arena;
    const Journal *journal = &batch->journal;
    const JobList jobs = journal_jobs(journal);
    int unfinished = 0;
    FOR_EACH (job, jobs)
        unfinished += stage_from(job, journal_progress(journal, job->name)) != STAGE_COUNT;
    if (!unfinished)
        return NULL;
    size_t size = 0;
    lseek(journal->file, 0, SEEK_SET);
    const char *text = read_descriptor(arena, journal->file, &size),
               *copy = arena_format(arena, "%s.old", journal->path);
    const mode_t mask = umask(S_IRWXG | S_IRWXO);
    const bool is_kept = text && write_file(arena, copy, text, size);
    umask(mask);
    if (!is_kept)
        return arena_format(arena, "cannot keep the last journal as %s: %s", copy, strerror(errno));
    tell(batch, "starting over, since there is no --resume; the last run left %s, and its journal is now %s",
         counted(arena, unfinished, "job"), copy);
    return NULL;
}

static const char *open_journal(Batch *batch) {
    if (batch->settings.keeps_no_journal)
        return NULL;
    batch->journal.syncs = batch->settings.syncs;
    const char *problem = lock_some_journal(batch) ?: read_journal(&batch->journal);
    if (problem || batch->settings.resumes)
        return problem;
    return keep_if_unfinished(batch) ?: empty_journal(&batch->journal);
}

static const char *open_gpus(Batch *batch) {
    const JobGpuList gpus = batch->schedule.gpus;
    if (!batch->settings.slots && !gpus.items[0].device)
        tell(batch, "found no GPU, so one slot stands in; --slots N gives more");
    FOR_EACH (gpu, gpus) {
        const char *problem = open_gpu_lock(batch->arena, &gpu->lock, gpu->name);
        if (problem)
            return problem;
        gpu->meter = gpu->device ? cuhone_start_energy_meter(gpu->device, NULL) : NULL;
    }
    return NULL;
}

static int exit_status(Batch *batch) {
    const Journal *journal = &batch->journal;
    if (journal->write_error)
        print_error("cannot write the journal %s: %s; no further stage was started", journal->path,
                    strerror(journal->write_error));
    if (journal->file >= 0 && batch->counts[TASK_UNFINISHED] + batch->counts[TASK_FAILED])
        tell(batch, "to go on, run again with --resume; the journal is %s", journal->path);
    if (batch->interruption)
        return EXIT_SIGNAL_BASE + batch->interruption;
    return journal->write_error || batch->counts[TASK_FAILED] || batch->feed.refusals ? EXIT_FAILURE
                                                                                      : EXIT_SUCCESS;
}

static int run_and_report(Batch *batch, JobList jobs, int signals) {
    const char *problem = open_gpus(batch);
    if (problem)
        return print_error("%s", problem);
    batch->start = batch->last_news = cuhone_seconds();
    accept_jobs(batch, batch->settings.file ? jobs : journal_jobs(&batch->journal));
    if (!batch->settings.file)
        accept_arrivals(batch, jobs);
    run_batch(batch, signals);
    batch->end = cuhone_seconds();
    const bool reported = report_on_batch(batch);
    return exit_status(batch) ?: reported ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const char *prepare(Batch *batch) {
    Arena *arena = batch->arena;
    const RunSettings *settings = &batch->settings;
    if (settings->logs && !make_folders(arena, settings->logs))
        return arena_format(arena, "cannot make the folder %s: %s", settings->logs, strerror(errno));
    const char *problem =
        add_limit_settings(arena, &settings->limits, &(StringList){0}) ?: open_journal(batch);
    if (!problem &&
        !open_children(arena, &batch->children, most_stages(&batch->schedule), settings->grace_seconds))
        return arena_format(arena, "cannot start a process: %s", strerror(errno));
    return problem;
}

int run_jobs(Arena *arena, StringList arguments) {
    Batch *batch = NEW(arena, Batch);
    *batch = (Batch){arena, .journal = {arena, .file = -1}};
    int status = read_run_settings(arena, &batch->settings, arguments);
    if (status != CARRY_ON)
        return status;
    fill_standard_streams();
    JobList jobs = {0};
    const char *mistake = read_batch(batch, &jobs);
    if (mistake)
        return print_mistake("%s", mistake);

    const int signals = catch_signals();
    if (signals < 0)
        return print_error("cannot watch for signals: %s", strerror(errno));
    const JobGpuList gpus = find_job_gpus(arena, batch->settings.slots, batch->settings.slot_memory_mib);
    mistake = check_batch(batch, gpus, jobs);
    if (mistake)
        return print_mistake("%s", mistake);
    open_schedule(arena, &batch->schedule, gpus, batch->settings.most_depth);

    const char *problem = prepare(batch);
    status = problem ? print_error("%s", problem) : run_and_report(batch, jobs, signals);
    if (!problem)
        close_children(&batch->children);
    FOR_EACH (gpu, gpus)
        cuhone_stop_energy_meter(gpu->meter);
    close_journal(&batch->journal);
    close_job_reader(&batch->feed.reader);
    return status;
}
