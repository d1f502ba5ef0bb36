#include "tool/cluster/site.h"

#include "tool/cluster/slurm.h"
#include "tool/system/files.h"
#include "tool/system/host.h"

Site default_site(void) {
    return (Site){.least_rest = 300, .overheat_celsius = 90};
}

const char *apply_site_flag(Arena *arena, Site *site, int flag, const char *value) {
    switch (flag) {
    case SITE_HISTORY: site->history_folder = value; return NULL;
    case SITE_PARTITION: site->partition = value; return NULL;
    case SITE_LOCAL: site->is_local = true; return NULL;
    case SITE_REST: return read_number(arena, value, 0, 1e7, &site->least_rest);
    default: return read_number(arena, value, 30, 200, &site->overheat_celsius);
    }
}

const char *settle_site(Arena *arena, Site *site) {
    site->is_local |= !has_slurm(arena);
    if (site->is_local && site->partition)
        return "--partition needs Slurm, but sbatch is not on PATH or --local is given";
    if (!site->is_local && !site->partition)
        site->partition = environment_value("SBATCH_PARTITION");
    const char *named = site->history_folder ?: environment_value("CUHONE_CLUSTER_HISTORY");
    const char *folder = named ?: state_path(arena, "cluster");
    if (!folder)
        return "there is no home folder for the history; name a folder with --cluster-history";
    site->history_folder = absolute_path(arena, folder);
    return NULL;
}
