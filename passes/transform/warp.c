// Gives each block of a cooperating kernel to one warp, and several such warps to a new block. A shared
// array of which each thread writes only its own element becomes registers, read through shuffles.
//
//     if (t < 16) s[t] += s[t + 16]; __syncthreads();
//         =>   other = shuffle(s, t + 16); if (t < 16) s += other;
//
// The operations and their order stay as they were. Legal when:
//   (1) the block is one row of 2 to 32 whole warps;
//   (2) a copy for each warp of the shared arrays that stay in memory fits in 48 KB.
// An array becomes registers when:
//   (3) thread t writes only element t, and reads only element t + c or element c, for a constant c, in
//       no loop that differs between threads and not after a write in the same branch;
//   (4) it hides no constant from an operation that nvcc would fold to other bits.
#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/blocks.h"

typedef struct {
    Twin *twin;
    const Var *thread; // the original's
    VarList varying;
    int lanes;
    const Var *array, *registers;
} Exchange;

// Which element an access names.
typedef struct {
    bool is_known, is_relative;
    int64_t offset;
} Source;

static Source source_of(const Exchange *exchange, const Expr *place) {
    Arena *arena = exchange->twin->arena;
    const int64_t size = place->type->size;
    Poly stride, rest;
    if (place->type != exchange->registers->type ||
        !poly_split(arena, byte_offset(arena, place), exchange->thread, &stride, &rest) ||
        !poly_is_constant(rest) || poly_constant_term(rest) % size ||
        (stride.count && !poly_equal(stride, poly_constant(arena, size))))
        return (Source){0};
    return (Source){true, stride.count > 0, poly_constant_term(rest) / size};
}

static bool is_own(Source source) {
    return source.is_relative && !source.offset;
}

static const Expr *register_of(const Exchange *exchange, const Expr *lane) {
    Arena *arena = exchange->twin->arena;
    return subscripted(arena, exchange->registers, (ExprList){&lane, 1});
}

// What every thread of the warp must evaluate to get the element.
static const Expr *shuffled(const Exchange *exchange, Source source) {
    const Twin *twin = exchange->twin;
    Arena *arena = twin->arena;
    const int64_t threads = (int64_t)exchange->lanes * WARP_SIZE,
                  offset = (source.offset % threads + threads) % threads;
    const Expr *thread = twin->dimensions.items[0].thread, *turn = int_const(arena, offset % WARP_SIZE);
    const Expr *lane = shifted(arena, source.is_relative ? use(arena, twin->warp_lane) : int_const(arena, 0),
                               offset / WARP_SIZE);
    const Expr *value = register_of(exchange, remainder_of(arena, lane, exchange->lanes));
    if (source.is_relative && is_int(turn, 0))
        return value;
    if (source.is_relative) // the first threads serve those that have wrapped around into the next lane
        value = choose(arena, below(arena, thread, turn),
                       register_of(exchange, remainder_of(arena, shifted(arena, lane, 1), exchange->lanes)),
                       value);
    const Expr *operands[] = {int_of(arena, &type_uint, UINT32_MAX), value,
                              source.is_relative ? remainder_of(arena, plus(arena, thread, turn), WARP_SIZE)
                                                 : turn};
    return call(arena, value->type, "__shfl_sync", EFFECT_WARP, (ExprList){operands, COUNT_OF(operands)});
}

// How many of the original's threads can get past the statement's condition.
static int64_t threads_taking(const Exchange *exchange, const Stmt *stmt) {
    Arena *arena = exchange->twin->arena;
    int64_t count = (int64_t)exchange->lanes * WARP_SIZE;
    const ExprList tests = stmt->kind == STMT_IF && !stmt->otherwise.count && !reads_memory(stmt->value)
                               ? conjuncts(arena, stmt->value)
                               : (ExprList){0};
    FOR_EACH (test, tests) {
        const Bound bound = bound_on(arena, exchange->thread, *test);
        if (bound.limit && !bound.is_lower && bound.limit->op == OP_INT)
            count = least_of(count, bound.limit->integer);
    }
    return count;
}

static void fetch(const Exchange *exchange, const Access *load, const Stmt **stmt, Block *out) {
    Arena *arena = exchange->twin->arena;
    const Expr *value = shuffled(exchange, source_of(exchange, load->place));
    if (value->effect != EFFECT_PURE) {
        const Location at = load->stmt->at;
        const Var *other = new_var(arena, "other", value->type, STORAGE_LOCAL),
                  *received = copy_var(arena, other);
        const int64_t lanes = divide_up(threads_taking(exchange, *stmt), WARP_SIZE);
        Block exchanging = block_of(arena, declare(arena, at, received, value));
        APPEND(arena, exchanging, assign(arena, at, use(arena, other), use(arena, received)));
        if (lanes < exchange->lanes) {
            const Expr *is_needed =
                below(arena, use(arena, exchange->twin->warp_lane), int_const(arena, lanes));
            APPEND(arena, *out, declare(arena, at, other, zero_of(arena, other->type)));
            APPEND(arena, *out, if_then(arena, at, is_needed, exchanging));
        } else {
            APPEND(arena, *out, declare(arena, at, other, value));
        }
        value = use(arena, other);
    }
    *stmt = replace_in_block(arena, block_of(arena, *stmt), load->place, value).items[0];
}

// Under `t == c`, element c is the thread's own.
static const Stmt *with_own_elements(const Exchange *exchange, const Stmt *stmt) {
    Arena *arena = exchange->twin->arena;
    const Expr *test = stmt->value;
    if (stmt->kind != STMT_IF || test->op != OP_EQ || test->operands[0]->var != exchange->thread ||
        test->operands[1]->op != OP_INT)
        return stmt;
    const Type *type = exchange->registers->type;
    return with_body(arena, stmt,
                     replace_in_block(arena, stmt->body,
                                      element(arena, type, exchange->array, test->operands[1], NULL),
                                      element(arena, type, exchange->array, test->operands[0], NULL)));
}

static bool exchange_in(const Exchange *exchange, Block block, Block *out);

static bool exchange_in_stmt(const Exchange *exchange, const Stmt *stmt, Block *out) {
    Arena *arena = exchange->twin->arena;
    const bool is_uniform = stmt->kind == STMT_FOR
                                ? !steers_loop(stmt, exchange->varying)
                                : stmt->kind == STMT_IF && !expr_mentions_any(stmt->value, exchange->varying);
    if (is_uniform && !expr_mentions(stmt->value, exchange->array)) {
        Stmt *copy = with_body(arena, stmt, (Block){0});
        copy->otherwise = (Block){0};
        APPEND(arena, *out, copy);
        return exchange_in(exchange, stmt->body, &copy->body) &&
               exchange_in(exchange, stmt->otherwise, &copy->otherwise);
    }
    stmt = with_own_elements(exchange, stmt);
    const AccessList accesses =
        accesses_of(arena, collect_accesses(arena, block_of(arena, stmt)), exchange->array);
    const bool is_simple = !find_kind(block_of(arena, stmt), STMT_FOR) &&
                           !find_kind(block_of(arena, stmt), STMT_LOOP) &&
                           !find_synchronisation(block_of(arena, stmt));
    bool is_written = false;
    FOR_EACH (access, accesses) {
        const Source source = source_of(exchange, access->place);
        if (!source.is_known || access->kind == ACCESS_CALL ||
            (!is_own(source) && (access->kind == ACCESS_STORE || is_written || !is_simple)))
            return false;
        is_written |= access->kind == ACCESS_STORE;
        if (block_has_expr(block_of(arena, stmt), access->place))
            fetch(exchange, access, &stmt, out);
    }
    APPEND(arena, *out, stmt);
    return true;
}

static bool exchange_in(const Exchange *exchange, Block block, Block *out) {
    FOR_EACH (stmt, block)
        if (!exchange_in_stmt(exchange, *stmt, out))
            return false;
    return true;
}

static bool move_to_registers(Exchange *exchange, const Var *array) {
    Twin *twin = exchange->twin;
    Arena *arena = twin->arena;
    const Access *access = accesses_of(arena, collect_accesses(arena, twin->body), array).items;
    const Type *type = access->place->type;
    Var *registers = new_var(arena, array->name, type, STORAGE_LOCAL);
    registers->extents[registers->rank++] = exchange->lanes;
    exchange->array = array;
    exchange->registers = registers;
    Block body = {0};
    if (type->size < 4 || !zero_of(arena, type) || !exchange_in(exchange, twin->body, &body) ||
        block_mentions(body, array) || find_divergent_barrier(arena, body, exchange->varying))
        return note_missed(twin, PASS_WARP, 3, access->stmt->at,
                           "`%s` stays in shared memory: its elements do not each belong to one thread",
                           array->name);
    if (vars_contain(twin->nest->hiding_constants, array))
        return note_missed(twin, PASS_WARP, 4, access->stmt->at,
                           "`%s` stays in shared memory: nvcc could fold a constant in it to other bits",
                           array->name);
    twin->body = body;
    APPEND(arena, twin->warp_registers, declare(arena, access->stmt->at, registers, zero_of(arena, type)));
    note_applied(twin, PASS_WARP, access->stmt->at, "`%s` lives in registers and is read through shuffles",
                 array->name);
    return true;
}

static bool give_each_warp_a_copy(Twin *twin, const Var *array) {
    const Expr *own = cast(twin->arena, &type_int, builtin(twin->arena, OP_THREAD_IDX, 1));
    return make_copies(twin, array, twin->block[1], own) ||
           note_missed(twin, PASS_WARP, 2, (Location){0}, "there is no room for a copy of `%s` for each warp",
                       array->name);
}

// It stays even where no shared memory does: it keeps the lanes in step, and orders global memory.
static void synchronise_warp(Arena *arena, const Stmt *stmt, Block *out, void *context) {
    (void)context;
    APPEND(arena, *out, stmt->kind == STMT_BARRIER ? warp_barrier(arena) : stmt);
}

static void lay_blocks_over_warps(Twin *twin, int warps, int lanes) {
    Arena *arena = twin->arena;
    const Nest *nest = twin->nest;
    Dimension *dimension = twin->dimensions.items;
    dimension->threads = twin->block[0] = WARP_SIZE;
    dimension->thread =
        cast(arena, &type_int,
             binary(arena, OP_REM, builtin(arena, OP_THREAD_IDX, 0), int_of(arena, &type_uint, WARP_SIZE)));
    dimension->lanes = lanes;
    dimension->run = 1;
    twin->warp_lane = new_index(arena, "lane", 0);
    twin->block[1] = warps;
    twin->grid[0] = quotient_rounded_up(arena, twin->grid[0], warps);
    const Stmt *first = twin->prologue.items[0];
    const Expr *index = plus(arena, scaled(arena, first->value, warps),
                             cast(arena, &type_int, builtin(arena, OP_THREAD_IDX, 1)));
    twin->prologue.items[0] = declare(arena, first->at, first->var, index);
    twin->has_points = below(arena, use(arena, first->var), use(arena, nest->grid[0]));
    add_need(
        arena, &twin->needs,
        (Need){.kind = NEED_FITS, .value = shifted(arena, use(arena, nest->grid[0]), warps), .number = 4});
}

void warp(Twin *twin) {
    Arena *arena = twin->arena;
    const Nest *nest = twin->nest;
    const int warps = twin->recipe.values[WARP_BLOCKS];
    if (!warps || !nest->is_cooperative)
        return;
    const int64_t threads = nest->axes.items[0].extent->integer;
    if (nest->axes.count > 1 || threads % WARP_SIZE || threads == WARP_SIZE) {
        note_missed(twin, PASS_WARP, 1, (Location){0}, "a block is not one row of several whole warps");
        return;
    }
    Exchange exchange = {
        .twin = twin, .thread = nest->axes.items[0].var, .lanes = (int)(threads / WARP_SIZE)};
    lay_blocks_over_warps(twin, warps, exchange.lanes);
    VarList vars = {0};
    collect_vars(arena, twin->body, &vars);
    APPEND(arena, exchange.varying, exchange.thread);
    APPEND(arena, exchange.varying, twin->warp_lane);
    FOR_EACH (var, vars) {
        exchange.varying = influenced_by(arena, twin->body, exchange.varying);
        if ((*var)->storage == STORAGE_SHARED && !move_to_registers(&exchange, *var))
            twin->is_refused |= !give_each_warp_a_copy(twin, *var);
    }
    if (twin->is_refused)
        return;
    twin->body = rewrite_stmts(arena, twin->body, synchronise_warp, NULL);
    note_applied(twin, PASS_WARP, (Location){0},
                 "one warp does the work of a block, and a block has %d warps", warps);
}
