#include "passes/transform/twin.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"

int tile_size(const Dimension *dimension) {
    return dimension->threads * dimension->lanes;
}

int threads_of(const Twin *twin) {
    return twin->block[0] * twin->block[1] * twin->block[2];
}

int lanes_of_thread(const Twin *twin) {
    int lanes = twin->jammed_trips;
    FOR_EACH (dimension, twin->dimensions)
        lanes *= dimension->lanes;
    return lanes;
}

const Expr *thread_in_block(const Twin *twin) {
    Arena *arena = twin->arena;
    const Expr *y =
        twin->block[1] > 1 ? cast(arena, &type_int, builtin(arena, OP_THREAD_IDX, 1)) : int_const(arena, 0);
    return plus(arena, scaled(arena, y, twin->block[0]), twin->dimensions.items[0].thread);
}

typedef struct {
    Arena *arena;
    VarList arrays;
} SharedArrays;

static bool note_shared(const Expr *expr, void *context) {
    SharedArrays *found = context;
    if (expr->var && expr->var->storage == STORAGE_SHARED)
        add_var(found->arena, &found->arrays, expr->var);
    return false;
}

VarList shared_arrays(Arena *arena, Block body) {
    SharedArrays found = {.arena = arena};
    find_in_block(body, note_shared, &found);
    return found.arrays;
}

int64_t shared_bytes(Arena *arena, Block body) {
    const VarList arrays = shared_arrays(arena, body);
    int64_t bytes = 0;
    FOR_EACH (array, arrays)
        bytes += divide_up((*array)->type->size, WIDEST_ACCESS) * WIDEST_ACCESS;
    return bytes;
}

const Expr *dynamic_bytes_of(const Twin *twin) {
    Arena *arena = twin->arena;
    if (twin->dynamic_bytes)
        return cast(arena, &type_llong, twin->dynamic_bytes);
    const VarList arrays = shared_arrays(arena, twin->body);
    FOR_EACH (array, arrays)
        if (!(*array)->type->length)
            return cast(arena, &type_llong, use(arena, twin->nest->dynamic_bytes));
    return int_of(arena, &type_llong, 0);
}

void need_room_for_dynamic_shared(Twin *twin) {
    Arena *arena = twin->arena;
    if (!twin->dynamic_bytes)
        return;
    const Expr *room = int_of(arena, &type_llong, MAX_STATIC_SHARED - shared_bytes(arena, twin->body));
    add_need(arena, &twin->needs,
             (Need){.kind = NEED_AT_LEAST, .value = minus(arena, room, twin->dynamic_bytes)});
}

bool may_change(const Twin *twin, const Var *root) {
    FOR_EACH (reach, twin->nest->reaches)
        if (reach->root == root)
            return reach->is_written || !vars_contain(twin->nest->unaliased, root);
    return root->storage != STORAGE_CONSTANT;
}

const Stmt *warp_barrier(Arena *arena) {
    return new_stmt(arena,
                    (Stmt){.kind = STMT_EVAL,
                           .value = call(arena, &type_void, "__syncwarp", EFFECT_FENCE, (ExprList){0})});
}

static void note(Twin *twin, Remark remark, const char *format, va_list arguments) {
    remark.at = remark.at.line ? remark.at : twin->nest->kernel->at;
    add_remark(twin->arena, &twin->remarks, remark, "%s", arena_vformat(twin->arena, format, arguments));
}

void note_applied(Twin *twin, PassId pass, Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note(twin, (Remark){.kind = REMARK_APPLIED, .pass = pass_name(pass), .at = at}, format, arguments);
    va_end(arguments);
}

bool note_missed(Twin *twin, PassId pass, int rule, Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note(twin, (Remark){.kind = REMARK_MISSED, .pass = pass_name(pass), .rule = rule, .at = at}, format,
         arguments);
    va_end(arguments);
    return false;
}
