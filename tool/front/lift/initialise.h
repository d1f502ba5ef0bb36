// Gives new objects their first value: from expressions, braced lists and constructors.
#pragma once
#include "tool/front/lift/value.h"

// Parts that get no value stay undeclared; see declare_remaining.
void initialise(Lifter *lifter, const Place *place, CXCursor initialiser);
// As `{}` does: by default member initialisers and default constructors, or else with zeros.
void initialise_by_default(Lifter *lifter, const Place *place);
// The same for a record's member or an array's element.
void initialise_part_by_default(Lifter *lifter, const Place *whole, int64_t position);

// The value of a braced list or a construction.
Operand lift_temporary(Lifter *lifter, CXCursor expression);

bool is_construction(CXCursor expression);
// Steps over the nodes that neither change the type nor compute.
CXCursor without_wrappers(Lifter *lifter, CXCursor expression);
