// Brings the factors of a product to the sum that fuses it, however far apart the two are:
//
//     float p = a[i] * s;              float p_left = a[i]; float p = p_left * s;
//     a[i] = 0;                  =>    a[i] = 0;
//     c[i] = d[i] - p;                 c[i] = fma(-p_left, s, d[i]);
#pragma once
#include "tool/rounding/sites.h"

// A local variable, a local array or one element of memory that a product passes through.
typedef struct {
    const Expr *place;
    const Var *shadows[2];  // hold the factors beside it, if it is assigned
    const Expr *factors[2]; // else these, once its declaration has been rewritten
} Carrier;

typedef LIST(Carrier) CarrierList;

// The ways by which products can reach an expression.
typedef struct {
    LIST(int) products; // the numbers of their sites
    CarrierList carriers;
} Trace;

Trace trace_products(Arena *arena, const Numbering *numbering, const Expr *expr, bool through_memory);

typedef struct {
    const Numbering *numbering;
    CarrierList carriers;
    VarList assigned;
    Block prologue; // declares the shadows of memory; it goes before the body
} Factors;

Factors new_factors(Arena *arena, const Numbering *numbering);
// Asks for the factors to be carried along the ways of `trace`. All such calls precede the rewriting.
void carry_factors(Arena *arena, Factors *factors, Trace trace);

// Appends the statement, together with those that capture the factors of a product that it stores.
void capture_factors(Arena *arena, Factors *factors, const Stmt *stmt, Block *out);
// The first or second factor of the product that `expr` holds; NULL if it can hold none.
const Expr *factor_of(Arena *arena, const Factors *factors, const Expr *expr, int which);

const Expr *negated(Arena *arena, const Expr *expr);
