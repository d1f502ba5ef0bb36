#include "passes/plan/operations.h"

#include <string.h>

void enter_lane(Arena *arena, LaneScope *scope, const Stmt *loop) {
    APPEND(arena, scope->vars, (LaneDependence){loop->var, 1U << scope->counts.count});
    APPEND(arena, scope->counts, (int)loop->end->integer);
}

void declare_in_lanes(Arena *arena, LaneScope *scope, const Var *var) {
    APPEND(arena, scope->vars, (LaneDependence){var, (1U << scope->counts.count) - 1});
}

static double copies_for(const LaneScope *scope, uint32_t lanes) {
    double copies = 1;
    for (int i = 0; i < scope->counts.count; i++)
        copies *= lanes >> i & 1 ? scope->counts.items[i] : 1;
    return copies;
}

double leave_lanes(LaneScope *scope) {
    const double copies = copies_for(scope, UINT32_MAX);
    *scope = (LaneScope){0};
    return copies;
}

static uint32_t lanes_in(const LaneScope *scope, const Expr *expr) {
    uint32_t lanes = 0;
    for (int i = 0; expr->var && i < scope->vars.count; i++)
        lanes |= scope->vars.items[i].var == expr->var ? scope->vars.items[i].lanes : 0;
    for (int i = 0; i < expr->count; i++)
        lanes |= lanes_in(scope, expr->operands[i]);
    return lanes;
}

double lane_copies(const LaneScope *scope, const Expr *expr) {
    return copies_for(scope, lanes_in(scope, expr));
}

static double call_cost(const char *callee) {
    static const char *const cheap[] = {"min",    "max",     "abs",    "fma",    "half",
                                        "bfloat", "_copies", "fusing", "__sync", "_as_"};
    for (int i = 0; i < COUNT_OF(cheap); i++)
        if (strstr(callee, cheap[i]))
            return 1;
    return strncmp(callee, "__", 2) && !strstr(callee, "cuhone::") && !strstr(callee, "atomic") &&
                   !strstr(callee, "rsqrt")
               ? 12
               : 4;
}

// Sums and products in an address mostly become its constant offset, or leave the loop.
static double node_cost(const Expr *expr, bool in_address) {
    const bool is_real = expr->type->kind == TYPE_FLOAT;
    switch (expr->op) {
    case OP_VAR:
    case OP_ELEMENT:
    case OP_ADDRESS:
    case OP_NEG: return 0;
    case OP_CALL: return call_cost(expr->callee);
    case OP_CAST: return is_real || expr->operands[0]->type->kind == TYPE_FLOAT ? 2 : 0;
    case OP_DIV:
    case OP_REM: return is_real ? 10 : expr->operands[1]->op != OP_INT ? 18 : in_address ? 0 : 3;
    default: return expr->count && !(in_address && expr->op <= OP_MUL);
    }
}

// What a statement updates changes with every lane, even with those that it does not name.
static double expr_cost(const LaneScope *scope, const CuhoneDevice *device, const Expr *expr,
                        const Var *updated, bool in_address, uint32_t *lanes) {
    double cost = 0;
    uint32_t own = expr->var && expr->var == updated ? UINT32_MAX : expr->var ? lanes_in(scope, expr) : 0;
    for (int i = 0; i < expr->count && expr->op != OP_VAR; i++)
        cost +=
            expr_cost(scope, device, expr->operands[i], updated, in_address || expr->op == OP_ELEMENT, &own);
    *lanes |= own;
    return cost + node_cost(expr, in_address) * (expr->type == &type_double ? device->double_cost : 1) *
                      copies_for(scope, own);
}

double operation_cost(const LaneScope *scope, const CuhoneDevice *device, const Stmt *stmt) {
    const Var *updated = stmt->target ? stmt->target->var : NULL;
    uint32_t lanes = 0;
    return (stmt->value ? expr_cost(scope, device, stmt->value, updated, false, &lanes) : 0) +
           (stmt->target ? expr_cost(scope, device, stmt->target, NULL, false, &lanes) : 0);
}
