// nvcc folds `__expf(0.37f)` to other bits than the GPU computes. So no inexact function may have an operand
// that is constant in only one of original and twin. Such *fickle* values come from a block's size, from the
// counter of a loop that either may unroll, from a test for the boundary, from a constant that the kernel
// stores and reads back, and from an index with so short a period that each lane may have one value of it.
#include "passes/analysis/access.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

#include <string.h>

enum { MAX_LANES = 32 };

typedef enum { CONSTANT, FICKLE, VARYING } Constancy;

typedef struct {
    Arena *arena;
    const Nest *nest;
    VarList varying, fickle; // locals and arrays
} Facts;

static bool has_short_period(const Nest *nest, const Expr *expr) {
    if (expr->op == OP_THREAD_IDX)
        return nest->is_cooperative && nest->hints.block[expr->integer] <= MAX_LANES;
    return (expr->op == OP_REM || expr->op == OP_BIT_AND) && expr->operands[1]->op == OP_INT &&
           (uint64_t)expr->operands[1]->integer <= MAX_LANES && !reads_memory(expr);
}

static Constancy constancy_of(const Facts *facts, const Expr *expr) {
    if (has_short_period(facts->nest, expr))
        return FICKLE;
    if (expr->op == OP_BLOCK_DIM)
        return facts->nest->is_cooperative ? FICKLE : VARYING;
    if (expr->op == OP_THREAD_IDX || expr->op == OP_BLOCK_IDX || expr->op == OP_GRID_DIM)
        return VARYING;
    if (is_memory(expr))
        return vars_contain(facts->fickle, expr->var) ? FICKLE : VARYING;
    if (expr->var && (expr->var->storage == STORAGE_PARAM || vars_contain(facts->varying, expr->var)))
        return VARYING;
    Constancy constancy = expr->var && vars_contain(facts->fickle, expr->var) ? FICKLE : CONSTANT;
    for (int i = 0; i < expr->count; i++) {
        Constancy operand = constancy_of(facts, expr->operands[i]);
        if (expr->op == OP_SELECT && i == 0 && operand == VARYING && !reads_memory(expr->operands[0]))
            operand = FICKLE;
        constancy = operand > constancy ? operand : constancy;
    }
    return constancy;
}

static bool note_varying(const Stmt *stmt, void *context) {
    Facts *facts = context;
    const Var *var = stmt->target ? stmt->target->var : stmt->var;
    if (var && stmt->value && constancy_of(facts, stmt->value) == VARYING)
        add_var(facts->arena, &facts->varying, var);
    if (stmt->kind == STMT_LOOP &&
        constancy_of(facts, stmt->value) == VARYING) { // which neither unrolls whole
        VarList stepped = {0};
        collect_written(facts->arena, stmt->otherwise.count ? stmt->otherwise : stmt->body, &stepped);
        FOR_EACH (counter, stepped)
            add_var(facts->arena, &facts->varying, *counter);
    }
    return false;
}

// A variable that gets any varying value is taken for a sum, whose constant is only its start.
static bool note_fickle(const Stmt *stmt, void *context) {
    Facts *facts = context;
    const Var *var = stmt->target ? stmt->target->var : stmt->var;
    if (!var || !stmt->value)
        return false;
    const Constancy constancy = constancy_of(facts, stmt->value);
    if (!vars_contain(facts->varying, var) &&
        (stmt->kind == STMT_ASSIGN ? constancy != VARYING : constancy == FICKLE))
        add_var(facts->arena, &facts->fickle, var);
    return false;
}

static bool is_exact(const Facts *facts, const Expr *expr) {
    static const char *const always[] = {"fmin", "fmax",     "fabs", "floor",  "ceil",  "trunc", "rint",
                                         "fma",  "copysign", "_rn",  "2float", "2half", "_as_"};
    const bool rounds_correctly = !facts->nest->kernel->approximates;
    if (expr->op == OP_DIV || !strncmp(expr->callee, "sqrt", 4))
        return rounds_correctly;
    for (int i = 0; i < COUNT_OF(always); i++)
        if (strstr(expr->callee, always[i]))
            return true;
    return false;
}

// An approximate division by a constant becomes a product.
static bool is_fragile(const Expr *expr, void *context) {
    const Facts *facts = context;
    if ((expr->op != OP_CALL && expr->op != OP_DIV) || expr->effect == EFFECT_ATOMIC || !expr->count ||
        expr->operands[0]->type->kind != TYPE_FLOAT || is_exact(facts, expr))
        return false;
    const bool divides = expr->op == OP_DIV || strstr(expr->callee, "div");
    return constancy_of(facts, expr->effect == EFFECT_OUTPUTS ? expr->operands[0]
                               : divides                      ? expr->operands[expr->count - 1]
                                                              : expr) == FICKLE;
}

static bool has_fragile_header(const Stmt *stmt, void *facts) {
    return find_in_header(stmt, is_fragile, facts);
}

const Stmt *find_fragile_folding(Arena *arena, const Nest *nest) {
    Facts facts = {.arena = arena, .nest = nest};
    for (int known = -1; known != facts.varying.count;) {
        known = facts.varying.count;
        find_stmt(nest->body, note_varying, &facts);
    }
    for (int known = -1; known != facts.fickle.count;) {
        known = facts.fickle.count;
        find_stmt(nest->body, note_fickle, &facts);
    }
    return find_stmt(nest->body, has_fragile_header, &facts);
}
