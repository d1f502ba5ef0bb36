// nvcc folds `__expf(0.37f)` to other bits than the GPU computes. So no inexact function may have an operand
// that is constant in only one of original and twin. Such *fickle* values come from a block's size, from the
// counter of a loop that either may unroll, from a test for the boundary, from a constant that the kernel
// stores and reads back, and from an index with so short a period that each lane may have one value of it.
// Where subnormal numbers are flushed, a product is inexact too: `x * 1` vanishes, and its flush with it.
#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

#include <math.h>
#include <string.h>

enum { MAX_LANES = 32 };

typedef enum { CONSTANT, FICKLE, VARYING } Constancy;

typedef struct {
    Arena *arena;
    const Nest *nest;
    VarList varying, fickle; // locals and arrays
    VarList data;            // those that get a value from memory
    VarList written;
    VarList padding;  // constants that is_padding() accepts
    VarList exposed;  // varying ones that may hold a constant at the statement in hand
    VarList carriers; // those that get a constant anywhere, even as padding or by a choice on data
    VarList revealed; // arrays of which each thread's own element is taken to be fickle
    ExprList padded;  // places in global memory that are sure to hold padding at the statement in hand
    bool is_in_loop;
} Facts;

static bool has_short_period(const Nest *nest, const Expr *expr) {
    if (expr->op == OP_THREAD_IDX)
        return nest->is_cooperative && nest->hints.block[expr->integer] <= MAX_LANES;
    return (expr->op == OP_REM || expr->op == OP_BIT_AND) && expr->operands[1]->op == OP_INT &&
           (uint64_t)expr->operands[1]->integer <= MAX_LANES && !reads_memory(expr);
}

static bool is_data(const Expr *expr, void *facts) {
    return is_memory(expr) || expr->type->kind == TYPE_FLOAT ||
           vars_contain(((const Facts *)facts)->data, expr->var);
}

// Whether a point's place may be enough to decide the condition.
static bool is_positional(const Facts *facts, const Expr *condition) {
    if (condition->op == OP_AND || condition->op == OP_OR || condition->op == OP_NOT)
        return is_positional(facts, condition->operands[0]) ||
               is_positional(facts, condition->operands[condition->count - 1]);
    return condition->op == OP_VAR || !find_in_expr(condition, is_data, (void *)facts);
}

// Zero or a huge number stands in for data beyond a boundary, where a twin keeps the test.
static bool is_padding(const Facts *facts, const Expr *expr) {
    static const double huge = 1e9;
    if (expr->op == OP_REAL)
        return expr->real == 0 || fabs(expr->real) >= huge;
    const bool converts = expr->op == OP_CAST || (expr->op == OP_CALL && strstr(expr->callee, "float2"));
    return converts || expr->op == OP_NEG ? is_padding(facts, expr->operands[0])
                                          : is_int(expr, 0) || vars_contain(facts->padding, expr->var);
}

static bool may_be_same(Arena *arena, const Expr *left, const Expr *right) {
    return left->var == right->var &&
           !are_distinct(arena, &(Access){.place = left, .bytes = byte_offset(arena, left)},
                         &(Access){.place = right, .bytes = byte_offset(arena, right)});
}

// No test stands between such a load and its constant. In a loop, an earlier trip's place may be this one.
static bool reads_padding_back(const Facts *facts, const Expr *load) {
    FOR_EACH (place, facts->padded)
        if (facts->is_in_loop ? (*place)->var == load->var : may_be_same(facts->arena, *place, load))
            return true;
    return false;
}

static Constancy constancy_of(const Facts *facts, const Expr *expr);

static bool exposes_constant(const Facts *facts, const Expr *value) {
    return !is_padding(facts, value) && constancy_of(facts, value) != VARYING;
}

static Constancy constancy_of_select(const Facts *facts, const Expr *select) {
    const Expr *const *operands = select->operands;
    const Constancy condition = constancy_of(facts, operands[0]);
    if (condition == VARYING && !is_positional(facts, operands[0]))
        return VARYING;
    const Constancy then = constancy_of(facts, operands[1]), otherwise = constancy_of(facts, operands[2]);
    if (then != VARYING && otherwise != VARYING)
        return condition == CONSTANT && then == CONSTANT && otherwise == CONSTANT ? CONSTANT : FICKLE;
    return then == otherwise || is_padding(facts, operands[then == VARYING ? 2 : 1]) ? VARYING : FICKLE;
}

static Constancy constancy_of(const Facts *facts, const Expr *expr) {
    if (expr->op == OP_SELECT)
        return constancy_of_select(facts, expr);
    if (vars_contain(facts->revealed, expr->var)) // a fixed element still comes from another thread
        return expr->operands[0]->op == OP_INT ? VARYING : FICKLE;
    if (has_short_period(facts->nest, expr) || vars_contain(facts->exposed, expr->var))
        return FICKLE;
    if (expr->op == OP_BLOCK_DIM)
        return facts->nest->is_cooperative ? FICKLE : VARYING;
    if (expr->op == OP_THREAD_IDX || expr->op == OP_BLOCK_IDX || expr->op == OP_GRID_DIM)
        return VARYING;
    if (is_memory(expr))
        return vars_contain(facts->fickle, expr->var) || reads_padding_back(facts, expr) ? FICKLE : VARYING;
    if (expr->var && (expr->var->storage == STORAGE_PARAM || vars_contain(facts->varying, expr->var)))
        return VARYING;
    Constancy constancy = expr->var && vars_contain(facts->fickle, expr->var) ? FICKLE : CONSTANT;
    for (int i = 0; i < expr->count; i++) {
        const Constancy operand = constancy_of(facts, expr->operands[i]);
        constancy = operand > constancy ? operand : constancy;
    }
    return constancy;
}

static bool note_padding(const Stmt *stmt, void *context) {
    Facts *facts = context;
    if (stmt->kind == STMT_DECLARE && stmt->value && !vars_contain(facts->written, stmt->var) &&
        is_padding(facts, stmt->value))
        APPEND(facts->arena, facts->padding, stmt->var);
    return false;
}

static bool note_data(const Stmt *stmt, void *context) {
    Facts *facts = context;
    const Var *var = stmt->target ? stmt->target->var : stmt->var;
    if (var && find_in_expr(stmt->value, is_data, facts))
        add_var(facts->arena, &facts->data, var);
    return false;
}

// Such a loop never unrolls whole. One constant limit is enough to show in a twin, once a guard has left the
// condition or the counter has its last value.
static bool has_varying_limits(const Facts *facts, const Stmt *loop) {
    const ExprList tests = conjuncts(facts->arena, loop->value);
    FOR_EACH (test, tests)
        if (constancy_of(facts, *test) != VARYING)
            return false;
    return tests.count;
}

static bool note_varying(const Stmt *stmt, void *context) {
    Facts *facts = context;
    const Var *var = stmt->target ? stmt->target->var : stmt->var;
    if (var && stmt->value && constancy_of(facts, stmt->value) == VARYING)
        add_var(facts->arena, &facts->varying, var);
    if (stmt->kind == STMT_LOOP && has_varying_limits(facts, stmt)) {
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
    if (expr->op == OP_DIV)
        return expr->type == &type_double || (expr->type == &type_float && rounds_correctly);
    if (!strncmp(expr->callee, "sqrt", 4))
        return rounds_correctly;
    for (int i = 0; i < COUNT_OF(always); i++)
        if (strstr(expr->callee, always[i]))
            return true;
    return false;
}

// Whether part of the work depends on one operand alone. A fast `x / 3` becomes a product, `1 / sqrtf(x)`
// becomes `rsqrtf(x)`, and `powf(3, x)` has its logarithm folded.
static bool folds_in_part(const Expr *expr) {
    static const char *const names[] = {"div", "pow", "atan2", "hypot", "norm"};
    for (int i = 0; expr->op == OP_CALL && i < COUNT_OF(names); i++)
        if (strstr(expr->callee, names[i]))
            return true;
    return expr->op == OP_DIV;
}

static bool is_fragile(const Expr *expr, void *context) {
    const Facts *facts = context;
    if ((expr->op != OP_CALL && expr->op != OP_DIV) || expr->effect == EFFECT_ATOMIC || !expr->count ||
        expr->operands[0]->type->kind != TYPE_FLOAT || is_exact(facts, expr))
        return false;
    for (int i = 0; folds_in_part(expr) && i < expr->count; i++)
        if (constancy_of(facts, expr->operands[i]) == FICKLE)
            return true;
    return constancy_of(facts, expr->effect == EFFECT_OUTPUTS ? expr->operands[0] : expr) == FICKLE;
}

// `x * 1` and `x - 0`. Only the outermost operation counts, since it flushes what the others leave.
static bool may_lose_flush(const Facts *facts, const Expr *expr) {
    const bool is_arithmetic =
        (expr->op >= OP_ADD && expr->op <= OP_DIV) || (expr->op >= OP_ADD_RN && expr->op <= OP_ADD_FUSING);
    if (expr->type != &type_float || !is_arithmetic) {
        for (int i = 0; i < expr->count; i++)
            if (may_lose_flush(facts, expr->operands[i]))
                return true;
        return false;
    }
    if (expr->op != OP_MUL && expr->op != OP_SUB)
        return false;
    const Constancy left = constancy_of(facts, expr->operands[0]),
                    right = constancy_of(facts, expr->operands[1]);
    return (left == VARYING && right == FICKLE) || (expr->op == OP_MUL && left == FICKLE && right == VARYING);
}

static VarList filtered(Arena *arena, VarList vars, VarList others, bool keeps_those) {
    VarList kept = {0};
    FOR_EACH (var, vars)
        if (vars_contain(others, *var) == keeps_those)
            APPEND(arena, kept, *var);
    return kept;
}

static void note_exposure(Facts *facts, const Stmt *stmt) {
    const Var *var = stmt->target ? stmt->target->var : stmt->var;
    if (!stmt->value || !vars_contain(facts->varying, var))
        return;
    if (exposes_constant(facts, stmt->value))
        add_var(facts->arena, &facts->exposed, var);
    else if (is_scalar(var->type))
        facts->exposed = filtered(facts->arena, facts->exposed, (VarList){&var, 1}, false);
}

// What lies beyond a barrier is left to find_hidden_constants().
static void note_padded(Facts *facts, const Stmt *stmt) {
    const Expr *target = stmt->target;
    if (stmt->kind == STMT_BARRIER)
        facts->padded = (ExprList){0};
    if (!target || !is_memory(target) || target->var->storage == STORAGE_SHARED)
        return;
    ExprList padded = {0};
    FOR_EACH (place, facts->padded)
        if (!may_be_same(facts->arena, *place, target))
            APPEND(facts->arena, padded, *place);
    if (is_padding(facts, stmt->value))
        APPEND(facts->arena, padded, target);
    facts->padded = padded;
}

static ExprList padded_in_both(Arena *arena, ExprList places, ExprList others) {
    ExprList common = {0};
    FOR_EACH (place, places) {
        bool is_common = false;
        FOR_EACH (other, others)
            is_common |= may_be_same(arena, *place, *other);
        if (is_common)
            APPEND(arena, common, *place);
    }
    return common;
}

static ExprList padded_outside(Arena *arena, ExprList places, VarList roots) {
    ExprList kept = {0};
    FOR_EACH (place, places)
        if (!vars_contain(roots, (*place)->var))
            APPEND(arena, kept, *place);
    return kept;
}

static const Stmt *find_fragile_in(Facts *facts, Block block);

static const Stmt *find_fragile_in_branches(Facts *facts, const Stmt *stmt) {
    const bool is_decidable = is_positional(facts, stmt->value);
    Facts other = *facts;
    const Stmt *found = find_fragile_in(facts, stmt->body);
    if (!found)
        found = find_fragile_in(&other, stmt->otherwise);
    if (is_decidable)
        FOR_EACH (var, other.exposed)
            add_var(facts->arena, &facts->exposed, *var);
    else
        facts->exposed = filtered(facts->arena, facts->exposed, other.exposed, true);
    facts->padded = padded_in_both(facts->arena, facts->padded, other.padded);
    return found;
}

// Unrolling shows a trip what the one before it left. Only a loop that unrolls whole shows its start values.
static const Stmt *find_fragile_in_trips(Facts *facts, const Stmt *loop) {
    Arena *arena = facts->arena;
    Block trip = loop->body;
    append_block(arena, &trip, loop->otherwise);
    VarList written = {0};
    if (has_varying_limits(facts, loop))
        collect_written(arena, trip, &written);
    facts->exposed = filtered(arena, facts->exposed, written, false);
    facts->padded = padded_outside(arena, facts->padded, written);
    const bool was_in_loop = facts->is_in_loop;
    facts->is_in_loop = true;
    VarList seen = facts->exposed;
    for (bool is_first = true;; is_first = false) {
        const Stmt *found = find_fragile_in(facts, trip);
        const VarList added = filtered(arena, facts->exposed, seen, false);
        if (found || (!added.count && !(is_first && facts->padded.count))) {
            facts->padded = padded_outside(arena, facts->padded, written);
            facts->is_in_loop = was_in_loop;
            return found;
        }
        FOR_EACH (var, added)
            APPEND(arena, seen, *var);
        facts->exposed = seen;
    }
}

static const Stmt *find_fragile_in(Facts *facts, Block block) {
    FOR_EACH (item, block) {
        const Stmt *stmt = *item;
        if (find_in_header(stmt, is_fragile, facts) ||
            (facts->nest->kernel->approximates && stmt->value && may_lose_flush(facts, stmt->value)))
            return stmt;
        note_exposure(facts, stmt);
        note_padded(facts, stmt);
        const Stmt *found = stmt->kind == STMT_IF     ? find_fragile_in_branches(facts, stmt)
                            : stmt->kind == STMT_LOOP ? find_fragile_in_trips(facts, stmt)
                                                      : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static void note_until_settled(Facts *facts, StmtTest *note, const VarList *found) {
    for (int known = -1; known != found->count;) {
        known = found->count;
        find_stmt(facts->nest->body, note, facts);
    }
}

static Facts gather_facts(Arena *arena, const Nest *nest, VarList revealed) {
    Facts facts = {.arena = arena, .nest = nest, .revealed = revealed};
    collect_written(arena, nest->body, &facts.written);
    find_stmt(nest->body, note_padding, &facts);
    note_until_settled(&facts, note_data, &facts.data);
    note_until_settled(&facts, note_varying, &facts.varying);
    note_until_settled(&facts, note_fickle, &facts.fickle);
    return facts;
}

const Stmt *find_fragile_folding(Arena *arena, const Nest *nest) {
    Facts facts = gather_facts(arena, nest, (VarList){0});
    return find_fragile_in(&facts, nest->body);
}

static bool may_be_constant(const Facts *facts, const Expr *expr) {
    if (expr->op == OP_SELECT)
        return may_be_constant(facts, expr->operands[1]) || may_be_constant(facts, expr->operands[2]);
    if (vars_contain(facts->carriers, expr->var) || constancy_of(facts, expr) != VARYING)
        return true;
    bool are_constant = !expr->var && expr->count;
    for (int i = 0; are_constant && i < expr->count; i++)
        are_constant = may_be_constant(facts, expr->operands[i]);
    return are_constant;
}

static bool note_carrier(const Stmt *stmt, void *context) {
    Facts *facts = context;
    const Var *var = stmt->target ? stmt->target->var : stmt->var;
    if (var && stmt->value && may_be_constant(facts, stmt->value))
        add_var(facts->arena, &facts->carriers, var);
    return false;
}

VarList find_hidden_constants(Arena *arena, const Nest *nest) {
    Facts facts = gather_facts(arena, nest, (VarList){0});
    note_until_settled(&facts, note_carrier, &facts.carriers);
    VarList hiding = {0}, harmless = {0};
    FOR_EACH (var, facts.carriers) {
        if ((*var)->storage == STORAGE_LOCAL)
            continue;
        VarList revealed = harmless; // an operand may need several of them to become constant
        APPEND(arena, revealed, *var);
        Facts trial = gather_facts(arena, nest, revealed);
        if (find_fragile_in(&trial, nest->body))
            APPEND(arena, hiding, *var);
        else
            harmless = revealed;
    }
    return hiding;
}
