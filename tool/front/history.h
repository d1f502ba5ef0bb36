// Where the host code sets its variables and calls its functions: the index that launch hints are read from.
#pragma once
#include "tool/front/cursor_map.h"
#include "tool/front/effects.h"

// A stretch of code that may be skipped or repeated: a function, a branch or a loop. Times count the nodes of
// the host code in the order of their evaluation.
typedef struct Region {
    const struct Region *outer; // NULL for a function
    int start, end;
    bool repeats;
} Region;

typedef struct {
    Change change;
    int time;
    const Region *region;
} Write;

typedef LIST(Write) WriteList;

typedef struct {
    CXCursor call;
    int time;
} Call;

typedef LIST(Call) CallList;

typedef struct History History;

const History *trace_history(Arena *arena, CursorList host_code);

// In the order of time. A local's declaration counts as a write, and a global's does not.
WriteList writes_to(const History *history, CXCursor variable);
CallList calls_to(const History *history, CXCursor function);
int time_of(const History *history, CXCursor code); // of a call or a return statement

bool region_holds(const Region *region, int time);
