#include "passes/plan/pipeline.h"

#include "passes/ir/walk.h"
#include "passes/normal/steps.h"
#include "passes/support/text.h"

#include <string.h>

static const struct {
    PassId id;
    void (*run)(Twin *twin);
} pipeline[] = {
    {PASS_PRIVATISE, privatise}, {PASS_PRUNE, prune},       {PASS_HOLD, hold},
    {PASS_PROMOTE, promote},     {PASS_CARRY, carry},       {PASS_PAD, pad},
    {PASS_SPLIT, split},         {PASS_UNROLL, unroll},     {PASS_SEEK, seek},
    {PASS_REMAP, remap},         {PASS_WARP, warp},         {PASS_STAGE, stage},
    {PASS_COARSEN, coarsen},     {PASS_COMBINE, combine},   {PASS_VECTORIZE, vectorize},
    {PASS_GATHER, gather},       {PASS_PREFETCH, prefetch}, {PASS_REORDER, reorder},
    {PASS_DIVIDE, divide},
};

// Up to `coarsen`, the body uses variables that only that pass declares.
static Block closed_body(const Twin *twin) {
    Arena *arena = twin->arena;
    const Nest *nest = twin->nest;
    VarList free = {0};
    FOR_EACH (axis, nest->axes)
        APPEND(arena, free, axis->var);
    FOR_EACH (dimension, twin->dimensions)
        APPEND(arena, free, dimension->place);
    VarList declared = {0};
    collect_declared(arena, twin->prologue, &declared);
    for (int d = 0; d < 3 && nest->is_cooperative; d++)
        if (!vars_contain(declared, nest->block_index[d]))
            APPEND(arena, free, nest->block_index[d]);
    if (twin->warp_lane)
        APPEND(arena, free, twin->warp_lane);
    Block body = twin->prologue;
    FOR_EACH (var, free)
        APPEND(arena, body, declare(arena, (Location){0}, *var, NULL));
    append_block(arena, &body, twin->warp_registers);
    append_block(arena, &body, twin->body);
    return body;
}

// A pass that has nothing to do leaves the very same list.
static bool is_same_block(Block left, Block right) {
    return left.items == right.items && left.count == right.count;
}

Twin *build_twin(Arena *arena, const Nest *nest, const Settings *settings, Recipe recipe,
                 PassObserver *observer) {
    nest = recipe.splits_axes ? split_flat_axes(arena, nest) : nest;
    if (!nest)
        return NULL;
    Twin *twin = NEW(arena, Twin);
    *twin = (Twin){.arena = arena,
                   .nest = nest,
                   .settings = settings,
                   .recipe = recipe,
                   .body = nest->body,
                   .jammed_trips = 1,
                   .threads_per_point = 1,
                   .needs = nest->needs};
    bool is_whole = false;
    for (int i = 0; i < COUNT_OF(pipeline); i++) {
        const Twin before = *twin;
        pipeline[i].run(twin);
        if (twin->is_refused)
            return twin;
        const bool has_changed =
            !is_same_block(twin->body, before.body) || !is_same_block(twin->prologue, before.prologue);
        is_whole |= pipeline[i].id == PASS_COARSEN;
        if (is_whole && has_changed)
            twin->body = remove_dead_code(arena, twin->body);
        Twin view = *twin;
        view.body = is_whole ? twin->body : closed_body(twin);
        const char *problem = has_changed ? verify_block(arena, view.body) : NULL;
        if (problem)
            internal_fault("%s broke %s: %s", pass_name(pipeline[i].id), nest->kernel->name, problem);
        if (observer)
            observer(&view, pipeline[i].id);
    }
    need_room_for_dynamic_shared(twin);
    return twin;
}

Recipe plain_recipe(const Nest *nest) {
    Recipe recipe = {.keeps_axes = true};
    const ParamId ones[] = {COARSEN_X,        COARSEN_Y,        COARSEN_Z,     COARSEN_RUN,
                            COARSEN_BLOCKS_X, COARSEN_BLOCKS_Y, UNROLL_FACTOR, UNROLL_JAM,
                            VECTORIZE_BYTES,  COMBINE_CELLS,    STAGE_CREW,    SEEK_WIDTH};
    for (int i = 0; i < COUNT_OF(ones); i++)
        recipe.values[ones[i]] = 1;
    const int64_t *hinted = nest->hints.block;
    const bool is_hinted = hinted[0] && hinted[1] && hinted[0] * hinted[1] <= MAX_THREADS,
               is_flat = nest->axes.count == 1;
    recipe.values[REMAP_X] = is_hinted ? (int)hinted[0] : is_flat ? 256 : 32;
    recipe.values[REMAP_Y] = is_flat ? 1 : is_hinted ? (int)hinted[1] : 8;
    return recipe;
}

static bool has_applied(const Twin *twin, PassId pass) {
    FOR_EACH (remark, twin->remarks)
        if (remark->kind == REMARK_APPLIED && !strcmp(remark->pass, pass_name(pass)))
            return true;
    return false;
}

const char *describe_recipe(const Twin *twin) {
    const Recipe plain = plain_recipe(twin->nest);
    Text text = {.arena = twin->arena};
    for (int id = 0; id < PARAM_COUNT; id++) {
        const int value = twin->recipe.values[id];
        const bool is_shape = id == REMAP_X || (id == REMAP_Y && twin->dimensions.count > 1);
        const bool has_effect = has_applied(twin, param_pass(id)) || (id == REMAP_X && twin->held_points);
        if (has_effect && (is_shape || (value != plain.values[id] && id != REMAP_Y)))
            text_format(&text, "%s%s=%d", text.length ? " " : "", param_name(id), value);
    }
    return text_string(&text);
}
