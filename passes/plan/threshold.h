// Finds the launches that a twin gains on, by following the model away from the size that it was made for.
#pragma once
#include "passes/plan/plan.h"

// The model must promise this much for a twin to be worth its code, and to be worth a launch.
static const double least_gain = 1.06, least_gain_at_threshold = 1.04;
// And this much for one more twin.
static const double clear_gain = 1.12;

double score_at(const Problem *problem, const Twin *twin, Size size);
// Less what the model doubts.
double gain_at(const Problem *problem, const Twin *twin, Size size);

// As the launcher computes them.
const Expr *points_of(Arena *arena, const Nest *nest);

// Fills in `worth` and `when`. `trips` is the length of the kernel's inner loop, and `smaller` the twin for
// fewer points; either may be NULL.
void set_thresholds(const Problem *problem, const Expr *trips, const Twin *smaller, Choice *choice);
// A twin for few points may lose on many, where the original fills the GPU by itself.
void set_ceiling(const Problem *problem, ChoiceList tiers, Size largest);
