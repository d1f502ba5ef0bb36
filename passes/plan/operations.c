#include "passes/plan/operations.h"

#include "passes/ir/walk.h"

#include <string.h>

static const uint32_t WITH_TRIPS = 1U << 31;

void add_instructions(Instructions *sum, const Instructions *more, double times) {
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        sum->on[unit] += more->on[unit] * times;
    sum->flops += more->flops * times;
}

double all_instructions(const Instructions *instructions) {
    double count = 0;
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        count += instructions->on[unit];
    return count;
}

void enter_lane(Arena *arena, LaneScope *scope, const Stmt *loop) {
    APPEND(arena, scope->vars, (LaneDependence){loop->var, 1U << scope->counts.count});
    APPEND(arena, scope->counts, (int)loop->end->integer);
}

void declare_in_lanes(Arena *arena, LaneScope *scope, const Var *var) {
    APPEND(arena, scope->vars, (LaneDependence){var, WITH_TRIPS | ((1U << scope->counts.count) - 1)});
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

double take_lanes_in_turn(Arena *arena, LaneScope *scope) {
    const LaneScope together = *scope;
    scope->counts = (LaneScope){0}.counts;
    while (scope->counts.count < together.counts.count)
        APPEND(arena, scope->counts, 1);
    return copies_for(&together, UINT32_MAX);
}

void enter_rolled_loop(Arena *arena, LaneScope *scope, const Stmt *loop, double trips) {
    VarList changing = {0};
    collect_written(arena, block_of(arena, loop), &changing);
    if (loop->var)
        add_var(arena, &changing, loop->var);
    FOR_EACH (var, changing)
        APPEND(arena, scope->vars, (LaneDependence){*var, WITH_TRIPS});
    scope->trips = trips;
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

bool changes_with_trips(const LaneScope *scope, const Expr *expr) {
    return scope->trips < 1 || lanes_in(scope, expr) & WITH_TRIPS;
}

static Instructions mix(const Type *type, double arithmetic, double integer, double special) {
    Instructions instructions = {.on = {[UNIT_INTEGER] = integer, [UNIT_SPECIAL] = special}};
    instructions.on[type == &type_double ? UNIT_DOUBLE : UNIT_FLOAT] = arithmetic;
    instructions.flops = type->kind == TYPE_FLOAT && arithmetic + special > 0;
    return instructions;
}

// Typical lengths of the library's functions, by a part of their names. The first match counts.
static Instructions call_cost(const Expr *call) {
    static const struct {
        const char *part;
        double arithmetic, integer, special;
    } costs[] = {
        {"fabs", 0, 0, 0},   {"_as_", 0, 0, 0},     {"atomic", 0, 2, 0},  {"min", 0, 1, 0},
        {"max", 0, 1, 0},    {"abs", 0, 1, 0},      {"fma", 1, 0, 0},     {"fusing", 1, 0, 0},
        {"half", 1, 0, 0},   {"bfloat", 1, 0, 0},   {"_copies", 0, 1, 0}, {"_sync", 0, 1, 0},
        {"__sync", 0, 1, 0}, {"cuhone::", 1, 3, 0}, {"rsqrt", 1, 1, 1},   {"__", 1, 1, 1},
        {"sqrt", 4, 3, 1},   {"exp", 5, 2, 1},      {"", 14, 6, 1},
    };
    int i = 0;
    while (!strstr(call->callee, costs[i].part))
        i++;
    const double precision = call->type == &type_double && costs[i].special > 0 ? 3 : 1;
    return mix(call->type, precision * costs[i].arithmetic, costs[i].integer, costs[i].special);
}

static Instructions division_cost(const Expr *expr, bool in_address) {
    if (expr->type->kind == TYPE_FLOAT)
        return mix(expr->type, expr->type == &type_double ? 8 : 5, 3, 1);
    const Expr *divisor = expr->operands[1];
    return divisor->op != OP_INT ? mix(expr->type, 7, 10, 2) : mix(expr->type, !in_address, !in_address, 0);
}

// Only the conversion of an integer to a float does without the special-function unit.
static Instructions conversion_cost(const Type *from, const Type *to) {
    const bool is_special = from->kind == TYPE_FLOAT || to == &type_double;
    return mix(&type_int, 0, !is_special && to->kind == TYPE_FLOAT, is_special);
}

// Sums and products in an address mostly become its constant offset, or leave the loop. Integers are
// multiplied by the floating-point unit, which adds to the product for free.
static Instructions node_cost(const Expr *expr, bool in_address) {
    const bool is_real = expr->type->kind == TYPE_FLOAT;
    switch (expr->op) {
    case OP_VAR:
    case OP_ELEMENT:
    case OP_ADDRESS:
    case OP_NEG: return (Instructions){0};
    case OP_CALL: return call_cost(expr);
    case OP_CAST: return conversion_cost(expr->operands[0]->type, expr->type);
    case OP_DIV:
    case OP_REM: return division_cost(expr, in_address);
    case OP_ADD:
    case OP_SUB:
        if (!is_real) {
            const bool joins = expr->operands[0]->op == OP_MUL || expr->operands[1]->op == OP_MUL;
            return mix(expr->type, 0, !in_address && !joins, 0);
        }
        return mix(expr->type, 1, 0, 0);
    case OP_MUL: return mix(expr->type, !in_address, 0, 0);
    case OP_ADD_RN:
    case OP_SUB_RN:
    case OP_MUL_RN:
    case OP_ADD_FUSING: return mix(expr->type, 1, 0, 0);
    case OP_FMA: {
        Instructions fused = mix(expr->type, 1, 0, 0);
        fused.flops = 2;
        return fused;
    }
    default: return mix(expr->type, 0, expr->count > 0, 0);
    }
}

// What a statement updates changes with every lane, even with those that it does not name.
static uint32_t add_cost(const LaneScope *scope, const Expr *expr, const Var *updated, bool in_address,
                         Instructions *sum) {
    uint32_t lanes = expr->var && expr->var == updated ? UINT32_MAX : expr->var ? lanes_in(scope, expr) : 0;
    for (int i = 0; i < expr->count && expr->op != OP_VAR; i++)
        lanes |= add_cost(scope, expr->operands[i], updated, in_address || expr->op == OP_ELEMENT, sum);
    const Instructions own = node_cost(expr, in_address);
    const bool is_hoisted = scope->trips > 1 && !(lanes & WITH_TRIPS) && expr->effect == EFFECT_PURE;
    add_instructions(sum, &own, copies_for(scope, lanes) / (is_hoisted ? scope->trips : 1));
    return lanes;
}

Instructions operations_of(const LaneScope *scope, const Stmt *stmt) {
    Instructions sum = {0};
    if (stmt->value)
        add_cost(scope, stmt->value, stmt->target ? stmt->target->var : NULL, false, &sum);
    if (stmt->target)
        add_cost(scope, stmt->target, NULL, false, &sum);
    return sum;
}

double chained_updates(const LaneScope *scope, const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || stmt->target->op != OP_VAR ||
        !expr_mentions(stmt->value, stmt->target->var))
        return 0;
    return copies_for(scope, UINT32_MAX) / copies_for(scope, lanes_in(scope, stmt->target));
}
