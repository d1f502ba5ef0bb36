#include "tool/cluster/order.h"

#include "tool/cli/flags.h"
#include "tool/cluster/monitor.h"
#include "tool/cluster/slurm.h"
#include "tool/system/files.h"
#include "tool/system/process.h"
#include "tool/system/scratch.h"
#include "tool/system/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { ORDER_FORMAT = 1 };

#define LAYOUT "{si ss ss si sf ss si so}"
#define FIELDS(of)                                                                                           \
    "format", of format, "history", of order->history_folder, "batch", of order->batch, "number",            \
        of order->number, "overheat_celsius", of order->overheat_celsius, "unfit", of order->unfit,          \
        "fitting_nodes", of order->fitting_nodes, "job", of description

const char *batches_of(Arena *arena, const char *history_folder) {
    return path_join(arena, history_folder, "batches");
}

const char *path_for_job(Arena *arena, const JobOrder *order, const char *extension) {
    return arena_format(arena, "%s/%s/%d.%s", batches_of(arena, order->history_folder), order->batch,
                        order->number, extension);
}

bool write_job_order(Arena *arena, const JobOrder *order, const Job *job) {
    const int format = ORDER_FORMAT;
    json_t *description = job_to_json(job);
    json_t *object = json_pack(LAYOUT, FIELDS());
    errno = EILSEQ;
    const bool written = json_dump_file(object, path_for_job(arena, order, "order"), 0) == 0;
    json_decref(object);
    return written;
}

static AttemptNote attempt_job(Arena *arena, const JobOrder *order, const char *job_file) {
    GpuMonitor monitor = {.gpu = allocated_gpu(arena),
                          .note = {
                              .batch = order->batch,
                              .job = order->number,
                              .attempt = arena_format(arena, "%s.%s", getenv("SLURM_JOB_ID"),
                                                      getenv("SLURM_RESTART_COUNT") ?: "0"),
                              .node = this_node_name(arena),
                          }};
    if (has_gpu_driver() && !cuhone_gpu_count(NULL))
        monitor.note.fault = diagnose_node(arena, (Symptoms){.is_lost = true}, order->overheat_celsius);
    Vigil vigil = {order->history_folder, order->overheat_celsius, true, {&monitor, 1}};
    StringList command = run_command_for(arena, job_file);
    ADD_WORDS(arena, &command, "--no-journal", "--quiet");
    run_monitored(arena, &vigil, command);
    return monitor.note;
}

// Returns every node that has failed the job so far, each followed by a comma.
static const char *avoid_node(Arena *arena, const JobOrder *order, const char *node) {
    const char *path = path_for_job(arena, order, "avoid");
    FILE *file = fopen(path, "ae");
    if (file) {
        fprintf(file, "%s,", node);
        fclose(file);
    }
    const char *avoided = read_file(arena, path, NULL);
    return avoided && *avoided ? avoided : arena_format(arena, "%s,", node);
}

// Slurm changes only a job that waits, so the requeue comes first. Its SIGTERM is held, and the job does not
// start again before this attempt has ended. A `cuhone submit` that follows the batch will choose better.
static int move_job(Arena *arena, const JobOrder *order, const char *avoided) {
    const char *id = getenv("SLURM_JOB_ID");
    fflush(NULL);
    const char *error = RUN_SLURM(arena, "scontrol", "requeue", id);
    if (!error && split_at(arena, avoided, ',').count < order->fitting_nodes)
        error = RUN_SLURM(arena, "scontrol", "update", arena_format(arena, "JobId=%s", id),
                          arena_format(arena, "ExcNodeList=%s%s", avoided, order->unfit));
    if (error)
        print_error("cannot move the job to another node: %s", error);
    return EXIT_NODE_FAULT;
}

static void deliver(Arena *arena, const JobOrder *order, const AttemptNote *note) {
    if (!deliver_note(arena, order->history_folder, note))
        print_error("cannot write in %s: %s", inbox_of(arena, order->history_folder), strerror(errno));
}

// The note is kept before it is sent, for a node may die between a job's end and Slurm's learning of it.
static int conclude(Arena *arena, const JobOrder *order, AttemptNote note) {
    const char *avoided = NULL;
    if (note.verdict == VERDICT_NODE_FAULT) {
        print_error("node %s is at fault: %s", note.node, note.fault);
        avoided = avoid_node(arena, order, note.node);
        if (split_at(arena, avoided, ',').count >= MOST_FAULTS) {
            print_error("the job has met %d faults, and is not moved again", MOST_FAULTS);
            note.verdict = VERDICT_FAILED;
        }
    }
    if (note.verdict == VERDICT_DONE || note.verdict == VERDICT_FAILED)
        write_attempt_note(arena, path_for_job(arena, order, "ended"), &note);
    deliver(arena, order, &note);
    if (note.verdict == VERDICT_NODE_FAULT)
        return move_job(arena, order, avoided);
    return note.verdict == VERDICT_DONE ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_once(Arena *arena, const JobOrder *order, const json_t *description) {
    AttemptNote note = {0};
    if (read_attempt_note(arena, path_for_job(arena, order, "ended"), &note))
        return conclude(arena, order, note);
    const Scratch scratch = open_scratch(arena);
    const char *job_file = scratch.path ? path_join(arena, scratch.path, "job.json") : NULL;
    const int status = job_file && json_dump_file(description, job_file, 0) == 0
                           ? conclude(arena, order, attempt_job(arena, order, job_file))
                           : print_error("cannot write a temporary file: %s", strerror(errno));
    close_scratch(scratch);
    return status;
}

static bool unpack_order(json_t *object, JobOrder *order, json_t **job) {
    int format = 0;
    json_t *description = NULL;
    const bool is_sound = json_unpack(object, LAYOUT, FIELDS(&)) == 0 && format == ORDER_FORMAT;
    *job = description;
    return is_sound;
}

int carry_out_order(Arena *arena, const char *path) {
    if (!getenv("SLURM_JOB_ID"))
        return print_mistake("--on-node is for the jobs that cuhone submit gives to Slurm");
    hold_signals();
    JobOrder order = {0};
    json_t *object = json_load_file(path, 0, NULL), *job = NULL;
    const int status =
        unpack_order(object, &order, &job)
            ? run_once(arena, &order, job)
            : print_error(
                  "%s is missing, damaged or from a newer cuhone; the history must be in a folder that "
                  "the nodes share, and --cluster-history names one",
                  path);
    json_decref(object);
    return status;
}
