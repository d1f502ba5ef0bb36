// Issues, for all lanes together, the loads that a branch or an inner loop would make each lane wait for in
// turn. A load keeps its condition, so it reads nothing that the original does not.
//
//     for (u...) if (p[u]) { x = a[k + u]; ... }
//         =>   for (u...) a_early[u] = p[u] ? a[k + u] : 0;
//              for (u...) if (p[u]) { x = a_early[u]; ... }
// Legal when:
//   (1) the load's address and conditions are known before the first lane starts;
//   (2) the lanes do not write the array, nor pass a barrier behind which another thread may have.
#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"
#include "passes/transform/distribute.h"
#include "passes/transform/twin.h"

// A nest of loops over lanes.
typedef struct {
    Twin *twin;
    VarList changing; // all that it writes or declares, but its lanes
    bool synchronises, has_inner_loop;
    int budget; // registers
    Block early;
    ExprList loads, registers;
} Gatherer;

// A place in the nest.
typedef struct {
    Gatherer *gatherer;
    LaneList lanes;
    const Expr *condition;
    Location at;
} Site;

static bool is_unsteady(const Expr *expr, void *context) {
    const Gatherer *gatherer = context;
    const bool computes_real = expr->type->kind == TYPE_FLOAT && expr->op != OP_VAR && expr->op != OP_REAL;
    return expr->op == OP_ELEMENT || expr->op == OP_CALL || computes_real ||
           vars_contain(gatherer->changing, expr->var);
}

static bool is_steady(const Site *site, const Expr *expr) {
    return !find_in_expr(expr, is_unsteady, site->gatherer);
}

// False if the condition is not known early.
static bool enter_branch(Site *site, const Expr *condition, bool is_taken) {
    Arena *arena = site->gatherer->twin->arena;
    site->condition = both(arena, site->condition, is_taken ? condition : unary(arena, OP_NOT, condition));
    return is_steady(site, condition);
}

static bool can_gather(const Site *site, const Expr *place) {
    const Gatherer *gatherer = site->gatherer;
    const Var *root = place->var;
    const bool is_held_up = gatherer->has_inner_loop || !is_int(site->condition, 1);
    return is_held_up && (root->storage == STORAGE_PARAM || root->storage == STORAGE_GLOBAL) &&
           !vars_contain(gatherer->changing, root) &&
           !(gatherer->synchronises && may_change(gatherer->twin, root)) &&
           is_steady(site, place->operands[0]) && (place->count == 1 || is_steady(site, place->operands[1]));
}

// The register that holds the element, or the element itself.
static const Expr *gathered(const Site *site, const Expr *place) {
    Gatherer *gatherer = site->gatherer;
    Arena *arena = gatherer->twin->arena;
    const Expr *zero = zero_of(arena, place->type);
    if (!zero || !can_gather(site, place))
        return place;
    const Expr *load = choose(arena, site->condition, place, zero);
    for (int i = 0; i < gatherer->loads.count; i++)
        if (same_expr(gatherer->loads.items[i], load))
            return gatherer->registers.items[i];

    Var *var = new_var(arena, arena_format(arena, "%s_early", place->var->name), place->type, STORAGE_LOCAL);
    LaneList lanes = {0};
    ExprList subscripts = {0};
    int64_t count = divide_up(place->type->size, 4);
    FOR_EACH (lane, site->lanes) {
        if (!expr_mentions(load, lane->var) || var->rank == MAX_RANK)
            continue;
        APPEND(arena, lanes, *lane);
        APPEND(arena, subscripts, use(arena, lane->var));
        var->extents[var->rank++] = lane->count;
        count *= lane->count;
    }
    if (!var->rank || var->rank == MAX_RANK || count > gatherer->budget)
        return place;
    gatherer->budget -= (int)count;
    const Expr *held = subscripted(arena, var, subscripts);
    APPEND(arena, gatherer->early, declare(arena, site->at, var, NULL));
    append_block(arena, &gatherer->early,
                 in_lane_loops(arena, block_of(arena, assign(arena, site->at, held, load)), lanes));
    APPEND(arena, gatherer->loads, load);
    APPEND(arena, gatherer->registers, held);
    note_applied(gatherer->twin, PASS_GATHER, site->at,
                 "`%s` is loaded for all lanes before the first needs it", place->var->name);
    return held;
}

static const Expr *gather_in_expr(Site site, const Expr *expr);

static const Expr *gather_in_operands(Site site, const Expr *expr) {
    Arena *arena = site.gatherer->twin->arena;
    const bool is_lazy = expr->op == OP_AND || expr->op == OP_OR || expr->op == OP_SELECT;
    const Expr **operands = NEW_ARRAY(arena, const Expr *, expr->count);
    for (int i = 0; i < expr->count; i++) {
        Site inner = site;
        const Expr *operand = expr->operands[i];
        if (expr->op == OP_ADDRESS)
            operands[i] = gather_in_operands(inner, operand);
        else if (is_lazy && i > 0 && !enter_branch(&inner, operands[0], expr->op != OP_OR && i == 1))
            operands[i] = operand;
        else
            operands[i] = gather_in_expr(inner, operand);
    }
    return expr->count ? with_operands(arena, expr, operands) : expr;
}

static const Expr *gather_in_expr(Site site, const Expr *expr) {
    expr = gather_in_operands(site, expr);
    return is_memory(expr) ? gathered(&site, expr) : expr;
}

static Block gather_in_block(Site site, Block block);

static const Stmt *gather_in_stmt(Site site, const Stmt *stmt) {
    Arena *arena = site.gatherer->twin->arena;
    if (stmt->role == ROLE_LANES) {
        APPEND(arena, site.lanes, (Lane){stmt->var, (int)stmt->end->integer});
        return with_body(arena, stmt, gather_in_block(site, stmt->body));
    }
    if (is_loop(stmt) || stmt->kind == STMT_COPY)
        return stmt;
    Stmt *copy = new_stmt(arena, *stmt);
    site.at = stmt->at;
    copy->value = stmt->value ? gather_in_expr(site, stmt->value) : NULL;
    copy->target = stmt->target ? gather_in_operands(site, stmt->target) : NULL;
    Site other = site;
    if (stmt->kind == STMT_IF && enter_branch(&site, copy->value, true) &&
        enter_branch(&other, copy->value, false)) {
        copy->body = gather_in_block(site, stmt->body);
        copy->otherwise = gather_in_block(other, stmt->otherwise);
    }
    return copy;
}

static Block gather_in_block(Site site, Block block) {
    Block out = {0};
    FOR_EACH (stmt, block)
        APPEND(site.gatherer->twin->arena, out, gather_in_stmt(site, *stmt));
    return out;
}

static bool add_unless_lane(const Stmt *stmt, void *context) {
    Gatherer *gatherer = context;
    if (stmt->var && stmt->role != ROLE_LANES)
        add_var(gatherer->twin->arena, &gatherer->changing, stmt->var);
    return false;
}

bool delays_loads(const Stmt *lanes) {
    enum { SHORT_BODY = 2 };
    while (lanes->body.count == 1 && lanes->body.items[0]->role == ROLE_LANES)
        lanes = lanes->body.items[0];
    return count_stmts(lanes->body) > SHORT_BODY;
}

// One round finds the loads whose addresses the round before it brought into registers.
static const Stmt *gather_lanes(Twin *twin, const Stmt *lanes, Block *out) {
    Arena *arena = twin->arena;
    Gatherer gatherer = {twin, .synchronises = find_synchronisation(lanes->body),
                         .has_inner_loop = find_rolled_loop(lanes->body),
                         .budget = twin->recipe.values[GATHER_REGISTERS]};
    VarList written = {0};
    collect_written(arena, lanes->body, &written);
    gatherer.changing = written;
    find_stmt(lanes->body, add_unless_lane, &gatherer);
    for (int known = -1; known != gatherer.loads.count;) {
        known = gatherer.loads.count;
        const Stmt *changed = gather_in_stmt((Site){&gatherer, .condition = bool_const(arena, true)},
                                             with_body(arena, lanes, propagate(arena, lanes->body, written)));
        lanes = known == gatherer.loads.count ? lanes : changed;
    }
    append_block(arena, out, gatherer.early);
    return lanes;
}

static Block gather_in(Twin *twin, Block block, bool is_in_lanes) {
    Arena *arena = twin->arena;
    Block out = {0};
    FOR_EACH (item, block) {
        const Stmt *stmt = *item;
        const bool is_lanes = stmt->role == ROLE_LANES;
        if (is_lanes && !is_in_lanes && delays_loads(stmt) && !block_jumps_out(stmt->body))
            stmt = gather_lanes(twin, stmt, &out);
        Stmt *copy =
            with_body(arena, stmt, gather_in(twin, stmt->body, is_loop(stmt) ? is_lanes : is_in_lanes));
        if (stmt->role != ROLE_INTERIOR) // an edge should above all be small
            copy->otherwise = gather_in(twin, stmt->otherwise, is_in_lanes);
        APPEND(arena, out, copy);
    }
    return out;
}

void gather(Twin *twin) {
    if (twin->recipe.values[GATHER_REGISTERS])
        twin->body = gather_in(twin, twin->body, false);
}
