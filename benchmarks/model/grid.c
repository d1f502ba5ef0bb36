#include "benchmarks/model/grid.h"

#include "passes/ir/walk.h"
#include "passes/plan/pipeline.h"
#include "passes/plan/sample.h"
#include "tool/emit/twins.h"
#include "tool/system/words.h"

#include <stdlib.h>
#include <string.h>

// A grid is the product of its factors. A factor lists parameters, and then the values that they take
// together.
enum { MAX_FACTORS = 5, MAX_LANES = 64 };

// nvcc can take minutes for a longer twin.
enum { MAX_INSTRUCTIONS = 6000 };

typedef enum { ONE_AXIS = 1, MANY_AXES = 2, LOOPS = 4, STRAIGHT = 8, BLOCKS = 16, POINTS = 32 } Trait;

static const struct {
    int traits;
    const char *factors[MAX_FACTORS];
} grids[] = {
    {POINTS | ONE_AXIS | STRAIGHT,
     {"remap.x 128 256 512", "coarsen.x,coarsen.run 1,1 2,2 4,1 4,4 8,1 8,4 16,4 16,16"}},
    {POINTS | MANY_AXES | STRAIGHT,
     {"remap.x,remap.y 32,4 128,2", "coarsen.x,coarsen.run 1,1 2,2 4,1 4,4 16,16",
      "coarsen.y,coarsen.z 1,1 2,1 2,2 4,1 4,2 8,1"}},
    {POINTS | MANY_AXES | STRAIGHT,
     {"stage.depth,remap.x 2,32", "remap.y,coarsen.y 8,4 8,8 16,4", "coarsen.x 1 2 4"}},
    {POINTS | ONE_AXIS | LOOPS,
     {"remap.x 32 128", "coarsen.x,coarsen.run 1,1 2,2 4,4 8,8",
      "unroll.factor,prefetch.distance 1,0 4,0 16,0 16,-1", "unroll.jam 1 8"}},
    {POINTS | ONE_AXIS | LOOPS,
     {"remap.x,stage.crew,coarsen.x,coarsen.run 16,4,1,1 32,1,1,1 32,4,1,1 32,8,1,1 64,1,1,1 128,1,1,1 "
      "128,1,4,4",
      "unroll.factor,stage.depth 16,3 32,2 32,4 64,3 128,2"}},
    {POINTS | ONE_AXIS | LOOPS, {"unroll.factor 32", "remap.x 128 256", "hold.rows 4 8 16 32"}},
    {POINTS | ONE_AXIS | LOOPS, {"remap.x 128", "seek.width 1 4 8 32"}},
    {POINTS | MANY_AXES | LOOPS,
     {"remap.x,remap.y 16,8 16,16", "coarsen.x,coarsen.run,coarsen.y 1,1,1 2,2,2 4,4,4 4,4,8 8,4,8",
      "unroll.factor,stage.depth 4,0 16,2 16,3 32,2"}},
    {BLOCKS | ONE_AXIS,
     {"coarsen.x,coarsen.run 1,1 2,1 2,2 4,1 4,4 8,4", "coarsen.blocks_x 1 2", "unroll.factor 1 8"}},
    {BLOCKS | ONE_AXIS, {"coarsen.x 1 2", "coarsen.blocks_x 1 4", "unroll.factor 1 2 16", "pad.row 0 128"}},
    {BLOCKS | ONE_AXIS, {"warp.blocks 2 4 8", "unroll.factor 1 4"}},
    {BLOCKS | MANY_AXES,
     {"coarsen.x,coarsen.run 1,1 4,4", "coarsen.y 1 2 4 8", "coarsen.blocks_x,coarsen.blocks_y 1,1 2,1 2,2"}},
    {BLOCKS | MANY_AXES,
     {"coarsen.y 1 4", "coarsen.blocks_x,coarsen.blocks_y 1,1 4,1 1,4 4,2", "pad.row 0 128"}},
};

typedef struct {
    const Problem *problem;
    const Launch *launch;
    TwinList twins;
    StringList texts;
} Sweep;

static bool is_enclosure(const Expr *expr, void *context) {
    (void)context;
    return expr->op == OP_CALL ||
           (expr->var && expr->var->definition && find_in_expr(expr->var->definition, is_enclosure, NULL));
}

// Needs about ranges are taken to hold.
bool launch_meets(const Nest *nest, const Launch *launch, Needs needs) {
    Nest launched = *nest;
    launched.hints = *launch;
    FOR_EACH (need, needs) {
        if (find_in_expr(need->value, is_enclosure, NULL))
            continue;
        const int64_t value = sample_value(&(Sample){.nest = &launched}, need->value);
        if (need->kind == NEED_AT_LEAST
                ? value < need->number
                : (need->kind == NEED_MULTIPLE || need->kind == NEED_ALIGNED) && value % need->number)
            return false;
    }
    return true;
}

static bool is_usable(const Sweep *sweep, const Twin *twin) {
    return twin && !twin->is_refused && !twin->is_cramped && threads_of(twin) >= WARP_SIZE &&
           lanes_of_thread(twin) <= MAX_LANES &&
           launch_meets(sweep->problem->nest, sweep->launch, twin->needs) &&
           predict(twin_at_launch(twin, sweep->launch), sweep->problem->device, any_size, 0).code_size <=
               MAX_INSTRUCTIONS;
}

static void add_twin(Sweep *sweep, Recipe recipe) {
    Arena *arena = sweep->problem->arena;
    Twin *twin = twin_for(sweep->problem, any_size, recipe);
    recipe.assumes_alignment = false;
    twin = is_usable(sweep, twin) ? twin : twin_for(sweep->problem, any_size, recipe);
    if (!is_usable(sweep, twin))
        return;
    Text text = {.arena = arena};
    emit_twin(&text, twin, "", false);
    if (strings_contain(sweep->texts, text_string(&text)))
        return;
    APPEND(arena, sweep->texts, text_string(&text));
    APPEND(arena, sweep->twins, twin);
}

static void walk_grid(Sweep *sweep, const char *const *factors, Recipe recipe) {
    Arena *arena = sweep->problem->arena;
    if (!*factors) {
        add_twin(sweep, recipe);
        return;
    }
    const StringList words = split_at(arena, *factors, ' '), names = split_at(arena, words.items[0], ',');
    for (int choice = 1; choice < words.count; choice++) {
        const StringList values = split_at(arena, words.items[choice], ',');
        for (int i = 0; i < names.count; i++)
            for (int id = 0; id < PARAM_COUNT; id++)
                if (!strcmp(names.items[i], param_name(id)))
                    recipe.values[id] = (int)strtol(values.items[i], NULL, 10);
        walk_grid(sweep, factors + 1, recipe);
    }
}

TwinList sweep_twins(const Problem *problem, const Launch *launch) {
    Sweep sweep = {problem, launch, {0}, {0}};
    const Nest *const nests[] = {problem->nest, split_flat_axes(problem->arena, problem->nest)};
    Recipe seed = seed_recipe(problem, true);
    for (int i = 0; i < COUNT_OF(nests) && nests[i]; i++) {
        const int traits = (nests[i]->is_cooperative ? BLOCKS : POINTS) |
                           (nests[i]->axes.count > 1 ? MANY_AXES : ONE_AXIS) |
                           (find_rolled_loop(problem->plain->body) ? LOOPS : STRAIGHT);
        seed.splits_axes = i == 1;
        for (int grid = 0; grid < COUNT_OF(grids); grid++)
            if ((grids[grid].traits & traits) == grids[grid].traits)
                walk_grid(&sweep, grids[grid].factors, seed);
    }
    return sweep.twins;
}
