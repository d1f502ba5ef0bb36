// Integer expressions as polynomials. An atom is a variable, or any expression that is not a sum or a
// product: `i / w`, `index[i]`. Equal atoms have equal values only where nothing that they read changes.
#pragma once
#include "passes/ir/expr.h"

enum { MAX_DEGREE = 6 };

typedef struct {
    int64_t coefficient;
    int degree;
    const Expr *atoms[MAX_DEGREE]; // sorted
} Term;

// Sorted, with no zero term, so that equal polynomials are equal lists. `{0}` is zero.
typedef LIST(Term) Poly;

// The exact value. Signed arithmetic cannot overflow, and what can wrap is an atom.
Poly poly_of(Arena *arena, const Expr *expr);
// A polynomial that is congruent to the value, modulo the size of its type.
Poly poly_modulo(Arena *arena, const Expr *expr);
Poly poly_constant(Arena *arena, int64_t value);
Poly poly_term(Arena *arena, Term term);

Poly poly_add(Arena *arena, Poly left, Poly right);
Poly poly_subtract(Arena *arena, Poly left, Poly right);
Poly poly_shift(Arena *arena, Poly poly, int64_t distance);
Poly poly_scale(Arena *arena, Poly poly, int64_t factor);
// False if the product's degree or coefficients would be too large.
bool poly_multiply(Arena *arena, Poly left, Poly right, Poly *product);

bool poly_is_constant(Poly poly);
int64_t poly_constant_term(Poly poly);
bool poly_equal(Poly left, Poly right);
bool poly_mentions(Poly poly, const Var *var);
bool poly_mentions_any(Poly poly, VarList vars);
// The coefficient that `poly` has for the atoms of `term`.
int64_t poly_coefficient(Poly poly, const Term *term);

// Writes `poly` as `stride * var + rest`, where neither mentions `var`. False if it is not affine in it.
bool poly_split(Arena *arena, Poly poly, const Var *var, Poly *stride, Poly *rest);
// Whether it is affine in `var`, with this stride.
bool poly_steps_by(Arena *arena, Poly poly, const Var *var, int64_t step);

// The polynomial as a person would write it, with common factors taken out: `(i + 1) * n + j`.
const Expr *poly_expr(Arena *arena, Poly poly, const Type *type);
// An integer expression with its terms collected.
const Expr *collected(Arena *arena, const Expr *expr);

// The distance in bytes of an OP_ELEMENT from its root, and the way back. `like` gives the root, the
// type and the width of the index arithmetic.
Poly byte_offset(Arena *arena, const Expr *place);
const Expr *place_at(Arena *arena, const Expr *like, Poly bytes);
