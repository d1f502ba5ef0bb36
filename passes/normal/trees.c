// Unrolls the loop of a tree reduction or scan, once the block's size has made its counter constant.
//
//     for (h = 4; h > 0; h /= 2) s[t] += s[t + h];
//         =>   s[t] += s[t + 4]; s[t] += s[t + 2]; s[t] += s[t + 1];
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

enum { MAX_TRIPS = 12, MAX_UNROLLED_STMTS = 512 };

// The counter's constant value on entry, if the loop is its only user.
static const Expr *start_of(Block block, int position, const Var *counter) {
    const Expr *start = NULL;
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];
        if (stmt->kind == STMT_DECLARE && stmt->var == counter)
            start = stmt->value;
        else if (i != position && stmt_mentions(stmt, counter))
            return NULL;
    }
    return start;
}

static bool try_unroll(Arena *arena, Block block, int position, Block *out) {
    const Stmt *loop = block.items[position];
    Block whole = loop->body;
    append_block(arena, &whole, loop->otherwise);
    if (loop->kind != STMT_LOOP || !whole.count || block_jumps_out(whole) ||
        count_stmts(whole) * MAX_TRIPS > MAX_UNROLLED_STMTS)
        return false;
    const Stmt *step = whole.items[whole.count - 1];
    const Block body = block_slice(arena, whole, 0, whole.count - 1);
    VarList written = {0};
    collect_written(arena, body, &written);
    if (step->kind != STMT_ASSIGN || step->target->op != OP_VAR || vars_contain(written, step->target->var) ||
        step->value->op == OP_ADD || step->value->op == OP_SUB)
        return false;

    Block trips = {0};
    const Expr *value = start_of(block, position, step->target->var);
    for (int trip = 0; value && value->op == OP_INT && trip <= MAX_TRIPS; trip++) {
        const Expr *goes_on = replace_in_expr(arena, loop->value, step->target, value);
        if (is_int(goes_on, 0)) {
            append_block(arena, out, trips);
            return true;
        }
        if (!is_int(goes_on, 1))
            return false;
        append_block(arena, &trips, replace_in_block(arena, fresh_copy(arena, body), step->target, value));
        value = replace_in_expr(arena, step->value, step->target, value);
    }
    return false;
}

Block unroll_tree_loops(Arena *arena, Block body) {
    Block out = {0};
    for (int i = 0; i < body.count; i++) {
        if (try_unroll(arena, body, i, &out))
            continue;
        Stmt *copy = with_body(arena, body.items[i], unroll_tree_loops(arena, body.items[i]->body));
        copy->otherwise = unroll_tree_loops(arena, copy->otherwise);
        APPEND(arena, out, copy);
    }
    return out;
}
