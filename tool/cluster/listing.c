#include "tool/cluster/listing.h"

#include "passes/support/text.h"
#include "tool/cluster/explain.h"
#include "tool/meter/grid.h"
#include "tool/report/phrases.h"
#include "tool/system/host.h"
#include "tool/system/json_text.h"

#include <math.h>

enum { LISTING_FORMAT = 1, FRESH_SECONDS = 90 };

// What is unknown is NAN.
typedef struct {
    double celsius, reading_age, idle_seconds;
    double job_joules, idle_joules;
} Figures;

// Idle energy is the idle power over the time that the node was watched and its GPUs were not metered.
static Figures figures_of(ClusterHistory *history, const Node *node) {
    const NodeRecord *record = node_record(history, node->name);
    const Wear *wear = &record->wear;
    const double now = unix_time(), watched = wear->service.seconds - record->imported.seconds;
    const double idle_seconds = wear->busy_until ? fmax(0, now - wear->busy_until) : NAN;
    return (Figures){
        .celsius = wear->celsius ? wear->celsius : NAN,
        .reading_age = wear->celsius ? fmax(0, now - wear->read_at) : NAN,
        .idle_seconds = node->condition == NODE_BUSY ? 0 : idle_seconds,
        .job_joules = record->joules ? record->joules : NAN,
        .idle_joules = record->idle_watts
                           ? record->idle_watts * fmax(0, watched * node->gpus - record->metered_seconds)
                           : NAN,
    };
}

static double add_known(double sum, double term) {
    return isnan(sum) ? term : sum + (isnan(term) ? 0 : term);
}

static Figures cluster_energy(ClusterHistory *history, NodeList nodes) {
    Figures sum = {.job_joules = NAN, .idle_joules = NAN};
    FOR_EACH (node, nodes) {
        const Figures figures = figures_of(history, node);
        sum.job_joules = add_known(sum.job_joules, figures.job_joules);
        sum.idle_joules = add_known(sum.idle_joules, figures.idle_joules);
    }
    return sum;
}

static const char *known_duration(Arena *arena, double seconds) {
    return isfinite(seconds) ? duration_phrase(arena, seconds) : NULL;
}

static const char *known_energy(Arena *arena, double joules) {
    return isnan(joules) ? NULL : with_unit(arena, joules, "J");
}

static const char *temperature_phrase(Arena *arena, Figures figures) {
    if (isnan(figures.celsius))
        return NULL;
    return figures.reading_age < FRESH_SECONDS ? arena_format(arena, "%.0f C", figures.celsius)
                                               : arena_format(arena, "%.0f C, %s ago", figures.celsius,
                                                              duration_phrase(arena, figures.reading_age));
}

static const char *interval_phrase(Arena *arena, Service service) {
    if (service.seconds <= 0)
        return NULL;
    const MtbfInterval interval = mtbf_interval(service);
    const char *least = duration_phrase(arena, interval.least);
    return service.failures ? arena_format(arena, "%s to %s", least, duration_phrase(arena, interval.most))
                            : arena_format(arena, "over %s", least);
}

static void add_summary(Text *text, ClusterHistory *history, NodeList nodes) {
    Arena *arena = history->arena;
    const Service service = cluster_service(nodes);
    text_format(text, "\n%s, %s in %.1f node-hours", counted(arena, nodes.count, "node"),
                counted(arena, service.failures, "failure"), service.seconds / SECONDS_AN_HOUR);
    if (service.failures)
        text_format(text, ": MTBF %s (95%%: %s)", duration_phrase(arena, mtbf_of(service)),
                    interval_phrase(arena, service));
    else if (service.seconds > 0)
        text_format(text, ": MTBF %s (95%%)", interval_phrase(arena, service));
    const Figures energy = cluster_energy(history, nodes);
    if (isnan(energy.job_joules))
        text_add(text, "\nEnergy of the GPUs: unknown until a job has run on one that reports it\n");
    else
        text_format(
            text, "\nEnergy of the GPUs: %s, of which %s measured under jobs and %s estimated for idling\n",
            known_energy(arena, add_known(energy.job_joules, energy.idle_joules)),
            known_energy(arena, energy.job_joules), known_energy(arena, energy.idle_joules) ?: "none");
}

static void put_node(Grid *grid, const Node *node, Figures figures) {
    Arena *arena = grid->arena;
    put_text(grid, node->name);
    put_text(grid, arena_format(arena, "%d x %s", node->gpus, card_phrase(&node->card)));
    put_text(grid, temperature_phrase(arena, figures));
    put_text(grid, duration_phrase(arena, node->active_seconds));
    put_text(grid, known_duration(arena, figures.idle_seconds));
    put_count(grid, node->service.failures);
    put_text(grid, known_duration(arena, mtbf_of(node->service)));
    put_text(grid, interval_phrase(arena, node->service));
    put_text(grid, known_energy(arena, add_known(figures.job_joules, figures.idle_joules)));
    put_text(grid, is_in_service(node) && node->rest.cause != REST_NONE ? unreadiness_phrase(arena, node)
                                                                        : node->state);
}

const char *nodes_as_table(ClusterHistory *history, NodeList nodes) {
    static const TableColumn columns[] = {
        {"node", false},    {"GPUs", false}, {"temperature", false},  {"active", true}, {"idle", true},
        {"failures", true}, {"MTBF", true},  {"95% interval", false}, {"energy", true}, {"state", false},
    };
    Grid grid = GRID(history->arena, columns);
    FOR_EACH (node, nodes)
        put_node(&grid, node, figures_of(history, node));
    Text text = {.arena = history->arena};
    add_grid_text(&text, grid);
    add_summary(&text, history, nodes);
    return text_string(&text);
}

const char *failures_as_table(ClusterHistory *history) {
    static const TableColumn columns[] = {{"time", false}, {"node", false}, {"cause", false}};
    Grid grid = GRID(history->arena, columns);
    FOR_EACH_ROW(row, history->database,
                 "SELECT datetime(at, 'unixepoch', 'localtime'), node, cause FROM failures ORDER BY at") {
        for (int i = 0; i < COUNT_OF(columns); i++)
            put_text(&grid, column_text(row, i));
    }
    Text text = {.arena = history->arena};
    add_grid_text(&text, grid);
    return text.length ? text_string(&text) : "No failure has been recorded\n";
}

// json_real() gives NULL for what is not finite, and "o?" packs that as null.
static json_t *with_totals(json_t *object, Service service, Figures figures) {
    const MtbfInterval interval = mtbf_interval(service);
    json_object_update_new(object, json_pack("{sf si so? so? so? so? so?}", "hours",
                                             service.seconds / SECONDS_AN_HOUR, "failures", service.failures,
                                             "mtbf_hours", json_real(mtbf_of(service) / SECONDS_AN_HOUR),
                                             "mtbf_least_hours", json_real(interval.least / SECONDS_AN_HOUR),
                                             "mtbf_most_hours", json_real(interval.most / SECONDS_AN_HOUR),
                                             "job_joules", json_real(figures.job_joules), "idle_joules",
                                             json_real(figures.idle_joules)));
    return object;
}

static json_t *node_as_json(ClusterHistory *history, const Node *node) {
    Arena *arena = history->arena;
    const Figures figures = figures_of(history, node);
    const Card *card = &node->card;
    json_t *object = json_pack(
        "{ss ss sb si ss? ss? so? so? so? sf so? sf}", "name", as_utf8(arena, node->name), "state",
        as_utf8(arena, node->state), "in_service", is_in_service(node), "gpus", node->gpus, "gpu",
        *card->name ? as_utf8(arena, card->name) : NULL, "architecture",
        card->architecture ? arena_format(arena, "sm_%d", card->architecture) : NULL, "memory_mib",
        card->memory_mib ? json_integer(card->memory_mib) : NULL, "celsius", json_real(figures.celsius),
        "celsius_age_seconds", json_real(figures.reading_age), "active_seconds", node->active_seconds,
        "idle_seconds", json_real(figures.idle_seconds), "rest_seconds", node->rest.seconds);
    return with_totals(object, node->service, figures);
}

const char *nodes_as_json(ClusterHistory *history, NodeList nodes) {
    json_t *array = json_array();
    FOR_EACH (node, nodes)
        json_array_append_new(array, node_as_json(history, node));
    json_t *root =
        json_pack("{si so so}", "format", LISTING_FORMAT, "nodes", array, "cluster",
                  with_totals(json_object(), cluster_service(nodes), cluster_energy(history, nodes)));
    return json_text(history->arena, root, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
}
