// Compiles probes beside the user's kernels. A probe is a kernel's numbered IR behind the kernel's own
// parameter list; its PTX says which instructions each site became.
#pragma once
#include "tool/front/front.h"
#include "tool/rounding/observe.h"

typedef struct {
    Instance *instance;
    Numbering numbering;
    ObservationList observations; // from every target so far
    Objection objection;
} Probe;

typedef LIST(Probe *) ProbeList;

// Adds observations, or an objection, to each probe. One compile serves all of them unless one fails.
void run_probes(Arena *arena, const Request *request, const Source *source, Target target, ProbeList probes);
