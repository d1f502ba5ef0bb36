#include "tool/rounding/flow.h"

#include <math.h>
#include <stdlib.h>

// A kind of value to follow from where it arises through variables, memory, conversions and choices.
typedef struct {
    bool (*arises)(const Expr *expr);
    bool only_in_floats;
} Kind;

typedef struct {
    Arena *arena;
    Kind kind;
    VarList holders;
} Search;

bool is_float_sum(const Expr *expr) {
    return (expr->op == OP_ADD || expr->op == OP_SUB) && expr->type->kind == TYPE_FLOAT;
}

const Var *written_var(const Stmt *stmt) {
    if (stmt->kind == STMT_ASSIGN)
        return stmt->target->var;
    return stmt->kind == STMT_DECLARE && stmt->value ? stmt->var : NULL;
}

static bool is_product(const Expr *expr) {
    return expr->op == OP_MUL || expr->op == OP_DIV || expr->op == OP_CALL;
}

// 2, 4, 8 or the reciprocal of one.
static bool is_scale(const Expr *expr) {
    int exponent = 0;
    if (expr->op == OP_INT)
        return expr->integer == 2 || expr->integer == 4 || expr->integer == 8;
    return expr->op == OP_REAL && fabs(frexp(expr->real, &exponent)) == 0.5 && exponent != 1 &&
           abs(exponent - 1) <= 3;
}

static const Kind products = {is_product, true}, scales = {is_scale, false};

static bool may_be(Kind kind, const Expr *expr, VarList holders) {
    if (kind.only_in_floats && expr->type->kind != TYPE_FLOAT)
        return false;
    switch (expr->op) {
    case OP_VAR:
    case OP_ELEMENT: return vars_contain(holders, expr->var);
    case OP_CAST: // nvcc does arithmetic in float where double would give the same
    case OP_NEG: return may_be(kind, expr->operands[0], holders);
    case OP_SELECT:
        return may_be(kind, expr->operands[1], holders) || may_be(kind, expr->operands[2], holders);
    default: return kind.arises(expr);
    }
}

bool may_be_product(const Expr *expr, VarList holders) {
    return may_be(products, expr, holders);
}

static bool add_holder(const Stmt *stmt, void *context) {
    Search *search = context;
    const Var *var = written_var(stmt);
    if (var && may_be(search->kind, stmt->value, search->holders))
        add_var(search->arena, &search->holders, var);
    return false;
}

static VarList find_holders(Search search, Block body) {
    for (int known = -1; known != search.holders.count;) {
        known = search.holders.count;
        find_stmt(body, add_holder, &search);
    }
    return search.holders;
}

VarList product_holders(Arena *arena, Block body) {
    Search search = {arena, .kind = products};
    collect_outputs(arena, body, &search.holders);
    return find_holders(search, body);
}

static bool takes_product(const Expr *expr, void *holders) {
    if (!is_float_sum(expr) && !(expr->op == OP_CALL && expr->effect <= EFFECT_OUTPUTS))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (may_be_product(expr->operands[i], *(const VarList *)holders))
            return true;
    return false;
}

bool products_meet_sums(Arena *arena, Block body) {
    VarList holders = product_holders(arena, body);
    return find_in_block(body, takes_product, &holders);
}

typedef struct {
    VarList products, scales; // their holders
} Scaling;

static bool comes_from_afar(const Expr *expr) {
    if (expr->op == OP_CAST || expr->op == OP_NEG)
        return comes_from_afar(expr->operands[0]);
    return expr->var || expr->op == OP_SELECT;
}

static bool scales_product(const Expr *expr, void *context) {
    const Scaling *scaling = context;
    if ((expr->op != OP_MUL && expr->op != OP_DIV) || expr->type != &type_float)
        return false;
    for (int side = expr->op == OP_DIV; side < 2; side++) {
        const Expr *scale = expr->operands[side], *product = expr->operands[!side];
        if (may_be(scales, scale, scaling->scales) && may_be_product(product, scaling->products) &&
            (comes_from_afar(scale) || comes_from_afar(product)))
            return true;
    }
    return false;
}

// In `a[i] *= 2`, what is loaded is not the product that is then stored.
static void drop_scaling_in_place(Arena *arena, const Stmt *stmt, Block *out, void *context) {
    (void)context;
    const Expr *value = stmt->value;
    bool is_in_place = false;
    if (stmt->target && stmt->target->op == OP_ELEMENT && (value->op == OP_MUL || value->op == OP_DIV))
        for (int side = 0; side < 2; side++)
            is_in_place |= same_expr(value->operands[side], stmt->target) &&
                           may_be(scales, value->operands[!side], (VarList){0});
    if (!is_in_place)
        APPEND(arena, *out, stmt);
}

bool products_meet_scales(Arena *arena, Block body) {
    Scaling scaling = {product_holders(arena, rewrite_stmts(arena, body, drop_scaling_in_place, NULL)),
                       find_holders((Search){arena, .kind = scales}, body)};
    return find_in_block(body, scales_product, &scaling);
}
