// Combines atomic updates within a block, and makes one of each sum at the block's end. Blocks become few
// and go over many tiles each.
//
//     atomicAdd(&bins[v], 1);
//         =>   atomicAdd(&bins_of_block[v], 1); ...; atomicAdd(&bins[c], bins_of_block[c]);
//
// An update to one fixed address is gathered in a register first. Others go to a copy of the array's first
// cells in shared memory, or beyond those to the array. A cell that stays neutral is not touched.
// Legal when:
//   (1) the operation is on integers, so that its order does not matter, or --reorder-sums is given;
//   (2) every other access to the array is the same operation, or is to another fixed address.
#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/twin.h"

#include <string.h>

typedef struct {
    const char *callee;
    const char *merge; // applies what `callee` made of a neutral cell
    Op op;
} Operation;

static const Operation operations[] = {
    {"atomicAdd", "atomicAdd", OP_ADD},     {"atomicSub", "atomicAdd", OP_SUB},
    {"atomicMin", "atomicMin", OP_MIN},     {"atomicMax", "atomicMax", OP_MAX},
    {"atomicAnd", "atomicAnd", OP_BIT_AND}, {"atomicOr", "atomicOr", OP_BIT_OR},
    {"atomicXor", "atomicXor", OP_BIT_XOR},
};

// The updates of one operation to one fixed address, or to one array.
typedef struct {
    const Access *first;
    const Operation *operation;
    const Var *cells;
    const Var *own; // the thread's sum, for a fixed address
} Pool;

typedef LIST(Pool) PoolList;

static const Operation *operation_of(const Access *access) {
    const Stmt *stmt = access->stmt;
    const Type *type = access->place->type;
    for (int i = 0; access->kind == ACCESS_CALL && stmt->kind == STMT_EVAL && i < COUNT_OF(operations); i++)
        if (!strcmp(stmt->value->callee, operations[i].callee) &&
            (is_integer(type) || type == &type_float || type == &type_double))
            return &operations[i];
    return NULL;
}

static bool is_fixed(const Access *access) {
    return is_host_poly(access->bytes);
}

static const Expr *neutral(Arena *arena, const Pool *pool) {
    const Type *type = pool->first->place->type;
    const uint64_t sign = type->is_signed ? (uint64_t)1 << (8 * type->size - 1) : 0;
    switch (pool->operation->op) {
    case OP_MIN: return int_of(arena, type, (int64_t)~sign);
    case OP_MAX: return int_of(arena, type, (int64_t)sign);
    case OP_BIT_AND: return int_of(arena, type, -1);
    default: return zero_of(arena, type);
    }
}

static bool can_combine(Twin *twin, const Access *access, AccessList accesses) {
    const Location at = access->stmt->at;
    const char *name = access->root->name;
    if (!is_integer(access->place->type) && !twin->settings->reorder_sums)
        return note_missed(
            twin, PASS_COMBINE, 1, at,
            "sums into `%s` would round differently if combined; allow that with --reorder-sums", name);
    FOR_EACH (other, accesses) {
        const bool is_alike =
            operation_of(other) == operation_of(access) && other->place->type == access->place->type;
        if (other->root == access->root && !is_alike &&
            !(is_fixed(access) && are_distinct(twin->arena, access, other)))
            return note_missed(twin, PASS_COMBINE, 2, at,
                               "updates to `%s` are not combined: it is also used in another way", name);
    }
    return true;
}

// Whether the address steps through rows whose length is an argument, and so soon leaves the first cells.
static bool crosses_rows(const Access *access, VarList counters) {
    FOR_EACH (term, access->bytes) {
        int arguments = 0, steps = 0;
        for (int i = 0; i < term->degree; i++) {
            const Expr *atom = term->atoms[i];
            arguments += is_host_value(atom);
            steps += atom->op == OP_VAR && vars_contain(counters, atom->var);
        }
        if (arguments && steps && arguments + steps == term->degree)
            return true;
    }
    return false;
}

// An address that only follows the axes is seldom hit twice.
static bool may_repeat(const Twin *twin, const Access *access) {
    VarList data = {0};
    FOR_EACH (reach, twin->nest->reaches)
        APPEND(twin->arena, data, reach->root);
    const Expr *index = access->place->operands[0];
    VarList counters = {0};
    FOR_EACH (around, access->path)
        add_var(twin->arena, &counters, (*around)->var);
    FOR_EACH (axis, twin->nest->axes)
        add_var(twin->arena, &counters, axis->var);
    return access->place->count == 1 && access->place->type == access->root->type->element &&
           !crosses_rows(access, counters) &&
           (expr_mentions_any(index, influenced_by(twin->arena, twin->body, data)) ||
            expr_has_op(index, OP_REM) || expr_has_op(index, OP_BIT_AND));
}

static const Pool *pool_of(PoolList pools, const Access *access) {
    FOR_EACH (pool, pools)
        if (pool->first->root == access->root && pool->operation == operation_of(access) &&
            (pool->own ? poly_equal(pool->first->bytes, access->bytes)
                       : !is_fixed(access) && access->place->count == 1))
            return pool;
    return NULL;
}

static PoolList find_pools(Twin *twin, AccessList accesses) {
    Arena *arena = twin->arena;
    PoolList pools = {0};
    int64_t room = MAX_STATIC_SHARED - shared_bytes(arena, twin->body);
    FOR_EACH (access, accesses) {
        const Type *type = access->place->type;
        const int cells = is_fixed(access) ? 1 : twin->recipe.values[COMBINE_CELLS];
        if (!operation_of(access) || pool_of(pools, access) ||
            !(is_fixed(access) || may_repeat(twin, access)) || cells * type->size + WIDEST_ACCESS > room ||
            !can_combine(twin, access, accesses))
            continue;
        const char *name = access->root->name;
        room -= cells * type->size + WIDEST_ACCESS;
        APPEND(arena, pools,
               (Pool){access, operation_of(access),
                      new_var(arena, arena_format(arena, "%s_of_block", name), array_of(arena, type, cells),
                              STORAGE_SHARED),
                      is_fixed(access)
                          ? new_var(arena, arena_format(arena, "%s_of_thread", name), type, STORAGE_LOCAL)
                          : NULL});
        note_applied(twin, PASS_COMBINE, access->stmt->at, "updates to `%s` are combined within each block%s",
                     name, is_integer(type) ? "" : ", which reorders the sum");
    }
    return pools;
}

static const Stmt *atomic(Arena *arena, const Pool *pool, const char *callee, const Expr *place,
                          const Expr *value) {
    const Expr *operands[] = {address_of(arena, place), value};
    return new_stmt(
        arena, (Stmt){.kind = STMT_EVAL,
                      .at = pool->first->stmt->at,
                      .value = call(arena, place->type, callee, EFFECT_ATOMIC, (ExprList){operands, 2})});
}

// Sums wrap, as the atomic's do.
static const Expr *gathered(Arena *arena, const Pool *pool, const Expr *value) {
    const Type *type = value->type, *working = type;
    if (type == &type_int && pool->operation->op <= OP_SUB)
        working = &type_uint;
    const Op op = is_integer(type) ? pool->operation->op : OP_ADD_RN;
    return cast(arena, type,
                binary(arena, op, cast(arena, working, use(arena, pool->own)), cast(arena, working, value)));
}

static void redirect_update(Arena *arena, const Stmt *stmt, Block *out, void *pools) {
    const AccessList accesses =
        stmt->kind == STMT_EVAL ? collect_accesses(arena, block_of(arena, stmt)) : (AccessList){0};
    const Access *update = NULL;
    FOR_EACH (access, accesses)
        update = access->kind == ACCESS_CALL ? access : update;
    const Pool *pool = update ? pool_of(*(const PoolList *)pools, update) : NULL;
    if (!pool) {
        APPEND(arena, *out, stmt);
    } else if (pool->own) {
        APPEND(
            arena, *out,
            assign(arena, stmt->at, use(arena, pool->own), gathered(arena, pool, stmt->value->operands[1])));
    } else {
        const Expr *index = update->place->operands[0], *value = stmt->value->operands[1];
        const Var *cell = new_var(arena, "cell", index->type, STORAGE_LOCAL);
        const Type *wide = index->type->size == 8 ? &type_ullong : &type_uint;
        const Expr *place = element(arena, value->type, pool->cells, use(arena, cell), NULL);
        Stmt *choice = if_then(arena, stmt->at,
                               binary(arena, OP_LT, cast(arena, wide, use(arena, cell)),
                                      int_of(arena, wide, pool->cells->type->length)),
                               block_of(arena, atomic(arena, pool, pool->operation->callee, place, value)));
        choice->role = ROLE_INTERIOR;
        choice->otherwise = block_of(arena, stmt);
        APPEND(arena, *out, declare(arena, stmt->at, cell, index));
        APPEND(arena, *out, choice);
    }
}

static const Stmt *for_each_cell(const Twin *twin, const Pool *pool, const Var *cell, Block body) {
    Arena *arena = twin->arena;
    Stmt *loop = counted_loop(arena, pool->first->stmt->at, cell, thread_in_block(twin),
                              int_const(arena, pool->cells->type->length), body);
    loop->step = int_const(arena, threads_of(twin));
    return loop;
}

static void add_duties(const Twin *twin, const Pool *pool, Block *opening, Block *gathering, Block *closing) {
    Arena *arena = twin->arena;
    const Location at = pool->first->stmt->at;
    const Type *type = pool->first->place->type;
    const Var *cell = new_index(arena, "cell", 0);
    const Expr *sum = element(arena, type, pool->cells, use(arena, cell), NULL), *none = neutral(arena, pool);
    const char *merge = pool->operation->merge;
    APPEND(arena, *opening, for_each_cell(twin, pool, cell, block_of(arena, assign(arena, at, sum, none))));
    if (pool->own) {
        APPEND(arena, *opening, declare(arena, at, pool->own, none));
        APPEND(arena, *gathering,
               atomic(arena, pool, merge, element(arena, type, pool->cells, int_const(arena, 0), NULL),
                      use(arena, pool->own)));
    }
    const Expr *place =
        pool->own ? pool->first->place : element(arena, type, pool->first->root, use(arena, cell), NULL);
    const Stmt *flush = if_then(arena, at, binary(arena, OP_NE, sum, none),
                                block_of(arena, atomic(arena, pool, merge, place, sum)));
    APPEND(arena, *closing, for_each_cell(twin, pool, cell, block_of(arena, flush)));
}

// Shrinks the grid to about `blocks` blocks, which stride over the old one.
static Block stride_over_tiles(Twin *twin, Block body, int blocks) {
    Arena *arena = twin->arena;
    const Expr *allowed = int_const(arena, blocks);
    for (int d = 0; d < 3 && !is_int(twin->grid[d], 1); d++) {
        const Expr *tiles = host_param(arena, arena_format(arena, "tiles_%c", "xyz"[d]), twin->grid[d]);
        const Var *tile = new_index(arena, arena_format(arena, "tile_%c", "xyz"[d]), 0);
        const Expr *index = cast(arena, &type_int, builtin(arena, OP_BLOCK_IDX, d)),
                   *count = cast(arena, &type_int, builtin(arena, OP_GRID_DIM, d));
        body = replace_in_block(arena, replace_in_block(arena, body, index, use(arena, tile)), count, tiles);
        Stmt *loop = counted_loop(arena, (Location){0}, tile, index, tiles, body);
        loop->step = count;
        loop->role = ROLE_TILES;
        loop->unroll = 1;
        body = block_of(arena, loop);
        twin->grid[d] = arithmetic(arena, OP_MIN, tiles, allowed);
        allowed = arithmetic(arena, OP_DIV, allowed, twin->grid[d]);
    }
    twin->most_blocks = blocks;
    return body;
}

void combine(Twin *twin) {
    Arena *arena = twin->arena;
    const int blocks = twin->recipe.values[COMBINE_BLOCKS];
    if (!blocks || twin->nest->is_cooperative)
        return;
    PoolList pools = find_pools(twin, collect_accesses(arena, twin->body));
    if (!pools.count)
        return;
    Block body = {0}, gathering = {0}, closing = {0};
    const Stmt *barrier = new_stmt(arena, (Stmt){.kind = STMT_BARRIER});
    FOR_EACH (pool, pools)
        add_duties(twin, pool, &body, &gathering, &closing);
    APPEND(arena, body, barrier);
    Block tile = rewrite_stmts(arena, twin->body, redirect_update, &pools);
    if (twin->holds_tile) // which the next one overwrites
        APPEND(arena, tile, barrier);
    append_block(arena, &body, stride_over_tiles(twin, tile, blocks));
    append_block(arena, &body, gathering);
    APPEND(arena, body, barrier);
    append_block(arena, &body, closing);
    twin->body = body;
}
