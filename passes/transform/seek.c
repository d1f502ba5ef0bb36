// Lets a loop that searches test many trips at once, and pass over those that find nothing. The loop itself
// then starts at the chunk with the find. The first trips go one by one, for searches that end at once.
//
//     for (k = 0; k < n; k++) if (a[k] > x) { ...; break; }
//         =>   for (passed = 0; passed < whole; passed += 8) if (any of a[passed .. passed + 7] > x) break;
//              for (k = passed; k < n; k++) if (a[k] > x) { ...; break; }
// Legal when:
//   (1) a trip that finds nothing does nothing, and the loop counts an int in steps of 1 without a barrier;
//   (2) the test is harmless beyond the find: it divides only by constants, and reads only memory whose
//       bounds the launcher knows. The guard checks that all of that exists.
#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/twin.h"

static const Stmt *last_of(Block block) {
    return block.count ? block.items[block.count - 1] : NULL;
}

bool is_search(const Stmt *loop, void *context) {
    (void)context;
    const Stmt *test = loop->kind == STMT_FOR && loop->role == ROLE_NONE ? last_of(loop->body) : NULL;
    if (!test || test->kind != STMT_IF || test->otherwise.count || !test->body.count ||
        last_of(test->body)->kind != STMT_BREAK)
        return false;
    for (int i = 0; i < loop->body.count - 1; i++) {
        const Stmt *stmt = loop->body.items[i];
        if (stmt->kind != STMT_DECLARE || !stmt->value || stmt->value->effect != EFFECT_PURE)
            return false;
    }
    return loop->var->type == &type_int && is_int(loop->step, 1) && !find_synchronisation(loop->body);
}

// A trip, with the find recorded in place of what follows from it.
static Block bare_test(Arena *arena, const Stmt *loop, const Expr *finds) {
    const Stmt *test = last_of(loop->body);
    Block body = block_slice(arena, loop->body, 0, loop->body.count - 1);
    APPEND(arena, body, assign(arena, test->at, finds, binary(arena, OP_OR, test->value, finds)));
    return body;
}

static bool may_trap(const Expr *expr, void *context) {
    (void)context;
    const bool divides = (expr->op == OP_DIV || expr->op == OP_REM) && is_integer(expr->type);
    return (divides && expr->operands[1]->op != OP_INT) || (expr->op == OP_ELEMENT && !is_memory(expr));
}

// Adds what the test can read beyond the find. What the first trip reads in any case does not count.
static bool bound_loads(Arena *arena, const Stmt *loop, Block test, Ranges ranges, ReachList *reaches,
                        Needs *needs) {
    VarList changing = {0};
    collect_declared(arena, block_of(arena, loop), &changing);
    const AccessList loads = collect_accesses(arena, test);
    FOR_EACH (load, loads) {
        if (!load->is_lazy && !expr_mentions_any(load->place, changing))
            continue;
        const Expr *first = enclosure(arena, ranges, poly_expr(arena, load->bytes, &type_llong));
        if (!first || load->root->storage != STORAGE_PARAM)
            return false;
        // The normal form checks only sums. A lone product, too, may overflow just beyond the find.
        const int64_t size = load->root->type->element->size;
        const Term *term = load->bytes.count == 1 ? load->bytes.items : NULL;
        if (term && load->place->operands[0]->type->size <= 4 &&
            (term->degree > 1 || (term->degree && term->coefficient != size)))
            add_need(arena, needs,
                     (Need){.kind = NEED_FITS, .value = quotient(arena, first, size), .number = 4});
        Reach reach = {.root = load->root};
        const Expr *bytes =
            span_between(arena, int_const(arena, 0), int_const(arena, load->place->type->size - 1));
        APPEND(arena, reach.spans, plus(arena, first, bytes));
        APPEND(arena, *reaches, reach);
    }
    return true;
}

// Moves `passed` over the trips from `from` to `to`, `width` at a time, up to the first that have a find.
static const Stmt *scan(Arena *arena, const Stmt *loop, const Expr *passed, const Expr *from, const Expr *to,
                        int width) {
    const Location at = loop->at;
    const Var *chunk = new_index(arena, loop->var->name, width), *lane = NULL;
    const Var *finds = new_var(arena, "finds", &type_bool, STORAGE_LOCAL);
    const Expr *trip = use(arena, chunk);
    if (width > 1) {
        lane = new_index(arena, arena_format(arena, "%s_lane", loop->var->name), 0);
        trip = plus(arena, trip, use(arena, lane));
    }
    const Block test = replace_in_block(arena, fresh_copy(arena, bare_test(arena, loop, use(arena, finds))),
                                        use(arena, loop->var), plus(arena, loop->begin, trip));
    Block body = block_of(arena, declare(arena, at, finds, bool_const(arena, false)));
    append_block(arena, &body, lane ? block_of(arena, lane_loop(arena, at, lane, width, test)) : test);
    const Stmt *leave = new_stmt(arena, (Stmt){STMT_BREAK, .at = at});
    APPEND(arena, body, if_then(arena, at, use(arena, finds), block_of(arena, leave)));
    APPEND(arena, body, assign(arena, at, passed, shifted(arena, use(arena, chunk), width)));
    Stmt *chunks = counted_loop(arena, at, chunk, from, to, body);
    chunks->step = int_const(arena, width);
    chunks->unroll = 1;
    return chunks;
}

static bool try_seek(const Stmt *loop, Ranges ranges, Block *out, void *context) {
    if (!is_search(loop, NULL))
        return false;
    Twin *twin = context;
    Arena *arena = twin->arena;
    const int width = twin->recipe.values[SEEK_WIDTH];
    const Location at = loop->at;
    const Expr *trips = minus(arena, arithmetic(arena, OP_MAX, loop->end, loop->begin), loop->begin);
    const Expr *enclosed = enclosure(arena, ranges, trips);
    const Block test = bare_test(arena, loop, use(arena, new_var(arena, "finds", &type_bool, STORAGE_LOCAL)));
    ReachList reaches = twin->lookaheads;
    Needs needs = twin->needs;
    if (!enclosed || find_in_block(test, may_trap, NULL) ||
        !bound_loads(arena, loop, test, ranges_inside(arena, ranges, loop), &reaches, &needs))
        return note_missed(
            twin, PASS_SEEK, 2, at,
            "the search over `%s` goes trip by trip: the launcher cannot tell that its test is "
            "safe beyond the find",
            loop->var->name);
    twin->lookaheads = reaches;
    twin->needs = needs;
    add_need(arena, &twin->needs, (Need){.kind = NEED_FITS, .value = enclosed, .number = 4});

    const Var *whole = new_index(arena, arena_format(arena, "%s_whole", loop->var->name), width);
    const Expr *passed = use(arena, new_index(arena, arena_format(arena, "%s_passed", loop->var->name), 0));
    const Expr *zero = int_const(arena, 0), *chunk = int_const(arena, width);
    APPEND(arena, *out, declare(arena, at, whole, scaled(arena, quotient(arena, trips, width), width)));
    APPEND(arena, *out, declare(arena, at, passed->var, zero));
    APPEND(arena, *out,
           scan(arena, loop, passed, zero, arithmetic(arena, OP_MIN, use(arena, whole), chunk), 1));
    APPEND(arena, *out,
           if_then(arena, at, binary(arena, OP_EQ, passed, chunk),
                   block_of(arena, scan(arena, loop, passed, chunk, use(arena, whole), width))));
    Stmt *rest = new_stmt(arena, *loop);
    rest->begin = plus(arena, loop->begin, passed);
    rest->role = ROLE_LEFTOVER;
    APPEND(arena, *out, rest);
    note_applied(twin, PASS_SEEK, at, "the search over `%s` tests %d trips at a time", loop->var->name,
                 width);
    return true;
}

void seek(Twin *twin) {
    if (twin->recipe.values[SEEK_WIDTH] > 1)
        twin->body =
            replace_outermost(twin->arena, twin->body, nest_ranges(twin->arena, twin->nest), try_seek, twin);
}
