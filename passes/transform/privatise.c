// Turns a shared array through which no thread tells another anything into a variable of each thread.
//
//     s[t] = a[i]; __syncthreads(); b[i] = s[t];   =>   s = a[i]; __syncthreads(); b[i] = s;
//
// Legal when:
//   (1) all its accesses are loads and stores of one element, which is another for each thread of a block;
//   (2) it hides no constant from an operation that nvcc would fold to other bits.
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/own.h"
#include "passes/transform/twin.h"

typedef struct {
    const Var *array, *own;
} Privatising;

static const Expr *use_own(Arena *arena, const Expr *expr, void *context) {
    const Privatising *privatising = context;
    return expr->var == privatising->array ? use(arena, privatising->own) : expr;
}

static bool try_privatise(Twin *twin, const Var *array) {
    Arena *arena = twin->arena;
    const AccessList accesses = accesses_of(arena, collect_accesses(arena, twin->body), array);
    if (!keep_to_own_element(arena, twin->nest, accesses))
        return false;
    const Type *type = accesses.items[0].place->type;
    const Expr *zero = zero_of(arena, type);
    if (!zero)
        return false;
    const Location at = accesses.items[0].stmt->at;
    if (vars_contain(twin->nest->hiding_constants, array))
        return note_missed(twin, PASS_PRIVATISE, 2, at,
                           "`%s` stays in shared memory: nvcc could fold a constant in it to other bits",
                           array->name);
    Privatising privatising = {array, new_var(arena, array->name, type, STORAGE_LOCAL)};
    Block body = block_of(arena, declare(arena, at, privatising.own, zero));
    append_block(arena, &body, rewrite_exprs(arena, twin->body, use_own, &privatising));
    twin->body = body;
    note_applied(twin, PASS_PRIVATISE, at, "`%s` is a register: each thread uses only its own element",
                 array->name);
    return true;
}

void privatise(Twin *twin) {
    int budget = twin->recipe.values[PRIVATISE_LIMIT];
    const VarList arrays = shared_arrays(twin->arena, twin->body);
    FOR_EACH (array, arrays)
        if (budget && try_privatise(twin, *array))
            budget--;
}
