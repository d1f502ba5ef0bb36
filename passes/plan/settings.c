#include "passes/plan/settings.h"

#include "passes/support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *const pass_names[PASS_COUNT] = {
    [PASS_PROMOTE] = "promote",     [PASS_REMAP] = "remap",
    [PASS_COARSEN] = "coarsen",     [PASS_WARP] = "warp",
    [PASS_UNROLL] = "unroll",       [PASS_STAGE] = "stage",
    [PASS_VECTORIZE] = "vectorize", [PASS_PREFETCH] = "prefetch",
    [PASS_REORDER] = "reorder",     [PASS_COMBINE] = "combine",
    [PASS_SPLIT] = "split",         [PASS_DIVIDE] = "divide",
    [PASS_HOLD] = "hold",           [PASS_PRIVATISE] = "privatise",
    [PASS_PRUNE] = "prune",         [PASS_PAD] = "pad",
    [PASS_GATHER] = "gather",       [PASS_CARRY] = "carry",
    [PASS_SEEK] = "seek",           [PASS_READAHEAD] = "readahead",
};

typedef struct {
    const char *name;
    PassId pass;
    int least, most;
    bool is_power_of_two;
} Param;

static const Param params[PARAM_COUNT] = {
    [PROMOTE_LIMIT] = {"promote.limit", PASS_PROMOTE, 0, 64, false},
    [REMAP_X] = {"remap.x", PASS_REMAP, 1, 1024, false},
    [REMAP_Y] = {"remap.y", PASS_REMAP, 1, 1024, false},
    [REMAP_RESIDENT] = {"remap.resident", PASS_REMAP, 0, 16, false},
    [COARSEN_X] = {"coarsen.x", PASS_COARSEN, 1, 32, false},
    [COARSEN_Y] = {"coarsen.y", PASS_COARSEN, 1, 32, false},
    [COARSEN_Z] = {"coarsen.z", PASS_COARSEN, 1, 32, false},
    [COARSEN_RUN] = {"coarsen.run", PASS_COARSEN, 1, 16, true},
    [COARSEN_BLOCKS_X] = {"coarsen.blocks_x", PASS_COARSEN, 1, 16, false},
    [COARSEN_BLOCKS_Y] = {"coarsen.blocks_y", PASS_COARSEN, 1, 16, false},
    [WARP_BLOCKS] = {"warp.blocks", PASS_WARP, 0, 32, false},
    [UNROLL_FACTOR] = {"unroll.factor", PASS_UNROLL, 1, 128, false},
    [UNROLL_JAM] = {"unroll.jam", PASS_UNROLL, 1, 16, false},
    [HOLD_ROWS] = {"hold.rows", PASS_HOLD, 0, 32, false},
    [STAGE_DEPTH] = {"stage.depth", PASS_STAGE, 0, 8, false},
    [STAGE_CREW] = {"stage.crew", PASS_STAGE, 1, 32, false},
    [VECTORIZE_BYTES] = {"vectorize.bytes", PASS_VECTORIZE, 1, 16, true},
    [PREFETCH_DISTANCE] = {"prefetch.distance", PASS_PREFETCH, 0, 64, false},
    [REORDER_REACH] = {"reorder.reach", PASS_REORDER, 0, 1024, false},
    [COMBINE_BLOCKS] = {"combine.blocks", PASS_COMBINE, 0, 65535, false},
    [COMBINE_CELLS] = {"combine.cells", PASS_COMBINE, 1, 8192, false},
    [SPLIT_POINTS] = {"split.points", PASS_SPLIT, 0, 32, false},
    [DIVIDE_LIMIT] = {"divide.limit", PASS_DIVIDE, 0, 64, false},
    [PRIVATISE_LIMIT] = {"privatise.limit", PASS_PRIVATISE, 0, 64, false},
    [PRUNE_LIMIT] = {"prune.limit", PASS_PRUNE, 0, 64, false},
    [PAD_ROW] = {"pad.row", PASS_PAD, 0, 4096, true},
    [GATHER_REGISTERS] = {"gather.registers", PASS_GATHER, 0, 128, false},
    [CARRY_LIMIT] = {"carry.limit", PASS_CARRY, 0, 64, false},
    [SEEK_WIDTH] = {"seek.width", PASS_SEEK, 1, 128, false},
    [READAHEAD_DISTANCE] = {"readahead.distance", PASS_READAHEAD, 1, 4096, false},
};

const char *pass_name(PassId pass) {
    return pass_names[pass];
}

const char *param_name(ParamId param) {
    return params[param].name;
}

PassId param_pass(ParamId param) {
    return params[param].pass;
}

static StringList split_at_commas(Arena *arena, const char *text) {
    StringList words = {0};
    for (const char *word = text;; word++) {
        const size_t length = strcspn(word, ",");
        APPEND(arena, words, arena_string(arena, word, length));
        word += length;
        if (!*word)
            return words;
    }
}

static int find_pass(const char *name) {
    for (int pass = 0; pass < PASS_COUNT; pass++)
        if (!strcmp(name, pass_names[pass]))
            return pass;
    return -1;
}

static const char *unknown_pass(Arena *arena, const char *name, const char *other_choices) {
    Text message = {.arena = arena};
    text_format(&message, "there is no pass '%s'; choose from %s", name, other_choices);
    for (int pass = 0; pass < PASS_COUNT; pass++)
        text_format(&message, "%s%s", pass ? ", " : "", pass_names[pass]);
    return text_string(&message);
}

// Skips the passes that are named, or those that are not.
static const char *skip_passes(Arena *arena, Settings *settings, const char *passes, bool named) {
    const StringList names = split_at_commas(arena, passes);
    FOR_EACH (name, names)
        if (find_pass(*name) < 0)
            return unknown_pass(arena, *name, "");
    for (int pass = 0; pass < PASS_COUNT; pass++)
        settings->skipped[pass] |= strings_contain(names, pass_names[pass]) == named;
    return NULL;
}

const char *settings_only(Arena *arena, Settings *settings, const char *passes) {
    return skip_passes(arena, settings, passes, false);
}

const char *settings_skip(Arena *arena, Settings *settings, const char *passes) {
    return skip_passes(arena, settings, passes, true);
}

static const char *set_param(Arena *arena, Settings *settings, ParamId id, const char *digits) {
    const Param *param = &params[id];
    char *end = NULL;
    errno = 0;
    const long value = strtol(digits, &end, 10);
    if (errno || end == digits || *end || value < param->least || value > param->most ||
        (param->is_power_of_two && (value & (value - 1))))
        return arena_format(arena, "%s takes a %s from %d to %d, not '%s'", param->name,
                            param->is_power_of_two ? "power of two" : "whole number", param->least,
                            param->most, digits);
    settings->is_set[id] = true;
    settings->values[id] = (int)value;
    return NULL;
}

const char *settings_set(Arena *arena, Settings *settings, const char *assignment) {
    const size_t length = strcspn(assignment, "=");
    const char *name = arena_string(arena, assignment, length);
    for (int id = 0; id < PARAM_COUNT; id++)
        if (!strcmp(name, params[id].name))
            return set_param(arena, settings, id, assignment[length] ? assignment + length + 1 : "");

    Text message = {.arena = arena};
    text_format(&message, "there is no parameter '%s'; choose from ", name);
    for (int id = 0; id < PARAM_COUNT; id++)
        text_format(&message, "%s%s", id ? ", " : "", params[id].name);
    return text_string(&message);
}

const char *settings_dump(Arena *arena, Settings *settings, const char *stages) {
    const StringList names = split_at_commas(arena, stages);
    FOR_EACH (name, names) {
        if (find_pass(*name) < 0 && strcmp(*name, "lift") != 0 && strcmp(*name, "normal") != 0 &&
            strcmp(*name, "plan") != 0)
            return unknown_pass(arena, *name, "lift, normal, plan, ");
        APPEND(arena, settings->dumps, *name);
    }
    return NULL;
}

const char *settings_objective(Arena *arena, Settings *settings, const char *objective) {
    static const char *const names[] = {
        [OBJECTIVE_TIME] = "time", [OBJECTIVE_ENERGY] = "energy", [OBJECTIVE_EDP] = "edp"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(objective, names[i])) {
            settings->objective = i;
            return NULL;
        }
    return arena_format(arena, "there is no objective '%s'; choose from time, energy, edp", objective);
}
