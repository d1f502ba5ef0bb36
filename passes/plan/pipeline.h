// Builds a twin from a recipe.
#pragma once
#include "passes/transform/twin.h"

// Called after each pass.
typedef void PassObserver(const Twin *twin, PassId pass);

// NULL if the recipe splits axes and the kernel has none to split. `observer` may be NULL.
Twin *build_twin(Arena *arena, const Nest *nest, const Settings *settings, Recipe recipe,
                 PassObserver *observer);

// The recipe that changes nothing: the original, as far as the cost model can tell.
Recipe plain_recipe(const Nest *nest);
// "coarsen.x=4 vectorize.bytes=16": the parameters of the passes that changed something.
const char *describe_recipe(const Twin *twin);
