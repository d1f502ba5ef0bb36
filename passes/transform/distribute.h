// Runs a block for several lanes at once, statement by statement. What does not depend on a lane is done
// once for all of them, and a variable that does becomes an array of registers.
//
//     s = 0; for (k...) s += a[lane][k] * b[k];   =>   for (lane...) s[lane] = 0;
//                                                      for (k...) for (lane...) s[lane] += a[lane][k] * b[k];
//
// The caller sees to it that lanes may run in any order.
#pragma once
#include "passes/ir/stmt.h"

typedef struct {
    const Var *var;
    int count;
} Lane;

typedef LIST(Lane) LaneList; // outermost first

// Adds a lane, unless there is only one, and returns its index.
const Expr *add_lane(Arena *arena, LaneList *lanes, const char *name, int count);
Block distribute(Arena *arena, Block block, LaneList lanes);
// Marks statements that each value of the lane must finish before the next starts them.
const Stmt *serial(Arena *arena, Block block, Lane lane);
// The block in a loop for each lane.
Block in_lane_loops(Arena *arena, Block block, LaneList lanes);
// The same in loops that nvcc does not unroll.
Block in_rolled_loops(Arena *arena, Block block, LaneList lanes);
