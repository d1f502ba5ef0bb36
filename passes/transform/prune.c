// Removes barriers that order nothing, so that the loads on both sides are in flight together.
//
//     s[t] = a[i]; __syncthreads(); u[t] = b[i]; __syncthreads();
//         =>   s[t] = a[i]; u[t] = b[i]; __syncthreads();
//
// Legal when:
//   (1) the statements on each side reach another barrier, or an end of the kernel, without a jump;
//   (2) no array is written on one side and used on the other, but at an element that is each thread's own;
//   (3) that element hides no constant from an operation that nvcc would fold to other bits.
// The guard shows that different pointers do not meet.
#include "passes/ir/walk.h"
#include "passes/transform/own.h"
#include "passes/transform/twin.h"

typedef struct {
    Twin *twin;
    int budget;
} Pruner;

static bool writes_any(AccessList accesses) {
    FOR_EACH (access, accesses)
        if (access->kind != ACCESS_LOAD)
            return true;
    return false;
}

static bool exchange_nothing(const Twin *twin, Block before, Block after) {
    Arena *arena = twin->arena;
    const AccessList earlier = collect_accesses(arena, before), later = collect_accesses(arena, after);
    VarList roots = {0};
    FOR_EACH (access, earlier)
        add_var(arena, &roots, access->root);
    FOR_EACH (root, roots) {
        const AccessList others = accesses_of(arena, later, *root);
        AccessList all = accesses_of(arena, earlier, *root);
        FOR_EACH (access, others)
            APPEND(arena, all, *access);
        if (others.count && writes_any(all) &&
            (!keep_to_own_element(arena, twin->nest, all) ||
             vars_contain(twin->nest->hiding_constants, *root)))
            return false;
    }
    return true;
}

// `kept` is what precedes the barrier in its block, and `rest` what follows it.
static bool is_idle(const Twin *twin, Block kept, Block rest, bool is_whole_kernel) {
    int first = kept.count, end = 0;
    while (first > 0 && kept.items[first - 1]->kind != STMT_BARRIER)
        first--;
    while (end < rest.count && rest.items[end]->kind != STMT_BARRIER)
        end++;
    const Block before = block_slice(twin->arena, kept, first, kept.count),
                after = block_slice(twin->arena, rest, 0, end);
    return (is_whole_kernel || (first > 0 && end < rest.count)) && !block_jumps_out(before) &&
           !block_jumps_out(after) && exchange_nothing(twin, before, after);
}

static Block prune_in(Pruner *pruner, Block block, bool is_whole_kernel) {
    Twin *twin = pruner->twin;
    Arena *arena = twin->arena;
    Block kept = {0};
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];
        if (stmt->kind == STMT_BARRIER && pruner->budget &&
            is_idle(twin, kept, block_slice(arena, block, i + 1, block.count), is_whole_kernel)) {
            note_applied(twin, PASS_PRUNE, stmt->at, "this barrier is dropped: it orders no access");
            pruner->budget--;
            continue;
        }
        Stmt *copy = with_body(arena, stmt, prune_in(pruner, stmt->body, false));
        copy->otherwise = prune_in(pruner, stmt->otherwise, false);
        APPEND(arena, kept, copy);
    }
    return kept;
}

void prune(Twin *twin) {
    if (twin->nest->is_cooperative && twin->recipe.values[PRUNE_LIMIT])
        twin->body = prune_in(&(Pruner){twin, twin->recipe.values[PRUNE_LIMIT]}, twin->body, true);
}
