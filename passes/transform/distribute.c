#include "passes/transform/distribute.h"

#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"

typedef unsigned LaneSet;

typedef struct {
    Arena *arena;
    LaneList lanes;
    VarList dependents[MAX_RANK]; // of each lane
} Distributor;

// Neighbouring statements that share their loops over lanes.
typedef struct {
    LaneSet lanes;
    Block stmts;
} Group;

typedef LIST(Group) GroupList;

const Expr *add_lane(Arena *arena, LaneList *lanes, const char *name, int count) {
    if (count == 1)
        return int_const(arena, 0);
    const Var *var = new_index(arena, name, 0);
    APPEND(arena, *lanes, (Lane){var, count});
    return use(arena, var);
}

// The condition always holds, and makes all that the block writes depend on the lane.
const Stmt *serial(Arena *arena, Block block, Lane lane) {
    Stmt *stmt = if_then(arena, (Location){0},
                         below(arena, use(arena, lane.var), int_const(arena, lane.count)), block);
    stmt->role = ROLE_SERIAL;
    return stmt;
}

Block in_lane_loops(Arena *arena, Block block, LaneList lanes) {
    for (int i = lanes.count - 1; i >= 0; i--)
        block =
            block_of(arena, lane_loop(arena, (Location){0}, lanes.items[i].var, lanes.items[i].count, block));
    return block;
}

Block in_rolled_loops(Arena *arena, Block block, LaneList lanes) {
    for (int i = lanes.count - 1; i >= 0; i--) {
        Stmt *loop = counted_loop(arena, (Location){0}, lanes.items[i].var, int_const(arena, 0),
                                  int_const(arena, lanes.items[i].count), block);
        loop->unroll = 1;
        block = block_of(arena, loop);
    }
    return block;
}

static LaneList members(const Distributor *distributor, LaneSet set) {
    LaneList lanes = {0};
    for (int i = 0; i < distributor->lanes.count; i++)
        if (set >> i & 1)
            APPEND(distributor->arena, lanes, distributor->lanes.items[i]);
    return lanes;
}

static bool header_depends_on(const Stmt *stmt, VarList dependents) {
    if (is_loop(stmt))
        return steers_loop(stmt, dependents);
    return (stmt->value && stmt->value->effect == EFFECT_ATOMIC) || vars_contain(dependents, stmt->var) ||
           expr_mentions_any(stmt->value, dependents) || expr_mentions_any(stmt->target, dependents);
}

static LaneSet lanes_of(const Distributor *distributor, const Stmt *stmt, LaneSet open) {
    LaneSet set = 0;
    for (int i = 0; i < distributor->lanes.count; i++)
        set |= (LaneSet)header_depends_on(stmt, distributor->dependents[i]) << i;
    return set & open;
}

// A variable with a copy for each lane.
typedef struct {
    const Var *narrow, *wide;
    LaneList lanes;
} Expansion;

static Expansion expansion_of(Arena *arena, const Var *var, LaneList lanes) {
    Var *wide = copy_var(arena, var);
    FOR_EACH (lane, lanes)
        if (var->type->kind == TYPE_ARRAY)
            wide->type = array_of(arena, wide->type->element, wide->type->length * lane->count);
        else
            wide->extents[wide->rank++] = lane->count;
    return (Expansion){var, wide, lanes};
}

static const Expr *use_own_copy(Arena *arena, const Expr *expr, void *context) {
    const Expansion *expansion = context;
    if (expr->var != expansion->narrow)
        return expr;
    if (expr->op == OP_ELEMENT) {
        const Expr *copy = int_const(arena, 0);
        FOR_EACH (lane, expansion->lanes)
            copy = plus(arena, scaled(arena, copy, lane->count), use(arena, lane->var));
        const Expr *index = plus(arena, scaled(arena, copy, expr->var->type->length), expr->operands[0]);
        return element(arena, expr->type, expansion->wide, index, expr->count > 1 ? expr->operands[1] : NULL);
    }
    ExprList subscripts = {0};
    for (int i = 0; i < expr->count; i++)
        APPEND(arena, subscripts, expr->operands[i]);
    FOR_EACH (lane, expansion->lanes)
        APPEND(arena, subscripts, use(arena, lane->var));
    return subscripted(arena, expansion->wide, subscripts);
}

// What is left of a declaration among the lanes' statements, once its variable is declared before them.
static void initialise(Arena *arena, const Stmt *declaration, const Expansion *expansion, Block *out) {
    const Expr *value = declaration->value;
    if (!value)
        return;
    if (value->effect != EFFECT_PURE) {
        const Var *result = copy_var(arena, declaration->var);
        APPEND(arena, *out, declare(arena, declaration->at, result, value));
        value = use(arena, result);
    }
    APPEND(arena, *out,
           assign(arena, declaration->at,
                  use_own_copy(arena, use(arena, declaration->var), (void *)expansion), value));
}

static bool outlives_group(GroupList groups, const Group *group, const Var *var) {
    for (const Group *later = group + 1; later != groups.items + groups.count; later++)
        if (block_mentions(later->stmts, var))
            return true;
    return false;
}

// Gives a copy for each lane to the variables that a later group uses, and declares them in `out`.
static void expand_variables(Distributor *distributor, GroupList groups, Group *group, Block *out) {
    Arena *arena = distributor->arena;
    for (int i = 0; group->lanes && i < group->stmts.count; i++) {
        const Stmt *stmt = group->stmts.items[i];
        if (stmt->kind != STMT_DECLARE || !outlives_group(groups, group, stmt->var))
            continue;
        Expansion expansion = expansion_of(arena, stmt->var, members(distributor, group->lanes));
        for (int lane = 0; lane < distributor->lanes.count; lane++)
            if (vars_contain(distributor->dependents[lane], stmt->var))
                APPEND(arena, distributor->dependents[lane], expansion.wide);
        APPEND(arena, *out, declare(arena, stmt->at, expansion.wide, NULL));

        Block stmts = block_slice(arena, group->stmts, 0, i);
        initialise(arena, stmt, &expansion, &stmts);
        const int next = stmts.count;
        append_block(arena, &stmts, block_slice(arena, group->stmts, i + 1, group->stmts.count));
        group->stmts = stmts;
        i = next - 1;
        for (Group *user = group; user != groups.items + groups.count; user++)
            user->stmts = rewrite_exprs(arena, user->stmts, use_own_copy, &expansion);
    }
}

static Block distribute_over(Distributor *distributor, Block block, LaneSet open) {
    Arena *arena = distributor->arena;
    GroupList groups = {0};
    FOR_EACH (stmt, block) {
        const LaneSet lanes = lanes_of(distributor, *stmt, open);
        if (!groups.count || groups.items[groups.count - 1].lanes != lanes)
            APPEND(arena, groups, (Group){.lanes = lanes});
        APPEND(arena, groups.items[groups.count - 1].stmts, *stmt);
    }

    Block out = {0};
    FOR_EACH (group, groups) {
        expand_variables(distributor, groups, group, &out);
        Block stmts = {0};
        FOR_EACH (stmt, group->stmts) {
            const LaneSet inner = open & ~group->lanes;
            Stmt *copy = with_body(arena, *stmt, distribute_over(distributor, (*stmt)->body, inner));
            copy->otherwise = distribute_over(distributor, copy->otherwise, inner);
            append_block(arena, &stmts, copy->role == ROLE_SERIAL ? copy->body : block_of(arena, copy));
        }
        if (stmts.count)
            append_block(arena, &out, in_lane_loops(arena, stmts, members(distributor, group->lanes)));
    }
    return out;
}

Block distribute(Arena *arena, Block block, LaneList lanes) {
    Distributor distributor = {.arena = arena, .lanes = lanes};
    for (int i = 0; i < lanes.count; i++) {
        APPEND(arena, distributor.dependents[i], lanes.items[i].var);
        distributor.dependents[i] = influenced_by(arena, block, distributor.dependents[i]);
    }
    return distribute_over(&distributor, block, (1U << lanes.count) - 1);
}
