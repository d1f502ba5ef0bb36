#include "node.h"

#include "gpu.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void count_as_computed(Node *node, uint64_t first, uint64_t count) {
    for (uint64_t index = first; index < first + count; index++)
        node->times_computed[index]++;
}

static void advance_on_cpu(Node *node, uint64_t first, uint64_t count) {
    enum { BILLION = 1000000000 };
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    const long nanoseconds = end.tv_nsec + (long)count * node->options->body_microseconds * 1000;
    end = (struct timespec){end.tv_sec + nanoseconds / BILLION, nanoseconds % BILLION};
    for (uint64_t index = first; index < first + count; index++)
        node->next[index] = advance(node->bodies, node->options->bodies, (int)index);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
}

static bool run_on_cpu(void *context, int thread, uint64_t first, uint64_t count) {
    (void)thread;
    Node *node = context;
    advance_on_cpu(node, first, count);
    if (node->rank == node->options->slow_rank)
        advance_on_cpu(node, first, count);
    count_as_computed(node, first, count);
    return true;
}

static bool run_on_gpu(void *context, int thread, uint64_t first, uint64_t count) {
    (void)thread;
    Node *node = context;
    count_as_computed(node, first, count);
    return advance_on_gpu(node->gpu, node->bodies, node->options->bodies, (int)first, (int)count, node->next);
}

static void sense_cpu(void *context, CuhoneFeedback *feedback) {
    const Node *node = context;
    FILE *file = fopen(node->options->cpu_sensor, "r");
    if (!file)
        return;
    char line[32];
    if (fgets(line, sizeof line, file))
        feedback->celsius = strtod(line, NULL) / 1000;
    fclose(file);
}

// The ranks of one machine take its GPUs in turn.
static int choose_gpu(int rank_on_machine) {
    const int count = count_gpus();
    require(count > 0, "--gpu needs a GPU, and the program that the target nbody_gpu builds");
    return rank_on_machine % count;
}

static int find_rank_on_machine(void) {
    MPI_Comm machine;
    int rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);
    return rank;
}

static CuhoneController *open_controller(CuhoneControllerOptions options) {
    options.size = sizeof options;
    CuhoneError error;
    CuhoneController *controller = cuhone_open_controller(&options, &error);
    require(controller, "%s", error.message);
    return controller;
}

void open_node(Node *node, const Options *options, int rank) {
    *node = (Node){.options = options,
                   .rank = rank,
                   .bodies = allocate(options->bodies, sizeof(Body)),
                   .next = allocate(options->bodies, sizeof(Body)),
                   .times_computed = allocate(options->bodies, sizeof *node->times_computed)};
    const int rank_on_machine = find_rank_on_machine();
    if (options->cpu_sensor)
        node->controllers[CPU] =
            open_controller((CuhoneControllerOptions){.limits = &options->cpu_limits,
                                                      .max_parallelism = options->threads,
                                                      .sense = sense_cpu,
                                                      .context = node});
    if (options->uses_gpu) {
        node->gpu = choose_gpu(rank_on_machine);
        // Starting CUDA takes long, and would be taken for the GPU's speed.
        require(advance_on_gpu(node->gpu, node->bodies, options->bodies, 0, 1, node->next),
                "the GPU does not work");
        node->controllers[GPU] =
            open_controller((CuhoneControllerOptions){.limits = &options->gpu_limits, .ordinal = node->gpu});
    }

    const CuhoneElement cpu = {sizeof cpu, run_on_cpu, node, options->threads, node->controllers[CPU]};
    const CuhoneElement gpu = {sizeof gpu, run_on_gpu, node, 1, node->controllers[GPU]};
    CuhoneError error;
    node->team = cuhone_open_team((const CuhoneElement *[]){&cpu, &gpu}, options->uses_gpu ? 2 : 1, &error);
    require(node->team, "%s", error.message);
}

void close_node(Node *node) {
    cuhone_close_team(node->team);
    cuhone_close_controller(node->controllers[CPU]);
    cuhone_close_controller(node->controllers[GPU]);
    free(node->bodies);
    free(node->next);
    free(node->times_computed);
}

static CuhoneControllerState state_of(CuhoneController *controller) {
    CuhoneControllerState state = {.size = sizeof state, .duty = 1, .watts = NAN, .celsius = NAN};
    if (controller)
        cuhone_controller_state(controller, &state);
    return state;
}

void advance_on_node(Node *node, int first, int end) {
    CuhoneError error;
    require(cuhone_run_team(node->team, (uint64_t)first, (uint64_t)(end - first), &error), "%s",
            error.message);
    for (int kind = 0; kind < ELEMENT_KINDS && !node->has_warned; kind++) {
        const CuhoneControllerState state = state_of(node->controllers[kind]);
        node->has_warned = state.verdict == CUHONE_VERDICT_CONFLICT;
        if (node->has_warned)
            fprintf(stderr, "nbody: rank %d: %s\n", node->rank, state.explanation);
    }
}

CuhoneStatus node_status(const Node *node) {
    const CuhoneControllerState state = state_of(node->controllers[node->options->uses_gpu ? GPU : CPU]);
    CuhoneStatus status = {.size = sizeof status,
                           .rank = node->rank,
                           .watts = state.watts,
                           .celsius = state.celsius,
                           .load = state.duty,
                           .joules = NAN,
                           .performance = cuhone_team_performance(node->team)};
    snprintf(status.device, sizeof status.device, "nbody rank %d", node->rank);
    return status;
}
