#include "passes/plan/habits.h"

#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"

enum {
    NVCC_UNROLL = 8,
    CONDITIONAL_OVERLAP = 2, // trips, since each load in flight takes one of a few predicates
};

bool stores_to_global(const Stmt *stmt, void *context) {
    (void)context;
    return stmt->target && is_memory(stmt->target) && stmt->target->var->storage != STORAGE_SHARED;
}

bool rereads_its_stores(Arena *arena, const Stmt *loop) {
    if (!loop->var || !find_stmt(loop->body, stores_to_global, NULL))
        return false;
    const AccessList accesses = collect_accesses(arena, loop->body);
    FOR_EACH (store, accesses)
        FOR_EACH (load, accesses)
            if (store->kind == ACCESS_STORE && load->kind == ACCESS_LOAD && load->root == store->root &&
                load->root->storage != STORAGE_SHARED && expr_mentions(load->place, loop->var) &&
                !poly_equal(load->bytes, store->bytes) && !are_distinct(arena, load, store))
                return true;
    return false;
}

static bool loads_conditionally(Arena *arena, const Stmt *loop) {
    const AccessList accesses = delays_loads(loop) ? collect_accesses(arena, loop->body) : (AccessList){0};
    FOR_EACH (load, accesses)
        if (load->kind == ACCESS_LOAD && load->root->storage == STORAGE_PARAM && !is_unconditional(load))
            return true;
    return false;
}

static bool is_atomic(const Stmt *stmt, void *context) {
    (void)context;
    return stmt->value && stmt->value->effect == EFFECT_ATOMIC;
}

double overlap_in(const Twin *twin, const Stmt *loop, bool is_original) {
    const int ring = twin->recipe.values[PREFETCH_DISTANCE];
    // A warp has few scoreboards, so it also waits for loads that it does not need yet.
    if (loop->role == ROLE_RING)
        return 0.7 * ring / (ring + 1.0);
    const bool is_rolled = loop->unroll == 1 || find_rolled_loop(loop->body) || block_jumps_out(loop->body) ||
                           find_synchronisation(loop->body) || find_stmt(loop->body, is_atomic, NULL) ||
                           (is_original && find_stmt(loop->body, stores_to_global, NULL));
    return is_rolled ? 1 : loads_conditionally(twin->arena, loop) ? CONDITIONAL_OVERLAP : NVCC_UNROLL;
}

static bool shifts_by(const Expr *expr, void *var) {
    return (expr->op == OP_SHL || expr->op == OP_SHR) && expr_mentions(expr->operands[1], var);
}

const Expr *typical_counter(Arena *arena, const Stmt *loop, double trips) {
    return loop->role == ROLE_NONE && find_in_block(loop->body, shifts_by, (void *)loop->var)
               ? plus(arena, loop->begin, scaled(arena, loop->step, (int64_t)trips / 2))
               : loop->begin;
}

bool is_taken_lane_by_lane(Arena *arena, const LaneScope *lanes, const Stmt *branch) {
    if (branch->role != ROLE_NONE || lane_copies(lanes, branch->value) == 1)
        return false;
    const Block alone = block_of(arena, branch);
    const AccessList accesses = collect_accesses(arena, alone);
    int loads = 0;
    FOR_EACH (access, accesses)
        loads += access->kind == ACCESS_LOAD && access->path.count && access->stmt->kind != STMT_COPY;
    return loads > 2 || (loads && count_stmts(alone) > 3);
}

bool keeps_record(Arena *arena, const Stmt *branch) {
    VarList written = {0};
    if (find_rolled_loop(branch->body))
        collect_written(arena, branch->body, &written);
    return branch->role == ROLE_NONE && expr_mentions_any(branch->value, written);
}

bool is_turning_point(const Stmt *branch) {
    return branch->role == ROLE_NONE && (find_rolled_loop(branch->body) || block_jumps_out(branch->body));
}
