// Hands what one trip of a loop stores to the next in a register, so that its trips no longer meet in memory.
//
//     for (k = 1; k < n; k++) s[k] = s[k - 1] + a[k];
//         =>   s_last = s[0]; for (k = 1; k < n; k++) { s_last = s_last + a[k]; s[k] = s_last; }
// Legal when:
//   (1) the loop has no jump and no barrier;
//   (2) it has one store to the array, which every trip makes, at an address that only its counter moves;
//   (3) every trip loads the last one's element, before its own store.
#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/twin.h"

typedef struct {
    Twin *twin;
    int budget; // registers
} Carrier;

typedef struct {
    const Access *load;
    const Expr *value;
} Carried;

static bool is_made_once(const Access *access) {
    return !access->path.count && !access->is_lazy;
}

static bool moves_with_counter_alone(Arena *arena, const Stmt *loop, const Expr *place) {
    VarList changing = {0};
    collect_written(arena, loop->body, &changing);
    collect_declared(arena, loop->body, &changing);
    for (int i = 0; i < place->count; i++)
        if (expr_mentions_any(place->operands[i], changing))
            return false;
    return !has_loaded_address(place);
}

static bool is_only_store(AccessList accesses, const Access *store) {
    FOR_EACH (other, accesses)
        if (other != store && other->root == store->root && other->kind != ACCESS_LOAD)
            return false;
    return is_made_once(store);
}

// The load of what the trip before stored, or NULL.
static const Access *find_heir(Arena *arena, const Stmt *loop, AccessList accesses, const Access *store) {
    Poly stride, rest, leap;
    if (!poly_split(arena, store->bytes, loop->var, &stride, &rest) || !stride.count ||
        !poly_multiply(arena, stride, poly_of(arena, loop->step), &leap))
        return NULL;
    const Poly before = poly_subtract(arena, store->bytes, leap);
    FOR_EACH (load, accesses)
        if (load->root == store->root && load->kind == ACCESS_LOAD && is_made_once(load) &&
            load->position <= store->position && load->place->type == store->place->type &&
            poly_equal(load->bytes, before) && moves_with_counter_alone(arena, loop, load->place))
            return load;
    return NULL;
}

static const Expr *use_carried(Arena *arena, const Expr *expr, void *context) {
    const Carried *carried = context;
    return names_element(arena, expr, carried->load) ? carried->value : expr;
}

// Returns the loop, and adds what comes before it.
static const Stmt *carry_over(Arena *arena, const Stmt *loop, const Access *store, const Access *load,
                              Block *out) {
    const Location at = store->stmt->at;
    const Var *var =
        new_var(arena, arena_format(arena, "%s_last", store->root->name), store->place->type, STORAGE_LOCAL);
    Carried carried = {load, use(arena, var)};
    const Expr *first = replace_in_expr(arena, load->place, use(arena, loop->var), loop->begin);
    APPEND(arena, *out,
           declare(arena, at, var,
                   choose(arena, below(arena, loop->begin, loop->end), first, zero_of(arena, var->type))));

    Block body =
        rewrite_exprs(arena, block_slice(arena, loop->body, 0, store->position), use_carried, &carried);
    APPEND(arena, body,
           assign(arena, at, carried.value, rewrite_expr(arena, store->stmt->value, use_carried, &carried)));
    APPEND(arena, body, assign(arena, at, store->place, carried.value));
    append_block(arena, &body, block_slice(arena, loop->body, store->position + 1, loop->body.count));
    return with_body(arena, loop, body);
}

static void carry_in_loop(Arena *arena, const Stmt *loop, Block *out, void *context) {
    Carrier *carrier = context;
    const bool is_straight = loop->kind == STMT_FOR && loop->role == ROLE_NONE &&
                             !block_jumps_out(loop->body) && !find_synchronisation(loop->body);
    const AccessList accesses =
        is_straight && carrier->budget ? collect_accesses(arena, loop->body) : (AccessList){0};
    FOR_EACH (store, accesses) {
        const Access *load = store->kind == ACCESS_STORE ? find_heir(arena, loop, accesses, store) : NULL;
        if (!load || !zero_of(arena, load->place->type) || store->root->storage == STORAGE_SHARED)
            continue;
        if (!is_only_store(accesses, store)) {
            note_missed(carrier->twin, PASS_CARRY, 2, store->stmt->at,
                        "each trip waits for `%s` in memory: it is not stored once, and on every trip",
                        store->root->name);
            continue;
        }
        note_applied(carrier->twin, PASS_CARRY, store->stmt->at,
                     "`%s` passes from trip to trip in a register", store->root->name);
        carrier->budget--;
        carry_in_loop(arena, carry_over(arena, loop, store, load, out), out, context);
        return;
    }
    APPEND(arena, *out, loop);
}

void carry(Twin *twin) {
    Carrier carrier = {twin, twin->recipe.values[CARRY_LIMIT]};
    if (carrier.budget)
        twin->body = rewrite_stmts(twin->arena, twin->body, carry_in_loop, &carrier);
}
