// A twin that keeps its blocks is made for one shape of them, which the guard checks.
#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

#include <string.h>

enum { USUAL_THREADS = 256, USUAL_SIDE = 16, FEWEST_THREADS = 32 };

static bool take_commonest_block(Launch *hints, LaunchList launches) {
    int most = 0;
    FOR_EACH (launch, launches) {
        int count = 0;
        FOR_EACH (other, launches)
            count += !memcmp(launch->block, other->block, sizeof launch->block);
        if (count > most && launch->block[0] && launch->block[1] && launch->block[2]) {
            most = count;
            memcpy(hints->block, launch->block, sizeof hints->block);
        }
    }
    return most > 0;
}

// A shared array with an element for each thread tells how many there are.
static int64_t likely_threads(Arena *arena, const Nest *nest) {
    const Expr *thread = builtin(arena, OP_THREAD_IDX, 0);
    const AccessList accesses = collect_accesses(arena, propagate_all(arena, nest->body));
    FOR_EACH (store, accesses) {
        const Expr *index = store->place->operands[0];
        const int64_t length = store->root->storage == STORAGE_SHARED ? store->root->type->length : 0;
        if (store->kind == ACCESS_STORE && length >= FEWEST_THREADS &&
            same_expr(index->op == OP_CAST ? index->operands[0] : index, thread))
            return least_of(INT64_C(1) << (63 - __builtin_clzll((uint64_t)length)), MAX_THREADS);
    }
    return nest->kernel->launch_bounds ? nest->kernel->launch_bounds : USUAL_THREADS;
}

void choose_block_shape(Arena *arena, Nest *nest, LaunchList launches) {
    if (take_commonest_block(&nest->hints, launches) ||
        block_has_expr(nest->body, builtin(arena, OP_THREAD_IDX, 2)))
        return;
    const bool is_flat = !block_has_expr(nest->body, builtin(arena, OP_THREAD_IDX, 1));
    const int64_t guess[3] = {is_flat ? likely_threads(arena, nest) : USUAL_SIDE, is_flat ? 1 : USUAL_SIDE,
                              1};
    int64_t shape[3], threads = 1;
    for (int d = 0; d < 3; d++) {
        shape[d] = nest->hints.block[d] ? nest->hints.block[d] : guess[d];
        threads *= least_of(shape[d], MAX_THREADS + 1);
    }
    nest->is_shape_guessed =
        threads <= (nest->kernel->launch_bounds ? nest->kernel->launch_bounds : MAX_THREADS);
    if (nest->is_shape_guessed)
        memcpy(nest->hints.block, shape, sizeof shape);
}
