// The history of a cluster: its nodes, their failures, and the jobs that ran on them.
//
// It may sit on a network file system, so it has one writer at a time, who takes a lock, opens the database,
// makes one transaction and closes it again. Closing is what makes NFS show the changes to the next one.
#pragma once
#include "tool/cluster/policy/wear.h"
#include "tool/store/sqlite.h"

#include <jansson.h>

// What is unknown is 0 or NULL.
typedef struct {
    const char *name;
    const char *gpu; // as the node or an import described it
    int architecture, memory_mib;
    Wear wear;
    Service imported; // the part of its service that came from elsewhere
    double idle_watts;
    double joules, metered_seconds; // of its GPUs, in attempts at jobs
} NodeRecord;

typedef struct {
    Arena *arena;
    const char *folder;
    double least_rest;
    Database *database; // keeps the first error
    LIST(NodeRecord *) records;
    json_t *positions;    // in `records`, by name
    StringList collected; // notes to remove once they are saved
    int lock;
} ClusterHistory;

// Waits for its turn. Errors are kept until the history is closed.
ClusterHistory *open_cluster_history(Arena *arena, const char *folder, double least_rest);
// Saves all or nothing. Returns NULL, or what went wrong.
const char *close_cluster_history(ClusterHistory *history, bool save);

// Starts one if there is none. Changes to it are saved.
NodeRecord *node_record(ClusterHistory *history, const char *name);
// For a failure that its record has counted.
void list_failure(ClusterHistory *history, const char *node, double at, const char *cause);
