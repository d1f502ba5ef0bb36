// Finds the recipe that the cost model likes best for one size of launch.
#pragma once
#include "passes/plan/cost.h"

typedef struct Appraisal Appraisal;
typedef LIST(const Appraisal *) AppraisalList;

typedef struct {
    Arena *arena;
    const Nest *nest;
    const Settings *settings;
    const CuhoneDevice *device;
    Twin *plain;             // the original, in the terms of the cost model
    double doubt;            // the part of a predicted gain that may be the model's error
    bool diverges;           // a loop's trips differ from point to point in a way that the model cannot know
    bool is_short_of_shared; // the launch's dynamic shared memory may leave no room for more
    AppraisalList *appraisals; // so far; shared by copies that differ in the objective or in the room
} Problem;

Problem new_problem(Arena *arena, const Nest *nest, const Settings *settings, const CuhoneDevice *device);

// The parameters that no search changes, with the others as in the original.
Recipe seed_recipe(const Problem *problem, bool assumes_alignment);
// Builds a twin, and computes the parameters that follow from the others. NULL as for build_twin().
enum { COMPUTED = -1 }; // a prefetch distance to be worked out
Twin *twin_for(const Problem *problem, Size size, Recipe recipe);

// The result may be refused, if every recipe was. The work is bounded by a count of candidates.
Twin *search_twin(const Problem *problem, Size size, bool assumes_alignment);
// The best twin that holds whole rows, or NULL. search_twin() leaves those out unless the user asks for one.
Twin *search_held_twin(const Problem *problem, Size size, bool assumes_alignment);

typedef LIST(Twin *) TwinList;

// At most `count` twins that are worth measuring, best first. None is refused.
TwinList search_twins(const Problem *problem, Size size, bool assumes_alignment, int count);

enum { RIVALS = 3 }; // the runners-up that a twin names
// What a runner-up takes more of, in words.
const char *objective_goal(Objective objective);
