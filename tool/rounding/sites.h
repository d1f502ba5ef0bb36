// Numbers a kernel's floating-point operations, so that each can be found again in PTX.
#pragma once
#include "passes/ir/walk.h"

typedef struct {
    Op op; // OP_ADD, OP_SUB, OP_MUL, or OP_DIV by what may be a constant
    const Type *type;
    Location at;
    bool feeds_sum; // it is an operand of an addition or subtraction
} Site;

// In `body`, each site is a call to probe.cuh on its two operands and `token`. Its number, from 1, is in
// the call's `integer`, where rewriting leaves it.
typedef struct {
    Block body;
    const Var *token;
    LIST(Site) sites;
} Numbering;

Numbering number_sites(Arena *arena, Block body);

// NULL if the expression is no site.
Site *site_of(const Numbering *numbering, const Expr *expr);
Site *site_numbered(const Numbering *numbering, int number);
bool is_sum_site(const Site *site); // `site` may be NULL
