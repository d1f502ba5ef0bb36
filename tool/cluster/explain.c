#include "tool/cluster/explain.h"

#include "passes/support/text.h"
#include "tool/cli/flags.h"
#include "tool/cluster/hostlist.h"

#include <math.h>
#include <string.h>

const Choice *place_batch(Arena *arena, const Batch *batch, NodeList nodes, bool explain) {
    DemandList demands = {0};
    FOR_EACH (job, batch->jobs)
        APPEND(arena, demands, job->needs.demand);
    return place_jobs(arena, nodes, demands, explain);
}

const char *duration_phrase(Arena *arena, double seconds) {
    if (seconds < 100)
        return arena_format(arena, "%.0f s", seconds);
    if (seconds < SECONDS_AN_HOUR)
        return arena_format(arena, "%.0f min", seconds / 60);
    return arena_format(arena, seconds < 10 * SECONDS_AN_HOUR ? "%.1f h" : "%.0f h",
                        seconds / SECONDS_AN_HOUR);
}

const char *unreadiness_phrase(Arena *arena, const Node *node) {
    static const char *const causes[] = {
        [REST_TO_COOL] = "to cool",
        [REST_WORN] = "after working for its MTBF",
        [REST_FAILED] = "after a failure",
    };
    if (!is_in_service(node))
        return arena_format(arena, "is out of service: %s", node->state);
    if (node->rest.cause == REST_NONE)
        return NULL;
    return arena_format(arena, "rests %s, for %s more", causes[node->rest.cause],
                        duration_phrase(arena, ceil(node->rest.seconds)));
}

const char *card_phrase(const Card *card) {
    return *card->name ? card->name : "unknown GPU";
}

static const char *mtbf_phrase(Arena *arena, NodeList nodes, const Node *node) {
    const double mtbf = expected_mtbf(node->service, cluster_service(nodes));
    return isinf(mtbf) ? "no failures known"
                       : arena_format(arena, "expected MTBF %s", duration_phrase(arena, mtbf));
}

static const char *class_loss(Bound bound, const Node *node) {
    static const char *const losses[] = {
        [BOUND_BY_MEMORY] = "is older, and memory-bound jobs go to the newest GPU",
        [BOUND_BY_NEITHER] = "is newer, and balanced jobs go to the oldest GPU",
        [BOUND_BY_COMPUTE] = "has fewer registers, and compute-bound jobs go to the most",
    };
    return node->card.architecture && bound != BOUND_UNKNOWN ? losses[bound]
                                                             : "has a GPU that is not known yet";
}

static const char *loss_phrase(Arena *arena, const Node *node, const Demand *job, Criterion by) {
    switch (by) {
    case BY_READINESS: return unreadiness_phrase(arena, node);
    case BY_SHARE: return "has its share of the jobs";
    case BY_RELIABILITY: return "can be spared, and has a much lower MTBF";
    case BY_ENDURANCE: return "would reach its MTBF during the job";
    case BY_CLASS: return class_loss(job->bound, node);
    case BY_QUEUE: return "has a longer queue";
    case BY_MTBF: return "has a lower expected MTBF";
    case BY_ORDER: break;
    }
    return "is as good";
}

// Names the nodes that have the same reason together. Those without one are left out.
static void add_reasons(Text *text, NodeList nodes, const char **reasons) {
    bool *same = NEW_ARRAY(text->arena, bool, nodes.count);
    for (int first = 0; first < nodes.count; first++) {
        const char *reason = reasons[first];
        if (!reason)
            continue;
        for (int i = 0; i < nodes.count; i++) {
            same[i] = reasons[i] && !strcmp(reasons[i], reason);
            if (same[i])
                reasons[i] = NULL;
        }
        text_format(text, "\n  not %s: %s", format_hostlist(text->arena, nodes, same, true), reason);
    }
}

static const char *rejections(Arena *arena, NodeList nodes, const Demand *job, Choice choice) {
    const char **reasons = NEW_ARRAY(arena, const char *, nodes.count);
    for (int i = 0; i < nodes.count; i++) {
        reasons[i] = explain_misfit(arena, job, &nodes.items[i]);
        if (!reasons[i] && i != choice.node)
            reasons[i] = loss_phrase(arena, &nodes.items[i], job, choice.lost_by[i]);
    }
    Text text = {.arena = arena};
    add_reasons(&text, nodes, reasons);
    return text_string(&text);
}

static void add_need(Text *text, int amount, const char *unit) {
    if (amount)
        text_format(text, ", %d %s", amount, unit);
}

static const char *needs_phrase(Arena *arena, const JobNeeds *needs) {
    const Demand *demand = &needs->demand;
    Text text = {.arena = arena};
    if (needs->class_source)
        text_format(&text, "%s by %s", cuhone_class_name(needs->class), needs->class_source);
    else
        text_add(&text, "no known class");
    if (demand->architecture)
        text_format(&text, ", sm_%d or newer", demand->architecture);
    add_need(&text, demand->memory_mib, "MiB");
    add_need(&text, demand->thread_registers, "registers a thread");
    add_need(&text, demand->shared_bytes, "shared bytes");
    add_need(&text, demand->constant_bytes, "constant bytes");
    if (demand->seconds)
        text_format(&text, ", about %s", duration_phrase(arena, demand->seconds));
    FOR_EACH (feature, demand->features)
        text_format(&text, ", %s", *feature);
    return text_string(&text);
}

static void print_choice(Arena *arena, const Batch *batch, const BatchJob *job, NodeList nodes,
                         Choice choice) {
    const Node *node = &nodes.items[choice.node];
    printf("%s: %s (%s, %s)\n  job: %s", job->job->name, node->name, card_phrase(&node->card),
           mtbf_phrase(arena, nodes, node), needs_phrase(arena, &job->needs));
    if (unreadiness_phrase(arena, node))
        printf("\n  waits: no node that fits is ready, and this one %s", unreadiness_phrase(arena, node));
    else if (choice.round)
        printf("\n  waits: in place %d of the queue", choice.round);
    if (!node->card.architecture)
        printf("\n  unchecked: whether the job fits this GPU");
    bool *stand_ins = NEW_ARRAY(arena, bool, nodes.count);
    mark_stand_ins(nodes, &job->needs.demand, choice, stand_ins);
    stand_ins[choice.node] = false;
    const char *others = format_hostlist(arena, nodes, stand_ins, true);
    if (*others && !batch->site.is_local)
        printf("\n  Slurm may take instead: %s", others);
    puts(rejections(arena, nodes, &job->needs.demand, choice));
}

void print_choices(Arena *arena, const Batch *batch, NodeList nodes, const Choice *choices) {
    for (int i = 0; i < batch->jobs.count; i++) {
        const Arena mark = *arena;
        if (choices[i].node != NOWHERE)
            print_choice(arena, batch, &batch->jobs.items[i], nodes, choices[i]);
        arena_rewind(arena, mark);
    }
}

int refuse_misfits(Arena *arena, const char *path, const Batch *batch, NodeList nodes,
                   const Choice *choices) {
    int count = 0;
    for (int i = 0; i < batch->jobs.count; i++) {
        const BatchJob *job = &batch->jobs.items[i];
        if (choices[i].node != NOWHERE)
            continue;
        const Arena mark = *arena;
        print_error("%s:%d: job '%s' fits nowhere%s", path, job->job->line, job->job->name,
                    rejections(arena, nodes, &job->needs.demand, choices[i]));
        arena_rewind(arena, mark);
        count++;
    }
    return count;
}
