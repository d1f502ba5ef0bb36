// What became of each site in the original. The probe says which values a site takes and gives, and the
// matching instructions of the original say how they are rounded.
#pragma once
#include "tool/rounding/dataflow.h"
#include "tool/rounding/rules.h"
#include "tool/rounding/sites.h"

// Sets of ways to round a sum.
enum { FUSES_LEFT = 1, FUSES_RIGHT = 2, FUSES_NEITHER = 4, FUSES_ANY = 7 };

// One copy of a site; unrolling makes several. The terms are the probe's.
typedef struct {
    int site;
    Term result, operands[2];
    unsigned fusions; // the ways that agree with the original; none if its copies differ
    bool is_scaling;  // see is_scaling()
    bool is_scaled;   // its only use is a scaling
} Observation;

typedef LIST(Observation) ObservationList;

Objection observe(Arena *arena, const Numbering *numbering, const Dataflow *original, const Dataflow *probe,
                  ObservationList *observations);

// The operand that nvcc found to be the result, but for its sign, as in x * -1; else -1.
int unchanged_operand(const Observation *observation);
