// Ranges of integer expressions, as the launcher can compute them from a launch's arguments.
//
// An *enclosure* is an expression over parameters and spans, `cuhone::Span(least, most)`. Evaluated in
// interval arithmetic, it contains every value that the expression which it encloses can take.
#pragma once
#include "passes/analysis/poly.h"
#include "passes/ir/stmt.h"

typedef struct {
    const Var *var;  // an axis or a loop counter
    const Var *span; // stands for its values at this point of the kernel
} Range;

// What is known at one point of a kernel. Later entries hide earlier ones.
typedef LIST(Range) Ranges;

// Whether the launcher can compute the expression exactly.
bool is_host_value(const Expr *expr);
bool is_host_poly(Poly poly);
// A parameter that the launcher computes, unless the value is a constant or a parameter already.
const Expr *host_param(Arena *arena, const char *name, const Expr *value);

// Nothing is added if the bounds have no enclosure.
void add_range(Arena *arena, Ranges *ranges, const Var *var, const Expr *begin, const Expr *end);
// What is known inside a statement's body.
Ranges ranges_inside(Arena *arena, Ranges ranges, const Stmt *stmt);
Ranges ranges_assuming(Arena *arena, Ranges ranges, const Expr *condition);

// Returns whether it added a replacement for the statement to `out`.
typedef bool RangedRule(const Stmt *stmt, Ranges ranges, Block *out, void *context);
// Offers each statement to the rule, outermost first, with what is known there. Replacements are not entered.
Block replace_outermost(Arena *arena, Block block, Ranges ranges, RangedRule *rule, void *context);

// NULL if the expression depends on data or on a variable without a range.
const Expr *enclosure(Arena *arena, Ranges ranges, const Expr *expr);
const Expr *span_between(Arena *arena, const Expr *least, const Expr *most);

// A signed comparison as `var >= limit` or `var < limit`, where `limit` does not mention `var`.
typedef struct {
    const Expr *limit; // NULL if the comparison has no such form
    bool is_lower;
} Bound;

Bound bound_on(Arena *arena, const Var *var, const Expr *comparison);

typedef struct {
    double least, most;
} Interval;

// An enclosure's interval when every argument has an ordinary value. This only ever guides a choice
// between two correct rewrites.
Interval typical_interval(const Expr *enclosed);
