#include "tool/tune/profile_file.h"

#include "passes/plan/cost.h"
#include "passes/tuning/overrule.h"
#include "tool/system/files.h"
#include "tool/system/json_cursor.h"
#include "tool/system/json_text.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

enum { PROFILE_FORMAT = 1 };

// No launch is larger, and the launcher's arithmetic gives up soon after.
static const int64_t largest_measure = (int64_t)1 << 60;

static const char *const bits_names[] = {[CUHONE_BITS_UNTRIED] = "untried",
                                         [CUHONE_BITS_EQUAL] = "equal",
                                         [CUHONE_BITS_UNORDERED] = "unordered",
                                         [CUHONE_BITS_DIFFER] = "differ",
                                         [CUHONE_BITS_FAILED] = "failed"};

static int compare_numbers(int64_t left, int64_t right) {
    return (left > right) - (left < right);
}

static int compare_entries(const ProfileEntry *left, const ProfileEntry *right) {
    int order = strcmp(left->kernel, right->kernel);
    order = order ? order : strcmp(left->content, right->content);
    order = order ? order : strcmp(left->card, right->card);
    for (int id = 0; id < MEASURE_COUNT && !order; id++)
        order = compare_numbers(left->ranges[id].least, right->ranges[id].least);
    return order ? order : left->is_aligned - right->is_aligned;
}

// A twin that was wrong once stays rejected, even if a later run skips it or gives it kinder data.
static ProfileEntry with_rejections(Arena *arena, ProfileEntry entry, ProfileEntry other) {
    ProfileEntry merged = entry;
    merged.candidates = (TimingList){0};
    FOR_EACH (timing, entry.candidates)
        if (!is_rejected((Profile){&other, 1}, timing->twin))
            APPEND(arena, merged.candidates, *timing);
    FOR_EACH (timing, other.candidates)
        if (is_at_fault(timing))
            APPEND(arena, merged.candidates, *timing);
    return merged;
}

// How many of the twins that `entered` lists were tried in `entry`.
static int count_tried(const ProfileEntry *entry, TimingList entered) {
    int count = 0;
    FOR_EACH (timing, entry->candidates)
        FOR_EACH (other, entered)
            count += timing->bits != CUHONE_BITS_UNTRIED && !strcmp(timing->twin, other->twin);
    return count;
}

// A measurement that was cut short does not replace one that got further with the same twins.
static ProfileEntry merged_entry(Arena *arena, ProfileEntry entry, ProfileEntry old) {
    const bool old_stays = count_tried(&old, entry.candidates) > count_tried(&entry, entry.candidates);
    return with_rejections(arena, old_stays ? old : entry, old_stays ? entry : old);
}

void put_entry(Arena *arena, Profile *profile, ProfileEntry entry) {
    int place = profile->count;
    while (place && compare_entries(&profile->items[place - 1], &entry) > 0)
        place--;
    if (place && !compare_entries(&profile->items[place - 1], &entry)) {
        profile->items[place - 1] = merged_entry(arena, entry, profile->items[place - 1]);
        return;
    }
    APPEND(arena, *profile, entry);
    memmove(&profile->items[place + 1], &profile->items[place],
            (size_t)(profile->count - 1 - place) * sizeof entry);
    profile->items[place] = entry;
}

static const char *kept(Arena *arena, const char *string) {
    return string ? arena_string(arena, string, strlen(string)) : NULL;
}

// Ratios and products of such figures stay finite. 0 stands for one that was not measured.
static bool is_plausible(double figure) {
    return figure == 0 || (figure >= 1e-20 && figure <= 1e9);
}

static const char *read_timing(Arena *arena, json_t *json, Timing *timing) {
    json_error_t error;
    const char *bits = NULL;
    int is_picked = 0;
    if (json_unpack_ex(json, &error, 0, "{s?s s?s s?s s?i s?b ss s?F s?F}", "twin", &timing->twin, "recipe",
                       &timing->recipe, "parameters", &timing->spelled, "registers", &timing->registers,
                       "picked", &is_picked, "bits", &bits, "seconds", &timing->seconds, "joules",
                       &timing->joules) != 0)
        return kept(arena, error.text);
    timing->twin = kept(arena, timing->twin);
    timing->recipe = kept(arena, timing->recipe);
    timing->spelled = kept(arena, timing->spelled);
    timing->is_picked = is_picked;
    for (int i = 0; i < COUNT_OF(bits_names); i++)
        timing->bits = strcmp(bits, bits_names[i]) ? timing->bits : (CuhoneBits)i;
    if (strcmp(bits, bits_names[timing->bits]) != 0)
        return arena_format(arena, "\"bits\" cannot be \"%s\"", bits);
    if (timing->registers < 0 || timing->registers > MAX_REGISTERS)
        return arena_format(arena, "\"registers\" cannot be %d", timing->registers);
    if (!is_plausible(timing->seconds))
        return arena_format(arena, "\"seconds\" cannot be %g", timing->seconds);
    return is_plausible(timing->joules) ? NULL
                                        : arena_format(arena, "\"joules\" cannot be %g", timing->joules);
}

static const char *read_ranges(Arena *arena, json_t *ranges, json_t *launch, ProfileEntry *entry) {
    for (int id = 0; id < MEASURE_COUNT; id++) {
        json_t *range = json_object_get(ranges, measure_name(id));
        json_int_t least = 0, most = 0, value = -1;
        if ((range || id == MEASURE_POINTS) &&
            (json_unpack(range, "[II!]", &least, &most) != 0 ||
             json_unpack(launch, "{sI}", measure_name(id), &value) != 0 || least < 0 || value < least ||
             value > most || most > largest_measure))
            return arena_format(arena, "the range of \"%s\" must be [least, most], around the launch's own",
                                measure_name(id));
        entry->ranges[id] = (Bracket){least, most};
        entry->measures[id] = value;
    }
    return NULL;
}

static const char *read_launch(Arena *arena, json_t *launch, ProfileEntry *entry) {
    json_error_t error;
    json_t *arguments = NULL, *value = NULL;
    int grid[3], block[3];
    if (json_unpack_ex(launch, &error, 0, "{s[iii!] s[iii!] so}", "grid", &grid[0], &grid[1], &grid[2],
                       "block", &block[0], &block[1], &block[2], "arguments", &arguments) != 0)
        return kept(arena, error.text);
    for (int d = 0; d < 3; d++) {
        if (grid[d] < 1 || block[d] < 1)
            return "an extent of the launch is not positive";
        entry->grid[d] = grid[d];
        entry->block[d] = block[d];
    }
    const char *name = NULL;
    json_object_foreach(arguments, name, value)
        APPEND(arena, entry->arguments, (NamedValue){kept(arena, name), json_integer_value(value)});
    return NULL;
}

static const char *read_candidates(Arena *arena, json_t *candidates, ProfileEntry *entry) {
    if (!json_is_array(candidates))
        return "\"candidates\" must be a list";
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        Timing timing = {0};
        const char *mistake = read_timing(arena, json_array_get(candidates, i), &timing);
        if (!mistake && !(timing.twin && timing.recipe && timing.spelled))
            mistake = "it needs \"twin\", \"recipe\" and \"parameters\"";
        if (mistake)
            return arena_format(arena, "candidate %zu: %s", i + 1, mistake);
        APPEND(arena, entry->candidates, timing);
    }
    return NULL;
}

static const char *read_entry(Arena *arena, json_t *json, ProfileEntry *entry) {
    json_error_t error;
    json_t *ranges = NULL, *launch = NULL, *original = NULL, *candidates = NULL;
    int is_aligned = 0;
    if (json_unpack_ex(json, &error, 0, "{ss ss ss si so sb so so so}", "kernel", &entry->kernel, "content",
                       &entry->content, "device", &entry->card, "architecture", &entry->architecture, "range",
                       &ranges, "aligned", &is_aligned, "launch", &launch, "original", &original,
                       "candidates", &candidates) != 0)
        return kept(arena, error.text);
    if (entry->architecture < 1)
        return arena_format(arena, "\"architecture\" cannot be %d", entry->architecture);
    entry->kernel = kept(arena, entry->kernel);
    entry->content = kept(arena, entry->content);
    entry->card = kept(arena, entry->card);
    entry->is_aligned = is_aligned;
    const char *mistake = read_ranges(arena, ranges, launch, entry);
    mistake = mistake ? mistake : read_launch(arena, launch, entry);
    mistake = mistake ? mistake : read_timing(arena, original, &entry->original);
    entry->original.twin = NULL;
    return mistake ? mistake : read_candidates(arena, candidates, entry);
}

static int line_of_entry(JsonCursor root, size_t index) {
    JsonCursor entry = find_json_member(root, "entries");
    for (; next_json_item(&entry) && index; index--)
        json_decref(take_json(&entry, &(json_error_t){0}));
    return entry.line;
}

static const char *read_entries(Arena *arena, const char *path, JsonCursor start, json_t *root,
                                Profile *profile) {
    const json_int_t format = json_integer_value(json_object_get(root, "format"));
    json_t *entries = json_object_get(root, "entries");
    if (format > PROFILE_FORMAT)
        return arena_format(arena, "%s has format %lld, and this cuhone reads format %d; upgrade cuhone",
                            path, (long long)format, PROFILE_FORMAT);
    if (format < 1 || !json_is_array(entries))
        return arena_format(arena, "%s is not a profile; `cuhone tune` writes one", path);
    Profile all = {0};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        ProfileEntry entry = {0};
        const char *mistake = read_entry(arena, json_array_get(entries, i), &entry);
        if (mistake)
            return arena_format(arena, "%s:%d: entry %zu: %s; mend or remove it", path,
                                line_of_entry(start, i), i + 1, mistake);
        put_entry(arena, &all, entry);
    }
    *profile = all;
    return NULL;
}

const char *read_profile(Arena *arena, const char *path, Profile *profile) {
    const JsonFile file =
        load_json_file(arena, path, "mend the profile, or remove it and run `cuhone tune` again");
    const char *mistake = file.mistake ?: read_entries(arena, path, file.start, file.root, profile);
    json_decref(file.root);
    return mistake;
}

static json_t *timing_json(const Timing *timing) {
    return json_pack("{ss* ss* ss* so* so* ss so* so*}", "twin", timing->twin, "recipe", timing->recipe,
                     "parameters", timing->spelled, "registers",
                     timing->registers ? json_integer(timing->registers) : NULL, "picked",
                     timing->is_picked ? json_true() : NULL, "bits", bits_names[timing->bits], "seconds",
                     timing->seconds > 0 ? json_real(timing->seconds) : NULL, "joules",
                     timing->joules > 0 ? json_real(timing->joules) : NULL);
}

static json_t *extents_json(const int64_t extents[3]) {
    return json_pack("[III]", (json_int_t)extents[0], (json_int_t)extents[1], (json_int_t)extents[2]);
}

static json_t *entry_json(const ProfileEntry *entry) {
    json_t *ranges = json_object(), *launch = json_object(), *arguments = json_object(),
           *candidates = json_array();
    for (int id = 0; id < MEASURE_COUNT; id++) {
        if (entry->measures[id] < 0)
            continue;
        json_object_set_new(
            ranges, measure_name(id),
            json_pack("[II]", (json_int_t)entry->ranges[id].least, (json_int_t)entry->ranges[id].most));
        json_object_set_new(launch, measure_name(id), json_integer(entry->measures[id]));
    }
    FOR_EACH (argument, entry->arguments)
        json_object_set_new(arguments, argument->name, json_integer(argument->value));
    json_object_set_new(launch, "grid", extents_json(entry->grid));
    json_object_set_new(launch, "block", extents_json(entry->block));
    json_object_set_new(launch, "arguments", arguments);
    FOR_EACH (timing, entry->candidates)
        json_array_append_new(candidates, timing_json(timing));
    return json_pack("{ss ss ss si so sb so so so}", "kernel", entry->kernel, "content", entry->content,
                     "device", entry->card, "architecture", entry->architecture, "range", ranges, "aligned",
                     entry->is_aligned, "launch", launch, "original", timing_json(&entry->original),
                     "candidates", candidates);
}

bool write_profile(Arena *arena, const char *path, Profile profile) {
    json_t *entries = json_array();
    FOR_EACH (entry, profile)
        json_array_append_new(entries, entry_json(entry));
    json_t *root = json_pack("{si so}", "format", PROFILE_FORMAT, "entries", entries);
    const Arena mark = *arena;
    const char *text = json_text(arena, root, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
    const bool is_written = write_file(arena, path, text, strlen(text));
    const int reason = errno;
    arena_rewind(arena, mark);
    errno = reason;
    return is_written;
}
