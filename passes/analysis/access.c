#include "passes/analysis/access.h"

#include "passes/ir/walk.h"

typedef struct {
    Arena *arena;
    AccessList *accesses;
    Access model; // where the walk is
} Walk;

bool is_memory(const Expr *expr) {
    return expr->op == OP_ELEMENT && expr->var->storage != STORAGE_LOCAL;
}

static bool is_memory_node(const Expr *expr, void *context) {
    (void)context;
    return is_memory(expr);
}

bool reads_memory(const Expr *expr) {
    return find_in_expr(expr, is_memory_node, NULL);
}

bool has_loaded_address(const Expr *place) {
    return reads_memory(place->operands[0]) || (place->count > 1 && reads_memory(place->operands[1]));
}

static void walk_expr(Walk walk, const Expr *expr, AccessKind kind) {
    if (!expr)
        return;
    const bool is_lazy = expr->op == OP_AND || expr->op == OP_OR || expr->op == OP_SELECT;
    for (int i = 0; i < expr->count; i++) {
        walk_expr(walk, expr->operands[i], expr->op == OP_ADDRESS ? ACCESS_CALL : ACCESS_LOAD);
        walk.model.is_lazy |= is_lazy;
    }
    if (!is_memory(expr))
        return;
    Access access = walk.model;
    access.kind = kind;
    access.place = expr;
    access.root = expr->var;
    access.bytes = byte_offset(walk.arena, expr);
    APPEND(walk.arena, *walk.accesses, access);
}

static void walk_block(Walk walk, Block block) {
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];
        walk.model.stmt = stmt;
        if (!walk.model.path.count)
            walk.model.position = i;
        Walk inner = walk;
        if (stmt->body.count || stmt->otherwise.count || is_loop(stmt))
            APPEND(walk.arena, inner.model.path, stmt);
        // After a break, later trips do not happen at all.
        inner.model.is_lazy |=
            is_loop(stmt) && (block_jumps_out(stmt->body) || block_jumps_out(stmt->otherwise));

        walk_expr(stmt->kind == STMT_LOOP ? inner : walk, stmt->value, ACCESS_LOAD);
        walk_expr(walk, stmt->begin, ACCESS_LOAD);
        walk_expr(walk, stmt->end, ACCESS_LOAD);
        walk_expr(walk, stmt->step, ACCESS_LOAD);
        walk_expr(walk, stmt->target, ACCESS_STORE);
        walk_block(inner, stmt->body);
        walk_block(inner, stmt->otherwise);
        walk.model.is_lazy |= jumps_out(stmt);
    }
}

AccessList collect_accesses(Arena *arena, Block block) {
    AccessList accesses = {0};
    walk_block((Walk){.arena = arena, .accesses = &accesses}, block);
    return accesses;
}

AccessList accesses_of(Arena *arena, AccessList accesses, const Var *root) {
    AccessList some = {0};
    FOR_EACH (access, accesses)
        if (access->root == root)
            APPEND(arena, some, *access);
    return some;
}

bool is_unconditional(const Access *access) {
    FOR_EACH (around, access->path)
        if ((*around)->kind != STMT_FOR)
            return false;
    return !access->is_lazy;
}

bool is_in_loop(const Access *access) {
    FOR_EACH (around, access->path)
        if (is_loop(*around))
            return true;
    return false;
}

bool names_element(Arena *arena, const Expr *expr, const Access *access) {
    return expr->op == OP_ELEMENT && expr->var == access->root && expr->type == access->place->type &&
           poly_equal(byte_offset(arena, expr), access->bytes);
}

bool are_distinct(Arena *arena, const Access *left, const Access *right) {
    const Poly gap = poly_subtract(arena, right->bytes, left->bytes);
    const int64_t distance = poly_constant_term(gap);
    return poly_is_constant(gap) &&
           (distance >= left->place->type->size || -distance >= right->place->type->size);
}

static bool synchronises(const Stmt *stmt, void *context) {
    (void)context;
    return stmt->kind == STMT_BARRIER ||
           (stmt->value && (stmt->value->effect == EFFECT_WARP || stmt->value->effect == EFFECT_FENCE));
}

const Stmt *find_synchronisation(Block block) {
    return find_stmt(block, synchronises, NULL);
}
