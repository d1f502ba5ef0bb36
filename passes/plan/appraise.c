#include "passes/plan/appraise.h"

#include "passes/ir/walk.h"
#include "passes/plan/pipeline.h"
#include "passes/plan/taste.h"

#include <string.h>

Twin *build_for_size(const Problem *problem, Size size, Recipe recipe) {
    const bool computes_distance = recipe.values[PREFETCH_DISTANCE] == COMPUTED;
    recipe.values[PREFETCH_DISTANCE] = computes_distance ? 0 : recipe.values[PREFETCH_DISTANCE];
    Twin *twin = build_twin(problem->arena, problem->nest, problem->settings, recipe, NULL);
    if (!computes_distance || !twin || twin->is_refused)
        return twin;
    recipe.values[PREFETCH_DISTANCE] = prefetch_distance(twin, problem->device, size);
    return recipe.values[PREFETCH_DISTANCE]
               ? build_twin(problem->arena, problem->nest, problem->settings, recipe, NULL)
               : twin;
}

bool same_recipe(const Recipe *left, const Recipe *right) {
    return !memcmp(left->values, right->values, sizeof left->values) &&
           left->splits_axes == right->splits_axes && left->assumes_alignment == right->assumes_alignment;
}

static void fill_in(const Problem *problem, const bool is_free[PARAM_COUNT], Appraisal *appraisal) {
    const Size size = appraisal->size, larger = {2.3 * size.points, size.argument};
    const Twin *twin = build_for_size(problem, size, appraisal->recipe);
    appraisal->statements = twin ? count_stmts(twin->body) : 0;
    appraisal->is_built = twin && !twin->is_refused;
    if (!appraisal->is_built)
        return;
    appraisal->holds_rows = twin->held_points;
    appraisal->enlarges_dynamic_shared = twin->dynamic_bytes;
    appraisal->prediction = predict(twin, problem->device, size, 0);
    appraisal->has_few_points = larger.points <= 0x1p20;
    if (appraisal->has_few_points)
        appraisal->with_more_points = predict(twin, problem->device, larger, 0);
    appraisal->bulk = bulk_of(twin, size);
    appraisal->is_reasonable = is_reasonable(twin, &appraisal->prediction, is_free);
}

const Appraisal *appraise(const Problem *problem, Size size, Recipe recipe, const bool is_free[PARAM_COUNT]) {
    FOR_EACH (known, *problem->appraisals)
        if ((*known)->size.points == size.points && (*known)->size.argument == size.argument &&
            same_recipe(&(*known)->recipe, &recipe))
            return *known;
    Appraisal *appraisal = NEW(problem->arena, Appraisal);
    *appraisal = (Appraisal){.recipe = recipe, .size = size};
    APPEND(problem->arena, *problem->appraisals, appraisal);
    const Arena mark = *problem->arena;
    fill_in(problem, is_free, appraisal);
    arena_rewind(problem->arena, mark);
    return appraisal;
}
