// Counts the instructions of a statement, once nvcc has unrolled its lanes and shared what they have in
// common.
#pragma once
#include "passes/ir/stmt.h"
#include "runtime/device.h"

typedef struct {
    const Var *var;
    uint32_t lanes; // those of the scope that it varies with, as bits
} LaneDependence;

// The loops over lanes around a statement. `{0}` is outside them all.
typedef struct {
    LIST(int) counts;
    LIST(LaneDependence) vars;
} LaneScope;

void enter_lane(Arena *arena, LaneScope *scope, const Stmt *loop);
void declare_in_lanes(Arena *arena, LaneScope *scope, const Var *var);
// Empties the scope, and returns how many lanes it had.
double leave_lanes(LaneScope *scope);

// How many different values the expression has over the lanes.
double lane_copies(const LaneScope *scope, const Expr *expr);
// Issue slots for the statement's own arithmetic.
double operation_cost(const LaneScope *scope, const CuhoneDevice *device, const Stmt *stmt);
