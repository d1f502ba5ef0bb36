// Turns a profile's measurements into choices that come before the model's.
#pragma once
#include "passes/plan/plan.h"
#include "passes/tuning/profile.h"

// Makes the twin that was measured, or returns NULL if this build cannot.
typedef Twin *TwinMaker(const Problem *problem, const Timing *timing, const void *context);

// The entries are for the problem's kernel and device. Where the original won, a choice's `twin` is NULL.
ChoiceList follow_profile(const Problem *problem, Profile entries, TwinMaker *make, const void *context);

// Whether it failed, or gave other bits than the original.
bool is_at_fault(const Timing *timing);
// Whether the twin of this name is at fault in any of the entries.
bool is_rejected(Profile entries, const char *twin);
// Whether it has the energy of the original and of a candidate.
bool is_metered(const ProfileEntry *entry);
// Less is better. Infinite for what must not run, or was not measured.
double measured_score(const Timing *timing, Objective objective);
// "points 4096 to 8191, trips 256 to 511"
const char *describe_ranges(Arena *arena, const ProfileEntry *entry);
// The problem and the size, were the entry's launch the only one in the host code.
Problem measured_problem(const Problem *problem, const ProfileEntry *entry, Size *size);
