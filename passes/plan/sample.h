// Values of a kernel's integers in one thread of a made-up launch, for the cost model.
#pragma once
#include "passes/normal/nest.h"

typedef struct {
    const Var *var;
    const Expr *value;
} Definition;

typedef struct {
    const Nest *nest;
    int64_t argument; // the value of each one that the host code does not fix
    int64_t spread;   // added to it once for each parameter before the one in question
    int64_t thread[3], block[3];
    LIST(Definition) definitions;
    const Var *stepped; // this variable is `step` more than its definition says
    int64_t step;
} Sample;

// What memory holds is scattered, but the same for one address.
int64_t sample_value(const Sample *sample, const Expr *expr);
// Of an OP_ELEMENT, in bytes from its root.
int64_t sample_address(const Sample *sample, const Expr *place);
// The value of a parameter's expression at every launch that the host code shows, or -1.
int64_t hinted_value(const Nest *nest, const Expr *expr);
// Whether it depends on an argument whose value neither the host code nor a guess gives.
bool grows_with_size(const Nest *nest, const Expr *expr);
