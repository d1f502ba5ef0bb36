// Chooses a kernel's twins, and the launches that each of them takes.
#pragma once
#include "passes/plan/search.h"

typedef struct {
    Twin *twin;
    Size size;              // that it was made for
    Needs worth;            // what a launch must be like for the twin to gain
    const char *when;       // the same in words
    double gain, occupancy; // predicted, at `size`
} Choice;

// The guard takes the first whose needs hold.
typedef LIST(Choice) ChoiceList;

// None if no twin is predicted to gain; a remark then says why.
ChoiceList plan_twins(const Problem *problem, RemarkList *remarks);
// Predicts again with ptxas's count of registers. False if the twin is no longer worth having.
bool confirm_choice(const Problem *problem, Choice *choice, int registers);
// Whether the user set a parameter, and so wants a twin whatever the model says.
bool is_forced(const Settings *settings);
// The recipe, and what the model expects of it and of the original.
const char *describe_choice(const Problem *problem, const Choice *choice);
