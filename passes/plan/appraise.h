// Builds the twin of a recipe and asks the cost model about it, once for all searches of a problem.
#pragma once
#include "passes/plan/search.h"

// What a search needs to know of a twin, whatever its objective.
struct Appraisal {
    Recipe recipe;
    Size size;

    bool is_built; // else a pass refused, and only `statements` is set
    int statements;
    bool holds_rows, enlarges_dynamic_shared;
    bool is_reasonable;
    double bulk;
    Prediction prediction;
    // With few points, a twin must not depend on the blocks happening to fill whole waves.
    bool has_few_points;
    Prediction with_more_points;
};

// `is_free` is what is_reasonable() takes. It follows from the problem, and so is no part of the key.
const Appraisal *appraise(const Problem *problem, Size size, Recipe recipe, const bool is_free[PARAM_COUNT]);

// As build_twin(), but works out a prefetch distance that is COMPUTED.
Twin *build_for_size(const Problem *problem, Size size, Recipe recipe);
bool same_recipe(const Recipe *left, const Recipe *right);
