// Pairs the sums, or the products, of two compilations of a kernel by the dataflow that leads to them.
#pragma once
#include "tool/rounding/dataflow.h"

typedef struct {
    const Value *original, *probe;
    bool straight, crossed; // how their terms correspond; both if that cannot be told
} Match;

typedef LIST(Match) MatchList;

// Each live value of `kind`, in either kernel, is paired with all that resemble it most in the other.
// One that resembles none is left out.
MatchList match_values(Arena *arena, const Dataflow *original, const Dataflow *probe, ValueKind kind);

// The tables of match_values() grow with the product of the two sizes.
bool is_small_enough_to_match(const Dataflow *original, const Dataflow *probe);
