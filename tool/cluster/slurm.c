#include "tool/cluster/slurm.h"

#include "passes/support/text.h"
#include "tool/system/process.h"
#include "tool/system/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool has_slurm(Arena *arena) {
    return find_program(arena, "sbatch", getenv("PATH")) != NULL;
}

const char *run_slurm(Arena *arena, StringList command, const char **output) {
    const Finished finished = run_captured(arena, command);
    if (output)
        *output = finished.output;
    if (!finished.status)
        return NULL;
    size_t length = strlen(finished.errors);
    while (length && isspace((unsigned char)finished.errors[length - 1]))
        length--;
    return arena_format(arena, "%s failed: %.*s", command.items[0], (int)length, finished.errors);
}

const char *run_slurm_words(Arena *arena, const char *const *null_terminated) {
    StringList command = {0};
    add_words(arena, &command, null_terminated);
    return run_slurm(arena, command, NULL);
}

// Fields may be empty. The last is free text, and may hold the separator.
static bool split_row(Arena *arena, const char *row, const char **fields, int count) {
    for (int i = 0; i < count - 1; i++) {
        const char *bar = strchr(row, '|');
        if (!bar)
            return false;
        fields[i] = arena_string(arena, row, (size_t)(bar - row));
        row = bar + 1;
    }
    fields[count - 1] = row;
    return true;
}

static bool starts_with_any(const char *text, const char *const *null_terminated) {
    while (*null_terminated && !after_prefix(text, *null_terminated))
        null_terminated++;
    return *null_terminated != NULL;
}

#define STARTS_WITH_ANY(text, ...) starts_with_any(text, (const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *type; // "" if it has none
    int count;
} Gres;

typedef LIST(Gres) GresList;

// The GPUs of "gpu:a100:2(S:0,1),mps:200,gpu:1".
static GresList parse_gpus(Arena *arena, const char *text) {
    Text plain = {.arena = arena};
    for (int depth = 0; *text; text++) {
        depth += *text == '(';
        if (!depth)
            text_add_bytes(&plain, text, 1);
        depth -= *text == ')';
    }
    GresList gpus = {0};
    const StringList entries = split_at(arena, text_string(&plain), ',');
    FOR_EACH (entry, entries) {
        const StringList parts = split_at(arena, *entry, ':');
        if (parts.count >= 2 && !strcmp(parts.items[0], "gpu"))
            APPEND(arena, gpus,
                   (Gres){parts.count > 2 ? parts.items[1] : "",
                          (int)strtol(parts.items[parts.count - 1], NULL, 10)});
    }
    return gpus;
}

static int count_gpus(GresList gpus) {
    int count = 0;
    FOR_EACH (gres, gpus)
        count += gres->count;
    return count;
}

// Sites that give their GPUs no type often name them in a feature.
static Card card_of(const char *type, StringList features) {
    const Card card = card_named(type);
    FOR_EACH (feature, features)
        if (!card.architecture && card_named(*feature).architecture)
            return card_described(*feature, 0, card.memory_mib);
    return card;
}

static void describe_gpus(Node *node, GresList gpus) {
    node->gpus = count_gpus(gpus);
    node->card = card_of(gpus.items[0].type, node->features);
    FOR_EACH (gres, gpus) {
        const Card card = card_of(gres->type, node->features);
        const int least_mib =
            card.memory_mib < node->card.memory_mib ? card.memory_mib : node->card.memory_mib;
        node->has_unlike_gpus |= strcmp(gres->type, gpus.items[0].type) != 0 || strstr(gres->type, "g.");
        if (card_generation(&card) < card_generation(&node->card))
            node->card = card;
        node->card.memory_mib = least_mib;
    }
}

// A suffix of the state says that the node does not respond (*), is in maintenance ($), reboots (@^) or saves
// power (~%#!). One that does not respond is not yet broken: Slurm gives it time before it sets it down.
static NodeCondition condition_of(const char *state, const char *reason, int busy_gpus) {
    if (STARTS_WITH_ANY(state, "down", "fail"))
        return strpbrk(state, "$@^~%#!") || strcasestr(reason, "maint") ? NODE_AWAY : NODE_BROKEN;
    if (after_prefix(state, "drain") && after_prefix(reason, HEALTH_CHECK_MARK))
        return NODE_BROKEN;
    if (strpbrk(state, "*$@^") ||
        !STARTS_WITH_ANY(state, "idle", "mixed", "allocated", "completing", "planned"))
        return NODE_AWAY;
    return busy_gpus ? NODE_BUSY : NODE_IDLE;
}

enum { NAME, PARTITION, STATE, GPUS, USED_GPUS, FEATURES, REASON, NODE_FIELDS };

static Node parse_node(Arena *arena, const char *const *fields, GresList gpus) {
    Node node = {.name = fields[NAME], .state = fields[STATE]};
    if (strcmp(fields[FEATURES], "(null)") != 0)
        node.features = split_at(arena, fields[FEATURES], ',');
    describe_gpus(&node, gpus);
    node.busy_gpus = count_gpus(parse_gpus(arena, fields[USED_GPUS]));
    node.condition = condition_of(fields[STATE], fields[REASON], node.busy_gpus);
    if (STARTS_WITH_ANY(fields[STATE], "allocated", "planned")) // a free GPU is no use without a free CPU
        node.busy_gpus = node.gpus;
    if (strcmp(fields[REASON], "none") != 0) {
        node.reason = fields[REASON];
        node.state = arena_format(arena, "%s (%s)", node.state, node.reason);
    }
    return node;
}

// A node has a row for each of its partitions, one after the other.
NodeList parse_slurm_nodes(Arena *arena, const char *listing, bool default_only) {
    NodeList nodes = {0};
    const StringList rows = split_at(arena, listing, '\n');
    FOR_EACH (row, rows) {
        const char *fields[NODE_FIELDS];
        if (!split_row(arena, *row, fields, NODE_FIELDS) ||
            (default_only && !strchr(fields[PARTITION], '*')) ||
            (nodes.count && !strcmp(nodes.items[nodes.count - 1].name, fields[NAME])))
            continue;
        const GresList gpus = parse_gpus(arena, fields[GPUS]);
        if (gpus.count && count_gpus(gpus) > 0)
            APPEND(arena, nodes, parse_node(arena, fields, gpus));
    }
    return nodes;
}

const char *list_slurm_nodes(Arena *arena, NodeFilter filter, NodeList *nodes) {
    StringList command = {0};
    ADD_WORDS(arena, &command, "sinfo", "--noheader", "--Node", "--sort=N",
              "--Format=NodeList:|,Partition:|,StateLong:|,Gres:|,GresUsed:|,Features:|,Reason:");
    if (filter.partition)
        ADD_WORDS(arena, &command, "--partition", filter.partition);
    if (filter.node)
        ADD_WORDS(arena, &command, "--all", "--nodes", filter.node);
    const char *listing = NULL;
    const char *error = run_slurm(arena, command, &listing);
    *nodes = parse_slurm_nodes(arena, listing, filter.default_only && !filter.partition);
    return error;
}

static SlurmPhase phase_of(const char *state, int wait_status) {
    if (!strcmp(state, "PENDING"))
        return SLURM_PENDING;
    if (!strcmp(state, "COMPLETED"))
        return SLURM_COMPLETED;
    if (STARTS_WITH_ANY(state, "NODE_FAIL", "BOOT_FAIL", "PREEMPTED") ||
        (!strcmp(state, "FAILED") && WEXITSTATUS(wait_status) == EXIT_NODE_FAULT))
        return SLURM_DROPPED;
    return STARTS_WITH_ANY(state, "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "DEADLINE")
               ? SLURM_FAILED
               : SLURM_ACTIVE;
}

static int lower_id_first(const void *left, const void *right) {
    const long first = ((const SlurmJob *)left)->id, second = ((const SlurmJob *)right)->id;
    return (first > second) - (first < second);
}

const SlurmJob *find_slurm_job(SlurmJobList jobs, long id) {
    const SlurmJob wanted = {.id = id};
    return jobs.count ? bsearch(&wanted, jobs.items, (size_t)jobs.count, sizeof wanted, lower_id_first)
                      : NULL;
}

const char *list_slurm_jobs(Arena *arena, SlurmJobList *jobs) {
    enum { ID, JOB_STATE, RESTARTS, WAIT_STATUS, WAITS_FOR, COMMENT, JOB_FIELDS };
    StringList command = {0};
    ADD_WORDS(arena, &command, "squeue", "--noheader", "--all", "--states=all",
              arena_format(arena, "--user=%u", getuid()),
              "--Format=JobID:|,State:|,RestartCnt:|,exit_code:|,Reason:|,Comment:");
    // The user's own defaults would hide jobs.
    unsetenv("SQUEUE_PARTITION"), unsetenv("SQUEUE_ACCOUNT"), unsetenv("SQUEUE_QOS"),
        unsetenv("SQUEUE_NAMES");
    const char *listing = NULL;
    const char *error = run_slurm(arena, command, &listing);
    const StringList rows = split_at(arena, listing, '\n');
    FOR_EACH (row, rows) {
        const char *fields[JOB_FIELDS];
        if (split_row(arena, *row, fields, JOB_FIELDS))
            APPEND(arena, *jobs,
                   (SlurmJob){
                       .id = strtol(fields[ID], NULL, 10),
                       .phase = phase_of(fields[JOB_STATE], (int)strtol(fields[WAIT_STATUS], NULL, 10)),
                       .state = fields[JOB_STATE],
                       .restarts = (int)strtol(fields[RESTARTS], NULL, 10),
                       .is_held_by_failure = strstr(fields[WAITS_FOR], "failed requeued held") != NULL,
                       .comment = fields[COMMENT],
                   });
    }
    if (jobs->count)
        qsort(jobs->items, (size_t)jobs->count, sizeof *jobs->items, lower_id_first);
    return error;
}
