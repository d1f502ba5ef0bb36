#include "tool/cluster/survey.h"

#include "tool/cluster/collect.h"
#include "tool/cluster/gpus.h"
#include "tool/cluster/slurm.h"
#include "tool/system/host.h"

static const char *look_here(Arena *arena, const Site *site, bool for_jobs, NodeList *nodes) {
    const char *absence = list_local_gpus(arena, site->overheat_celsius, nodes);
    if (absence && for_jobs)
        APPEND(arena, *nodes, stand_in_node(arena));
    return for_jobs ? NULL : absence;
}

const char *look_at_nodes(Arena *arena, const Site *site, bool for_jobs, NodeList *nodes) {
    if (site->is_local)
        return look_here(arena, site, for_jobs, nodes);
    const char *error =
        list_slurm_nodes(arena, (NodeFilter){.partition = site->partition, .default_only = for_jobs}, nodes);
    if (error)
        return arena_format(arena, "%s; --local uses this machine's GPUs instead", error);
    if (nodes->count)
        return NULL;
    if (site->partition)
        return arena_format(arena, "Slurm has no GPUs in the partition '%s'", site->partition);
    return for_jobs ? "Slurm has no GPUs in its default partition; name another with --partition"
                    : "Slurm has no GPUs";
}

void join_history(ClusterHistory *history, const Site *site, NodeList nodes) {
    collect_notes(history);
    const double now = unix_time();
    FOR_EACH (node, nodes) {
        NodeRecord *record = node_record(history, node->name);
        if (site->is_local)
            count_temperature(&record->wear, now,
                              cuhone_read_sensor(local_gpu_of(node), CUHONE_SENSOR_CELSIUS));
        else if (!node->has_unlike_gpus && (record->gpu || record->architecture || record->memory_mib))
            node->card = card_described(record->gpu ? record->gpu : node->card.name, record->architecture,
                                        record->memory_mib);
        if (!record->wear.idle_celsius)
            record->wear.idle_celsius = node->card.idle_celsius;
        if (count_look(&record->wear, node->condition, now, history->least_rest))
            list_failure(history, node->name, now, node->state);
        take_wear(node, &record->wear, now, history->least_rest);
    }
}

const char *survey_for_jobs(Arena *arena, const Site *site, bool save, NodeList *nodes) {
    const char *error = look_at_nodes(arena, site, true, nodes);
    if (error)
        return error;
    ClusterHistory *history = open_cluster_history(arena, site->history_folder, site->least_rest);
    join_history(history, site, *nodes);
    return close_cluster_history(history, save);
}
