// Times the placement of 10,000 unlike jobs on 1,000 unlike nodes, up to the host list that sbatch gets for
// each job. Fails if that takes a second or more.
#include "tool/cluster/hostlist.h"
#include "tool/cluster/policy/place.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { JOBS = 10000, NODES = 1000, NODES_A_RACK = 20, REPEATS = 5 };

static int below(int limit) {
    return (int)(drand48() * limit);
}

static NodeList draw_nodes(Arena *arena) {
    static const char *const cards[] = {"v100", "t4", "a100", "a100-80gb", "l40", "h100", "h200"};
    NodeList nodes = {0};
    Card card = {0};
    for (int i = 0; i < NODES; i++) {
        if (i % NODES_A_RACK == 0)
            card = card_named(cards[below(COUNT_OF(cards))]);
        Node node = {.name = arena_format(arena, "gpu%04d", i), .card = card, .gpus = 1 << below(4)};
        node.busy_gpus = below(node.gpus + 1);
        node.service = (Service){(100.0 + below(5000)) * SECONDS_AN_HOUR, below(5)};
        node.active_seconds = below(100) * SECONDS_AN_HOUR;
        node.condition = below(50) ? NODE_BUSY : NODE_BROKEN;
        node.rest = below(50) ? (Rest){REST_NONE, 0} : (Rest){REST_FAILED, 1 + below(300)};
        APPEND(arena, node.features, "x86");
        APPEND(arena, node.features, below(2) ? "infiniband" : "ethernet");
        APPEND(arena, nodes, node);
    }
    return nodes;
}

static DemandList draw_jobs(Arena *arena) {
    static const char *const features[] = {"float-atomics", "bfloat16", "fp8", "infiniband"};
    DemandList jobs = {0};
    for (int i = 0; i < JOBS; i++) {
        Demand job = {
            .bound = (Bound)below(BOUND_UNKNOWN + 1),
            .thread_registers = 16 + below(200),
            .shared_bytes = below(100000),
            .memory_mib = below(60000),
            .seconds = below(24) * SECONDS_AN_HOUR,
        };
        demand_feature(arena, &job, features[below(COUNT_OF(features))]);
        APPEND(arena, jobs, job);
    }
    return jobs;
}

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

// Returns the time.
static double place_once(NodeList nodes, DemandList jobs) {
    Arena arena = {0};
    const double start = cpu_seconds();
    const Choice *choices = place_jobs(&arena, nodes, jobs, false);
    const double chosen = cpu_seconds();
    bool *allowed = NEW_ARRAY(&arena, bool, nodes.count);
    int placed = 0;
    for (int i = 0; i < jobs.count; i++) {
        if (choices[i].node == NOWHERE)
            continue;
        const Arena mark = arena;
        mark_stand_ins(nodes, &jobs.items[i], choices[i], allowed);
        placed += *format_hostlist(&arena, nodes, allowed, false) != '\0';
        arena_rewind(&arena, mark);
    }
    const double end = cpu_seconds();
    printf("%d jobs on %d nodes: %.3f s of CPU time, of which %.3f s to choose\n", placed, nodes.count,
           end - start, chosen - start);
    arena_free(&arena);
    return end - start;
}

int main(void) {
    Arena arena = {0};
    srand48(1);
    const NodeList nodes = draw_nodes(&arena);
    const DemandList jobs = draw_jobs(&arena);
    int in_time = 0;
    for (int i = 0; i < REPEATS; i++)
        in_time += place_once(nodes, jobs) < 1;
    arena_free(&arena);
    return in_time > REPEATS / 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
