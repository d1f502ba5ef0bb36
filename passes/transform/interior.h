// Takes the tests for the boundary out of a body, for the points that lie well inside it.
//
//     a[min(i + 1, n - 1)] + (i > 0 ? a[i - 1] : 0)   =>   a[i + 1] + a[i - 1], where 0 < i < n - 1
#pragma once
#include "passes/transform/twin.h"

// The values of an axis that go the same way: `length` of them from `first` on.
typedef struct {
    const Axis *axis;
    const Expr *first;
    int length;
} AxisRange;

typedef LIST(AxisRange) AxisRangeList;

// Adds to `*condition` what must hold for the result to equal `body`.
Block without_boundary_tests(const Twin *twin, Block body, AxisRangeList ranges, const Expr **condition);
