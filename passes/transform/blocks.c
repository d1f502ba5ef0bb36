#include "passes/transform/blocks.h"

#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/edge.h"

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
        FOR_EACH (var, dependents) {
            if ((*var)->storage != STORAGE_SHARED)
                continue;
            twin->body =
                with_copies_of(arena, twin->body, *var, dimension->lanes, use(arena, dimension->place));
            if (!(*var)->type->length || shared_bytes(arena, twin->body) > MAX_STATIC_SHARED)
                return note_missed(twin, PASS_COARSEN, 4, (Location){0},
                                   "there is no room for a copy of `%s` for each block", (*var)->name);
        }
    }
    return true;
}
