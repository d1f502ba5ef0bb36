// Shortens live ranges: a definition moves down to its first use, and into a branch if only that uses it.
//
//     t = x * y; a[i] = 0; if (p) b[i] = t;   =>   a[i] = 0; if (p) { t = x * y; b[i] = t; }
//
// Legal when:
//   (1) the value is computed from variables alone: loads stay where they are, early;
//   (2) nothing that it passes changes those variables.
// It never moves into a loop, nor past more than `reach` statements.
#include "passes/ir/walk.h"
#include "passes/transform/twin.h"

static bool is_movable(const Stmt *stmt) {
    return stmt->kind == STMT_DECLARE && stmt->value && stmt->value->effect == EFFECT_PURE &&
           !expr_has_op(stmt->value, OP_ELEMENT);
}

static bool changes_operands(Arena *arena, const Stmt *stmt, const Expr *value) {
    VarList written = {0};
    collect_written(arena, block_of(arena, stmt), &written);
    return expr_mentions_any(value, written);
}

static Block preceded_by(Arena *arena, const Stmt *first, Block rest) {
    Block block = block_of(arena, first);
    append_block(arena, &block, rest);
    return block;
}

// The branch with the definition inside it, or NULL.
static const Stmt *taken_into_branch(Arena *arena, const Stmt *definition, Block from_user) {
    const Stmt *user = from_user.items[0];
    const Var *var = definition->var;
    if (user->kind != STMT_IF || expr_mentions(user->value, var) ||
        block_mentions((Block){from_user.items + 1, from_user.count - 1}, var) ||
        block_mentions(user->body, var) == block_mentions(user->otherwise, var))
        return NULL;
    Stmt *copy = new_stmt(arena, *user);
    Block *branch = block_mentions(user->body, var) ? &copy->body : &copy->otherwise;
    *branch = preceded_by(arena, definition, *branch);
    return copy;
}

// Puts the definition as far down in `later` as it can go.
static Block sink(Twin *twin, const Stmt *definition, Block later) {
    Arena *arena = twin->arena;
    int passed = 0;
    bool passes_work = false;
    while (passed + 1 < later.count && passed < twin->recipe.values[REORDER_REACH] &&
           !stmt_mentions(later.items[passed], definition->var) &&
           !changes_operands(arena, later.items[passed], definition->value))
        passes_work |= !is_movable(later.items[passed++]);
    passed = passes_work ? passed : 0;

    Block out = block_slice(arena, later, 0, passed), rest = block_slice(arena, later, passed, later.count);
    const Stmt *branch = rest.count && definition->value->type->kind == TYPE_FLOAT
                             ? taken_into_branch(arena, definition, rest)
                             : NULL;
    if (branch)
        rest.items[0] = branch;
    else
        APPEND(arena, out, definition);
    append_block(arena, &out, rest);
    if (branch || passed)
        note_applied(twin, PASS_REORDER, definition->at, "`%s` is computed next to its use",
                     definition->var->name);
    return out;
}

static Block reorder_in(Twin *twin, Block block) {
    Arena *arena = twin->arena;
    Block sunk = {0}, out = {0};
    for (int i = block.count - 1; i >= 0; i--)
        sunk = is_movable(block.items[i]) ? sink(twin, block.items[i], sunk)
                                          : preceded_by(arena, block.items[i], sunk);
    FOR_EACH (stmt, sunk) {
        Stmt *copy = with_body(arena, *stmt, reorder_in(twin, (*stmt)->body));
        copy->otherwise = reorder_in(twin, copy->otherwise);
        APPEND(arena, out, copy);
    }
    return out;
}

void reorder(Twin *twin) {
    if (twin->recipe.values[REORDER_REACH])
        twin->body = reorder_in(twin, twin->body);
}
