// Short constructors for the index arithmetic that passes make up. Operands are signed integers; the
// narrower of two is widened.
#pragma once
#include "passes/ir/expr.h"

const Expr *arithmetic(Arena *arena, Op op, const Expr *left, const Expr *right);
const Expr *plus(Arena *arena, const Expr *left, const Expr *right);
const Expr *minus(Arena *arena, const Expr *left, const Expr *right);
const Expr *times(Arena *arena, const Expr *left, const Expr *right);
const Expr *below(Arena *arena, const Expr *left, const Expr *right);

const Expr *shifted(Arena *arena, const Expr *value, int64_t distance);
const Expr *scaled(Arena *arena, const Expr *value, int64_t factor);
const Expr *quotient(Arena *arena, const Expr *value, int64_t divisor);
const Expr *remainder_of(Arena *arena, const Expr *value, int64_t divisor);
const Expr *quotient_rounded_up(Arena *arena, const Expr *value, int64_t divisor);

const Expr *both(Arena *arena, const Expr *left, const Expr *right);
// The operands of a chain of &&.
ExprList conjuncts(Arena *arena, const Expr *condition);

// A local int whose value is a multiple of `multiple`.
const Var *new_index(Arena *arena, const char *name, int multiple);
// Zero of any scalar type, or NULL for those without literals.
const Expr *zero_of(Arena *arena, const Type *type);

int64_t divide_up(int64_t value, int64_t divisor);
int64_t least_of(int64_t left, int64_t right);
int64_t most_of(int64_t left, int64_t right);
