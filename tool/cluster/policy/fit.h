// Nodes, what jobs need of them, and whether the one has what the other needs.
#pragma once
#include "passes/support/list.h"
#include "tool/cluster/policy/card.h"
#include "tool/cluster/policy/wear.h"

typedef struct {
    const char *name;
    Card card;
    StringList features; // as Slurm lists them
    int gpus, busy_gpus;
    bool has_unlike_gpus; // or slices of them; `card` is then the oldest, with the least memory
    NodeCondition condition;
    const char *state;  // in Slurm's words, with the reason
    const char *reason; // for which it was taken out of service, or NULL
    Service service;
    double active_seconds;
    Rest rest;
} Node;

typedef LIST(Node) NodeList;

// In the order in which they choose: the first two want opposite ends of the cluster, and the third is
// content with most of it.
typedef enum { BOUND_BY_MEMORY, BOUND_BY_NEITHER, BOUND_BY_COMPUTE, BOUND_UNKNOWN } Bound;

// What a job does not need is 0.
typedef struct {
    Bound bound;
    int architecture;
    const char *architecture_for; // the feature that asks for that architecture, or NULL
    StringList features;          // of the node
    int thread_registers, block_registers;
    int shared_bytes, constant_bytes, memory_mib;
    double seconds;
} Demand;

typedef LIST(Demand) DemandList;

typedef enum {
    FITS,
    MISFIT_FEATURE,
    MISFIT_MEMORY,
    MISFIT_ARCHITECTURE,
    MISFIT_THREAD_REGISTERS,
    MISFIT_BLOCK_REGISTERS,
    MISFIT_SHARED,
    MISFIT_CONSTANT,
} Misfit;

// A feature of GPUs raises the architecture. Any other is one that the node must list.
void demand_feature(Arena *arena, Demand *demand, const char *feature);

// What is unknown of a card is not held against it.
Misfit misfit_of(const Demand *demand, const Node *node);
// The same in words, or NULL if the job fits.
const char *explain_misfit(Arena *arena, const Demand *demand, const Node *node);

// Sets the node's service, active time and rest.
void take_wear(Node *node, const Wear *wear, double now, double least_rest);
Service cluster_service(NodeList nodes);

bool is_in_service(const Node *node);
// Until the node takes jobs: 0 if it does, and infinite if it is out of service.
double seconds_until_ready(const Node *node);
