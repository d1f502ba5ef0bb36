// Loads a chunk's windows `distance` chunks before they are used, into a ring of registers.
//
//     for (k...) { load(w, k); use(w); }
//         =>   prolog:  load(w[0], 0); load(w[1], 1);
//              steady:  for (k...) for (r...) { use(w[r]); load(w[r], k + r + 2); }
//              epilog:  use(w[0]); use(w[1]);
//
// The planner computes the distance (see prefetch_distance). Legal when:
//   (1) the loop was cut into chunks, so that it has no jump and its trips are known beforehand;
//   (2) nothing writes the array;
//   (3) the address depends on nothing in the loop but its counter.
// No load reaches past the last chunk: those that fill no ring run as they did.
#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/twin.h"

typedef struct {
    Twin *twin;
    VarList varying; // between threads
} Prefetcher;

typedef struct {
    const Stmt *chunks;
    const Var *slot;
    int size;
    Block declarations, loads, work;
} Ring;

typedef struct {
    const Var *window, *ring, *slot;
} Widening;

static const Expr *use_slot(Arena *arena, const Expr *expr, void *context) {
    const Widening *widening = context;
    if (expr->var != widening->window)
        return expr;
    ExprList subscripts = {0};
    APPEND(arena, subscripts, use(arena, widening->slot));
    for (int i = 0; i < expr->count; i++)
        APPEND(arena, subscripts, expr->operands[i]);
    return subscripted(arena, widening->ring, subscripts);
}

static void add_to_ring(Arena *arena, Ring *ring, const Stmt *declaration, Block loads) {
    const Var *window = declaration->var;
    Var *registers = copy_var(arena, window);
    registers->rank++;
    registers->extents[0] = ring->size;
    for (int i = 0; i < window->rank; i++)
        registers->extents[i + 1] = window->extents[i];
    Widening widening = {window, registers, ring->slot};
    APPEND(arena, ring->declarations, declare(arena, declaration->at, registers, NULL));
    append_block(arena, &ring->loads, rewrite_exprs(arena, loads, use_slot, &widening));
    ring->work = rewrite_exprs(arena, ring->work, use_slot, &widening);
}

// What all threads read alike comes from the cache, and is not worth the registers.
static bool can_prefetch(const Prefetcher *prefetcher, const Stmt *chunks, Block loads) {
    Twin *twin = prefetcher->twin;
    Arena *arena = twin->arena;
    const Access *load = collect_accesses(arena, loads).items;
    VarList changing = {0}, lanes = {0};
    collect_written(arena, chunks->body, &changing);
    collect_declared(arena, chunks->body, &changing);
    collect_declared(arena, loads, &lanes);
    if (load->root->storage == STORAGE_SHARED || !poly_mentions(load->bytes, chunks->var) ||
        !poly_mentions_any(load->bytes, prefetcher->varying))
        return false;
    if (may_change(twin, load->root))
        return note_missed(twin, PASS_PREFETCH, 2, load->stmt->at,
                           "`%s` is not prefetched: the kernel writes it", load->root->name);
    FOR_EACH (var, changing)
        if (!vars_contain(lanes, *var) && poly_mentions(load->bytes, *var))
            return note_missed(twin, PASS_PREFETCH, 3, load->stmt->at,
                               "`%s` is not prefetched: its address is computed in the loop",
                               load->root->name);
    note_applied(twin, PASS_PREFETCH, load->stmt->at, "`%s` is loaded %d trips ahead", load->root->name,
                 twin->recipe.values[PREFETCH_DISTANCE] * (int)chunks->step->integer);
    return true;
}

// From the end, so that the work that uses a window is there when the window is met.
static void split_chunk(const Prefetcher *prefetcher, Ring *ring) {
    Arena *arena = prefetcher->twin->arena;
    const Block body = ring->chunks->body;
    for (int i = body.count - 1; i >= 0; i--) {
        const Stmt *stmt = body.items[i];
        int count = 0;
        while (stmt->role == ROLE_WINDOW && count < ring->work.count &&
               block_writes(arena, block_of(arena, ring->work.items[count]), stmt->var))
            count++;
        const Block loads = block_slice(arena, ring->work, 0, count);
        if (count && can_prefetch(prefetcher, ring->chunks, loads)) {
            ring->work = block_slice(arena, ring->work, count, ring->work.count);
            add_to_ring(arena, ring, stmt, loads);
        } else {
            const Block later = ring->work;
            ring->work = block_of(arena, stmt);
            append_block(arena, &ring->work, later);
        }
    }
}

// The block for the slot's chunk, in the turn of the ring that starts at trip `start`.
static Block in_turn(Arena *arena, const Ring *ring, Block block, const Expr *start) {
    const Expr *chunk = plus(arena, start, times(arena, use(arena, ring->slot), ring->chunks->step));
    return replace_in_block(arena, block, use(arena, ring->chunks->var), chunk);
}

static void add_ring(Arena *arena, const Ring *ring, Block *out) {
    const Stmt *chunks = ring->chunks;
    const Location at = chunks->at;
    const int turn = ring->size * (int)chunks->step->integer;
    const Var *end = new_index(arena, arena_format(arena, "%s_ahead", chunks->var->name), turn);
    const Expr *last = shifted(arena, use(arena, end), -turn), *counter = use(arena, chunks->var);
    APPEND(arena, *out, declare(arena, at, end, scaled(arena, quotient(arena, chunks->end, turn), turn)));

    Block step = in_turn(arena, ring, ring->work, counter);
    append_block(arena, &step, in_turn(arena, ring, ring->loads, shifted(arena, counter, turn)));
    Stmt *steady =
        with_body(arena, chunks, block_of(arena, lane_loop(arena, at, ring->slot, ring->size, step)));
    steady->role = ROLE_RING;
    steady->end = last;
    steady->step = int_const(arena, turn);

    Block whole = ring->declarations;
    APPEND(
        arena, whole,
        lane_loop(arena, at, ring->slot, ring->size, in_turn(arena, ring, ring->loads, int_const(arena, 0))));
    APPEND(arena, whole, steady);
    APPEND(arena, whole,
           lane_loop(arena, at, ring->slot, ring->size, in_turn(arena, ring, ring->work, last)));
    APPEND(arena, *out, if_then(arena, at, below(arena, int_const(arena, 0), use(arena, end)), whole));

    Stmt *rest = new_stmt(arena, *chunks);
    rest->role = ROLE_LEFTOVER;
    rest->begin = use(arena, end);
    APPEND(arena, *out, rest);
}

static void prefetch_loop(Arena *arena, const Stmt *stmt, Block *out, void *context) {
    const Prefetcher *prefetcher = context;
    Ring ring = {.chunks = stmt, .size = prefetcher->twin->recipe.values[PREFETCH_DISTANCE] + 1};
    if (stmt->role == ROLE_CHUNKS && !find_synchronisation(stmt->body)) {
        ring.slot = new_index(arena, "slot", 0);
        split_chunk(prefetcher, &ring);
    }
    if (ring.loads.count)
        add_ring(arena, &ring, out);
    else
        APPEND(arena, *out, stmt);
}

static bool note_thread_index(const Stmt *stmt, void *context) {
    Prefetcher *prefetcher = context;
    const Var *var = stmt->target ? stmt->target->var : stmt->var;
    if (var && var->storage == STORAGE_LOCAL &&
        (expr_has_op(stmt->value, OP_THREAD_IDX) || expr_mentions_any(stmt->value, prefetcher->varying)))
        add_var(prefetcher->twin->arena, &prefetcher->varying, var);
    return false;
}

void prefetch(Twin *twin) {
    if (!twin->recipe.values[PREFETCH_DISTANCE])
        return;
    Prefetcher prefetcher = {.twin = twin};
    find_stmt(twin->body, note_thread_index, &prefetcher);

    twin->body = rewrite_stmts(twin->arena, twin->body, prefetch_loop, &prefetcher);
}
