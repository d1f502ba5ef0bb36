// What the model expects of loops and branches: how nvcc compiles them, and how they tend to go.
#pragma once
#include "passes/plan/operations.h"
#include "passes/transform/twin.h"

// A StmtTest.
bool stores_to_global(const Stmt *stmt, void *context);
// Whether a trip may load what the one before it stored. Its loads then wait, however the loop is unrolled.
bool rereads_its_stores(Arena *arena, const Stmt *loop);
// How many trips' loads are in flight together.
double overlap_in(const Twin *twin, const Stmt *loop, bool is_original);
// The first trip stands for all, unless strides double from one to the next.
const Expr *typical_counter(Arena *arena, const Stmt *loop, double trips);
// nvcc predicates a short branch. A longer one is a jump, which one lane finishes before the next starts.
bool is_taken_lane_by_lane(Arena *arena, const LaneScope *lanes, const Stmt *branch);
// A branch that keeps the best so far, and moves the bar for the next trip.
bool keeps_record(Arena *arena, const Stmt *branch);
// Nothing behind it can start before its condition is known.
bool is_turning_point(const Stmt *branch);
