// Counts the instructions of a statement, once nvcc has unrolled its lanes, shared what they have in common,
// and moved out of a loop what does not change in it.
#pragma once
#include "passes/ir/stmt.h"

// The units of an SM.
typedef enum { UNIT_FLOAT, UNIT_INTEGER, UNIT_DOUBLE, UNIT_SPECIAL, UNIT_OTHER, UNIT_COUNT } Unit;

typedef struct {
    double on[UNIT_COUNT];
    double flops; // of one thread; a fused multiply-add is two
} Instructions;

void add_instructions(Instructions *sum, const Instructions *more, double times);
double all_instructions(const Instructions *instructions);

typedef struct {
    const Var *var;
    uint32_t lanes; // those of the scope that it varies with, as bits
} LaneDependence;

// The loops over lanes around a statement, and the rolled loop around those. `{0}` is outside them all.
typedef struct {
    LIST(int) counts;
    LIST(LaneDependence) vars;
    double trips; // of the rolled loop, or 0
} LaneScope;

void enter_lane(Arena *arena, LaneScope *scope, const Stmt *loop);
void declare_in_lanes(Arena *arena, LaneScope *scope, const Var *var);
// Empties the scope, and returns how many lanes it had.
double leave_lanes(LaneScope *scope);
// The same, but what no trip of the loop around changes is still known.
double take_lanes_in_turn(Arena *arena, LaneScope *scope);
// The scope must be empty.
void enter_rolled_loop(Arena *arena, LaneScope *scope, const Stmt *loop, double trips);

// How many different values the expression has over the lanes.
double lane_copies(const LaneScope *scope, const Expr *expr);
bool changes_with_trips(const LaneScope *scope, const Expr *expr);
// The statement's own arithmetic, in one trip.
Instructions operations_of(const LaneScope *scope, const Stmt *stmt);
// How many updates of one register follow each other in a trip; 0 if the statement is no update.
double chained_updates(const LaneScope *scope, const Stmt *stmt);
