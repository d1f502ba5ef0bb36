// Where `cuhone submit` and `cuhone nodes` look, and the options that they share for it.
#pragma once
#include "tool/cli/flags.h"

typedef struct {
    const char *history_folder;
    const char *partition; // or NULL
    bool is_local;         // this machine's GPUs stand in for nodes
    double least_rest;
    double overheat_celsius;
} Site;

// A command's table of flags starts with these.
enum { SITE_HISTORY, SITE_PARTITION, SITE_LOCAL, SITE_REST, SITE_OVERHEAT, SITE_FLAG_COUNT };

#define SITE_FLAGS                                                                                           \
    [SITE_HISTORY] = {"--cluster-history", "FOLDER",                                                         \
                      "the cluster's history, in a folder that the nodes share"},                            \
    [SITE_PARTITION] = {"--partition", "NAME", "keep to this partition of Slurm"},                           \
    [SITE_LOCAL] = {"--local", NULL, "use this machine's GPUs, even if there is a Slurm"},                   \
    [SITE_REST] = {"--rest", "SECONDS", "the least rest of a failed or worn node (300); 0 for no rests"},    \
    [SITE_OVERHEAT] = {"--overheat", "CELSIUS", "the temperature that counts as a failure (90)"}

Site default_site(void);
// Each returns NULL, or what is wrong. The second finds the history's folder, and whether there is a Slurm.
const char *apply_site_flag(Arena *arena, Site *site, int flag, const char *value);
const char *settle_site(Arena *arena, Site *site);
