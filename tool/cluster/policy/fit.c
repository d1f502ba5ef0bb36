#include "tool/cluster/policy/fit.h"

#include <math.h>

void demand_feature(Arena *arena, Demand *demand, const char *feature) {
    const int architecture = architecture_with(feature);
    if (!architecture) {
        APPEND(arena, demand->features, feature);
    } else if (architecture > demand->architecture) {
        demand->architecture = architecture;
        demand->architecture_for = feature;
    }
}

static const char *missing_feature(const Demand *demand, const Node *node) {
    FOR_EACH (feature, demand->features)
        if (!strings_contain(node->features, *feature))
            return *feature;
    return NULL;
}

Misfit misfit_of(const Demand *demand, const Node *node) {
    const Card *card = &node->card;
    if (missing_feature(demand, node))
        return MISFIT_FEATURE;
    if (card->memory_mib && demand->memory_mib > card->memory_mib)
        return MISFIT_MEMORY;
    if (!card->architecture)
        return FITS;
    if (demand->architecture > card->architecture)
        return MISFIT_ARCHITECTURE;
    if (demand->thread_registers > card->limits.thread_registers)
        return MISFIT_THREAD_REGISTERS;
    if (demand->block_registers > card->limits.multiprocessor_registers)
        return MISFIT_BLOCK_REGISTERS;
    if (demand->shared_bytes > card->limits.block_shared_bytes)
        return MISFIT_SHARED;
    return demand->constant_bytes > card->limits.constant_bytes ? MISFIT_CONSTANT : FITS;
}

static const char *too_few(Arena *arena, int has, const char *what, int needs) {
    return arena_format(arena, "has %d %s, and the job needs %d", has, what, needs);
}

const char *explain_misfit(Arena *arena, const Demand *demand, const Node *node) {
    const Card *card = &node->card;
    const CardLimits *limits = &card->limits;
    switch (misfit_of(demand, node)) {
    case FITS: break;
    case MISFIT_FEATURE: return arena_format(arena, "lacks the feature '%s'", missing_feature(demand, node));
    case MISFIT_MEMORY: return too_few(arena, card->memory_mib, "MiB of GPU memory", demand->memory_mib);
    case MISFIT_ARCHITECTURE:
        return arena_format(arena, "is sm_%d, and %s needs sm_%d", card->architecture,
                            demand->architecture_for ? demand->architecture_for : "the job",
                            demand->architecture);
    case MISFIT_THREAD_REGISTERS:
        return too_few(arena, limits->thread_registers, "registers a thread", demand->thread_registers);
    case MISFIT_BLOCK_REGISTERS:
        return too_few(arena, limits->multiprocessor_registers, "registers a block", demand->block_registers);
    case MISFIT_SHARED:
        return too_few(arena, limits->block_shared_bytes, "bytes of shared memory", demand->shared_bytes);
    case MISFIT_CONSTANT:
        return too_few(arena, limits->constant_bytes, "bytes of constant memory", demand->constant_bytes);
    }
    return NULL;
}

void take_wear(Node *node, const Wear *wear, double now, double least_rest) {
    node->service = wear->service;
    node->active_seconds = active_seconds(wear, now, least_rest);
    node->rest = rest_needed(wear, node->condition == NODE_BUSY, now, least_rest);
}

Service cluster_service(NodeList nodes) {
    Service service = {0};
    FOR_EACH (node, nodes)
        service = add_service(service, node->service);
    return service;
}

bool is_in_service(const Node *node) {
    return node->condition == NODE_IDLE || node->condition == NODE_BUSY;
}

double seconds_until_ready(const Node *node) {
    return is_in_service(node) ? node->rest.seconds : INFINITY;
}
