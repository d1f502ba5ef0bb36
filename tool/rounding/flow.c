#include "tool/rounding/flow.h"

typedef struct {
    Arena *arena;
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

bool may_be_product(const Expr *expr, VarList holders) {
    if (expr->type->kind != TYPE_FLOAT)
        return false;
    switch (expr->op) {
    case OP_MUL:
    case OP_DIV:
    case OP_CALL: return true;
    case OP_VAR:
    case OP_ELEMENT: return vars_contain(holders, expr->var);
    case OP_CAST: // nvcc does arithmetic in float where double would give the same
    case OP_NEG: return may_be_product(expr->operands[0], holders);
    case OP_SELECT:
        return may_be_product(expr->operands[1], holders) || may_be_product(expr->operands[2], holders);
    default: return false;
    }
}

static bool add_output(const Expr *expr, void *context) {
    Search *search = context;
    if (expr->op == OP_ADDRESS)
        add_var(search->arena, &search->holders, expr->operands[0]->var);
    return false;
}

static bool add_holder(const Stmt *stmt, void *context) {
    Search *search = context;
    const Var *var = written_var(stmt);
    if (var && may_be_product(stmt->value, search->holders))
        add_var(search->arena, &search->holders, var);
    return false;
}

VarList product_holders(Arena *arena, Block body) {
    Search search = {.arena = arena};
    find_in_block(body, add_output, &search);
    for (int known = -1; known != search.holders.count;) {
        known = search.holders.count;
        find_stmt(body, add_holder, &search);
    }
    return search.holders;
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
