// With --reorder-sums, gives each point to a whole warp, whose threads share the trips of its loops and add
// up their sums with shuffles. This changes the order of a sum, and so its rounding.
//
//     for (k = 0; k < n; k++) s += a[k];   =>   for (k = part; k < n; k += 32) t += a[k]; s += sum of all t;
//
// Legal when:
//   (1) all that one trip hands to the next is sums, minima or maxima, which the loop does not otherwise use;
//   (2) its trips share no memory that one of them writes, and it has no jump;
//   (3) no other statement sets both memory and variables.
// Outside those loops, the first thread alone writes.
#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/twin.h"

#include <string.h>

typedef struct {
    Twin *twin;
    const Expr *part;
    Needs needs;
    int sums;
} Splitter;

// A variable that the loop only updates, and the thread's share of it.
typedef struct {
    const Var *total, *share;
    const Stmt *update;
} Sum;

static bool is_extremum(const Expr *value) {
    return value->op == OP_MIN || value->op == OP_MAX ||
           (value->op == OP_CALL && value->count == 2 &&
            (!strncmp(value->callee, "fmax", 4) || !strncmp(value->callee, "fmin", 4)));
}

static bool updates_plainly(const Stmt *stmt, const Var *total) {
    const Expr *value = stmt->value;
    if (stmt->kind != STMT_ASSIGN || stmt->target->var != total || stmt->target->op != OP_VAR)
        return false;
    const bool is_fused =
        value->op == OP_FMA || (value->op == OP_CALL && value->count == 3 && strstr(value->callee, "fma"));
    const bool commutes =
        value->op == OP_ADD || value->op == OP_ADD_RN || value->op == OP_ADD_FUSING || is_extremum(value);
    const bool subtracts = value->op == OP_SUB || value->op == OP_SUB_RN;
    int uses = 0;
    bool is_addend = false;
    for (int i = 0; i < value->count; i++) {
        uses += expr_mentions(value->operands[i], total);
        is_addend |=
            value->operands[i]->var == total && (commutes || (is_fused && i == 2) || (subtracts && i == 0));
    }
    return uses == 1 && is_addend;
}

static bool is_total(const Expr *expr, void *total) {
    return expr->var == total;
}

static bool uses_otherwise(const Stmt *stmt, void *context) {
    Sum *sum = context;
    if (!find_in_header(stmt, is_total, (void *)sum->total))
        return false;
    const bool is_second = sum->update != NULL;
    sum->update = stmt;
    return is_second || !updates_plainly(stmt, sum->total);
}

static const Expr *merged(Arena *arena, const Sum *sum, const Expr *left, const Expr *right) {
    const Expr *update = sum->update->value, *operands[] = {left, right};
    return is_extremum(update) ? with_operands(arena, update, operands)
                               : binary(arena, OP_ADD_RN, left, right);
}

// Both threads of a pair merge the same two values, so all end with the same total.
static void merge_shares(Arena *arena, const Sum *sum, Block *out) {
    const Location at = sum->update->at;
    const Expr *share = use(arena, sum->share), *total = use(arena, sum->total);
    for (int distance = WARP_SIZE / 2; distance; distance /= 2) {
        const Var *other = new_var(arena, "other", share->type, STORAGE_LOCAL);
        const Expr *operands[] = {int_of(arena, &type_uint, UINT32_MAX), share, int_const(arena, distance)};
        APPEND(arena, *out,
               declare(arena, at, other,
                       call(arena, share->type, "__shfl_xor_sync", EFFECT_WARP, (ExprList){operands, 3})));
        APPEND(arena, *out, assign(arena, at, share, merged(arena, sum, share, use(arena, other))));
    }
    APPEND(arena, *out, assign(arena, at, total, merged(arena, sum, total, share)));
}

static bool can_share_trips(Splitter *splitter, const Stmt *loop, VarList written, VarList declared) {
    Twin *twin = splitter->twin;
    Arena *arena = twin->arena;
    const AccessList accesses = collect_accesses(arena, loop->body);
    VarList changing = written;
    collect_declared(arena, loop->body, &changing);
    bool are_apart = !block_jumps_out(loop->body) && loop->var->type == &type_int &&
                     is_host_value(loop->end) && is_int(loop->step, 1);
    FOR_EACH (var, written) {
        Sum sum = {.total = *var};
        const Type *type = (*var)->type;
        if ((*var)->storage == STORAGE_LOCAL && !vars_contain(declared, *var) &&
            (find_stmt(loop->body, uses_otherwise, &sum) || (type != &type_float && type != &type_double)))
            return note_missed(twin, PASS_SPLIT, 1, loop->at,
                               "the loop is not split: `%s` is not a plain sum", (*var)->name);
        are_apart = are_apart && iterations_are_apart(arena, accesses_of(arena, accesses, *var), loop->var,
                                                      changing, &splitter->needs);
    }
    return are_apart || note_missed(twin, PASS_SPLIT, 2, loop->at,
                                    "the loop is not split: its trips may depend on each other");
}

static bool split_loop(Splitter *splitter, const Stmt *loop, Block *out) {
    Arena *arena = splitter->twin->arena;
    VarList written = {0}, declared = {0};
    collect_written(arena, loop->body, &written);
    collect_declared(arena, loop->body, &declared);
    if (!can_share_trips(splitter, loop, written, declared))
        return false;
    Stmt *shared = new_stmt(arena, *loop);
    // A loop without trips may begin so far beyond its end that adding to its begin would overflow.
    const Expr *begin =
        loop->begin->op == OP_INT ? loop->begin : arithmetic(arena, OP_MIN, loop->begin, loop->end);
    shared->begin = plus(arena, begin, splitter->part);
    shared->step = int_const(arena, WARP_SIZE);
    add_need(arena, &splitter->needs,
             (Need){.kind = NEED_FITS, .value = shifted(arena, loop->end, WARP_SIZE), .number = 4});
    Block merges = {0};
    FOR_EACH (var, written) {
        if ((*var)->storage != STORAGE_LOCAL || vars_contain(declared, *var))
            continue;
        Sum sum = {*var,
                   new_var(arena, arena_format(arena, "%s_share", (*var)->name), (*var)->type, STORAGE_LOCAL),
                   NULL};
        find_stmt(loop->body, uses_otherwise, &sum);
        APPEND(arena, *out,
               declare(arena, loop->at, sum.share,
                       is_extremum(sum.update->value) ? use(arena, *var) : zero_of(arena, (*var)->type)));
        shared->body = rename_var(arena, shared->body, *var, sum.share);
        merge_shares(arena, &sum, &merges);
        splitter->sums++;
        note_applied(splitter->twin, PASS_SPLIT, sum.update->at,
                     "`%s` is gathered by a warp, which reorders it", (*var)->name);
    }
    APPEND(arena, *out, shared);
    append_block(arena, out, merges);
    return true;
}

// Every thread computes the point's variables. The warp waits on both sides of a write.
static bool add_step(Splitter *splitter, const Stmt *stmt, Block *out) {
    Twin *twin = splitter->twin;
    Arena *arena = twin->arena;
    const Block alone = block_of(arena, stmt);
    VarList written = {0}, declared = {0};
    collect_written(arena, alone, &written);
    collect_declared(arena, alone, &declared);
    bool writes_memory = false, sets_variable = stmt->kind == STMT_DECLARE;
    FOR_EACH (var, written) {
        writes_memory |= (*var)->storage != STORAGE_LOCAL;
        sets_variable |= (*var)->storage == STORAGE_LOCAL && !vars_contain(declared, *var);
    }
    if (writes_memory)
        APPEND(arena, *out, warp_barrier(arena));
    if (stmt->kind != STMT_FOR || !split_loop(splitter, stmt, out)) {
        if (writes_memory && sets_variable)
            return note_missed(twin, PASS_SPLIT, 3, stmt->at,
                               "no loop is split: this statement sets both memory and variables");
        const Expr *is_first = arithmetic(arena, OP_EQ, splitter->part, int_const(arena, 0));
        APPEND(arena, *out, writes_memory ? if_then(arena, stmt->at, is_first, alone) : stmt);
    }
    if (writes_memory)
        APPEND(arena, *out, warp_barrier(arena));
    return true;
}

void split(Twin *twin) {
    Arena *arena = twin->arena;
    if (!twin->recipe.values[SPLIT_POINTS] || !twin->settings->reorder_sums || twin->nest->is_cooperative)
        return;
    const Var *part = new_index(arena, "part", 0);
    Twin trial = *twin;
    Splitter splitter = {&trial, use(arena, part), twin->needs, 0};
    const Expr *size = int_const(arena, WARP_SIZE);
    bool is_legal = true;
    trial.body = (Block){0};
    FOR_EACH (stmt, twin->body)
        is_legal = is_legal && add_step(&splitter, *stmt, &trial.body);
    if (!splitter.sums || !is_legal) {
        FOR_EACH (remark, trial.remarks)
            if (remark->kind == REMARK_MISSED)
                add_remark(arena, &twin->remarks, *remark, "%s", remark->message);
        return;
    }
    Nest *nest = NEW(arena, Nest);
    *nest = *twin->nest;
    nest->axes = (AxisList){0};
    APPEND(arena, nest->axes, (Axis){part, int_const(arena, 0), size, size, NULL});
    FOR_EACH (axis, twin->nest->axes)
        APPEND(arena, nest->axes, *axis);
    *twin = trial;
    twin->nest = nest;
    twin->needs = splitter.needs;
    twin->threads_per_point = WARP_SIZE;
    twin->recipe.keeps_axes = true;
    twin->recipe.values[REMAP_X] = WARP_SIZE;
    twin->recipe.values[REMAP_Y] = twin->recipe.values[SPLIT_POINTS];
    twin->recipe.values[COARSEN_X] = 1;
    twin->recipe.values[STAGE_DEPTH] = 0;
}
