#include "passes/transform/blocks.h"

#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/edge.h"

typedef struct {
    const Var *array, *copies;
    const Expr *start;
} Slicing;

static const Expr *use_slice(Arena *arena, const Expr *expr, void *context) {
    const Slicing *slicing = context;
    if (expr->var != slicing->array)
        return expr;
    return element(arena, expr->type, slicing->copies, plus(arena, slicing->start, expr->operands[0]),
                   expr->count > 1 ? expr->operands[1] : NULL);
}

// The fewest elements that fill a multiple of `alignment` bytes, from `length` on.
static int64_t aligned_length(const Type *element, int64_t length, int64_t alignment) {
    while (length * element->size % alignment)
        length++;
    return length;
}

bool make_copies(Twin *twin, const Var *array, int count, const Expr *which) {
    Arena *arena = twin->arena;
    const Type *element = array->type->element;
    Var *copies = copy_var(arena, array);
    const Expr *length = NULL;
    if (array->type->length) {
        length = int_const(arena, aligned_length(element, array->type->length, most_of(array->align, 4)));
        copies->type = array_of(arena, element, length->integer * count);
    } else {
        const int64_t unit = aligned_length(element, 1, WIDEST_ACCESS);
        const Expr *units = host_param(
            arena, "shared_units", quotient_rounded_up(arena, dynamic_bytes_of(twin), unit * element->size));
        length = scaled(arena, units, unit);
        twin->dynamic_bytes = scaled(arena, cast(arena, &type_llong, units), unit * element->size * count);
    }
    twin->body =
        rewrite_exprs(arena, twin->body, use_slice, &(Slicing){array, copies, times(arena, which, length)});
    return shared_bytes(arena, twin->body) <= MAX_STATIC_SHARED;
}

static bool spans_blocks(const Twin *twin, const Dimension *dimension) {
    const Nest *nest = twin->nest;
    return nest->is_cooperative && dimension >= twin->dimensions.items + nest->axes.count;
}

bool copy_shared_arrays(Twin *twin) {
    Arena *arena = twin->arena;
    FOR_EACH (dimension, twin->dimensions) {
        if (!spans_blocks(twin, dimension))
            continue;
        VarList dependents = {0};
        APPEND(arena, dependents, dimension->axis.var);
        dependents = influenced_through_shared(arena, twin->body, dependents);
        const Stmt *stmt = find_divergent_barrier(arena, twin->body, dependents);
        if (stmt || !can_clamp(twin))
            return note_missed(twin, PASS_COARSEN, 3, stmt ? stmt->at : (Location){0},
                               "blocks cannot run together: they may take different paths");
        FOR_EACH (var, dependents)
            if ((*var)->storage == STORAGE_SHARED &&
                !make_copies(twin, *var, dimension->lanes, use(arena, dimension->place)))
                return note_missed(twin, PASS_COARSEN, 4, (Location){0},
                                   "there is no room for a copy of `%s` for each block", (*var)->name);
    }
    return true;
}
