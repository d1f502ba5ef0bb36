// Keeps the order of evaluation. Expressions in the IR are computed where they are used, so one that was
// lifted before some statements and is used after them may have to be computed early, into a temporary.
#pragma once
#include "tool/front/lift/value.h"

// Each returns something that does its loads and floating-point operations now, and that means the same
// after the variables in `written` were assigned.
const Place *hold_place(Lifter *lifter, const Place *place, VarList written);
const Value *hold_value(Lifter *lifter, const Value *value, VarList written);

// Emits `later`, statements that were set aside, and returns the earlier value or place for use after them.
const Value *value_across(Lifter *lifter, const Value *value, Block later);
const Place *place_across(Lifter *lifter, const Place *place, Block later);

// Like the hold functions, whatever is assigned later. `name` is for the temporaries.
const Place *freeze_place(Lifter *lifter, const Place *place, const char *name);
const Value *freeze_value(Lifter *lifter, const Value *value, const char *name);

// `expr` with the locals that `block` declares written out, so that it needs no statements. NULL if the block
// does more than name values, or if that would repeat a computation.
const Expr *absorb_block(Arena *arena, Block block, const Expr *expr);
