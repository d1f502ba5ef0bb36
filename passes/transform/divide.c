// Divides by what the launcher knows through a multiplication (Granlund and Montgomery, 1994).
//
//     i / w   =>   cuhone::divide(i, w, w_multiplier, w_shift)
//
// Legal when:
//   (1) both are ints, and the launcher finds the divisor positive.
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/twin.h"

typedef struct {
    const Expr *divisor, *multiplier, *shift;
} Reciprocal;

typedef struct {
    Twin *twin;
    LIST(Reciprocal) reciprocals;
} Divider;

static const Expr *launcher_computes(Arena *arena, const char *what, const Expr *divisor) {
    const char *name = arena_format(arena, "%s_%s", divisor->var ? divisor->var->name : "divisor", what);
    return host_param(arena, name,
                      call(arena, &type_llong, arena_format(arena, "cuhone::%s_for", what), EFFECT_PURE,
                           (ExprList){&divisor, 1}));
}

static const Reciprocal *reciprocal_of(Divider *divider, const Expr *divisor) {
    Twin *twin = divider->twin;
    Arena *arena = twin->arena;
    FOR_EACH (known, divider->reciprocals)
        if (same_expr(known->divisor, divisor))
            return known;
    if (divider->reciprocals.count == twin->recipe.values[DIVIDE_LIMIT])
        return NULL;
    add_need(arena, &twin->needs, (Need){.kind = NEED_AT_LEAST, .value = divisor, .number = 1});
    add_need(arena, &twin->needs, (Need){.kind = NEED_FITS, .value = divisor, .number = 4});
    note_applied(twin, PASS_DIVIDE, (Location){0}, "divisions by %s become multiplications",
                 divisor->var ? arena_format(arena, "`%s`", divisor->var->name) : "a value of the launch");
    APPEND(arena, divider->reciprocals,
           (Reciprocal){divisor, launcher_computes(arena, "multiplier", divisor),
                        launcher_computes(arena, "shift", divisor)});
    return &divider->reciprocals.items[divider->reciprocals.count - 1];
}

static const Expr *multiply_instead(Arena *arena, const Expr *expr, void *divider) {
    if ((expr->op != OP_DIV && expr->op != OP_REM) || expr->type != &type_int ||
        expr->operands[1]->op == OP_INT || !is_host_value(expr->operands[1]) ||
        is_host_value(expr->operands[0]))
        return expr;
    const Reciprocal *reciprocal = reciprocal_of(divider, expr->operands[1]);
    if (!reciprocal)
        return expr;
    const Expr *operands[] = {expr->operands[0], reciprocal->divisor, reciprocal->multiplier,
                              reciprocal->shift};
    return call(arena, &type_int, expr->op == OP_DIV ? "cuhone::divide" : "cuhone::remainder", EFFECT_PURE,
                (ExprList){operands, COUNT_OF(operands)});
}

void divide(Twin *twin) {
    twin->body = rewrite_exprs(twin->arena, twin->body, multiply_instead, &(Divider){.twin = twin});
}
