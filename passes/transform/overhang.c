#include "passes/transform/overhang.h"

#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/edge.h"

// What a lane reads beyond the row then lies between what the rows above and below read.
static bool stays_between_rows(const Twin *twin, const Access *load, VarList locals, Needs *needs) {
    Arena *arena = twin->arena;
    const Dimension *x = twin->dimensions.items, *y = x + 1;
    Poly along, down, rest;
    if (!is_unconditional(load) || may_change(twin, load->root) || has_loaded_address(load->place) ||
        poly_mentions_any(load->bytes, locals) ||
        !poly_split(arena, load->bytes, x->axis.var, &along, &rest) || !poly_is_constant(along) ||
        poly_constant_term(along) < 0 || !poly_split(arena, rest, y->axis.var, &down, &rest) ||
        !is_host_poly(down))
        return false;
    const int64_t overhang = poly_constant_term(along) * (x->run - 1);
    add_need(arena, needs,
             (Need){.kind = NEED_AT_LEAST, .value = poly_expr(arena, down, &type_llong), .number = overhang});
    return !poly_is_constant(down) || poly_constant_term(down) >= overhang;
}

static const Expr *without_address(Arena *arena, const Expr *expr, void *context) {
    (void)context;
    return is_memory(expr) ? element(arena, expr->type, expr->var, int_const(arena, 0), NULL) : expr;
}

typedef struct {
    Arena *arena;
    VarList vars;
} Locals;

static bool note_local(const Stmt *stmt, void *context) {
    Locals *locals = context;
    if (stmt->kind == STMT_DECLARE)
        APPEND(locals->arena, locals->vars, stmt->var);
    return false;
}

bool can_overhang(Twin *twin) {
    Arena *arena = twin->arena;
    const Dimension *x = twin->dimensions.items;
    if (twin->dimensions.count < 2 || x->run == 1 || x->run != x->lanes || is_int(x->axis.begin, 0) ||
        block_mentions(rewrite_exprs(arena, twin->body, without_address, NULL), x->axis.var))
        return false;
    Locals locals = {.arena = arena};
    find_stmt(twin->body, note_local, &locals);
    VarList roots = {0};
    Needs needs = twin->needs;
    const AccessList accesses = collect_accesses(arena, twin->body);
    FOR_EACH (access, accesses) {
        const bool is_moved = access->kind == ACCESS_LOAD && poly_mentions(access->bytes, x->axis.var);
        if (access->kind == ACCESS_CALL ||
            (is_moved && !stays_between_rows(twin, access, locals.vars, &needs)))
            return false;
        add_var(arena, &roots, access->root);
    }
    if (is_steered_by(arena, twin->body, roots))
        return false;
    twin->needs = needs;
    return true;
}

typedef struct {
    const Expr *is_whole, *exists;
} Masks;

static void mask_store(Arena *arena, const Stmt *stmt, Block *out, void *context) {
    const Masks *masks = context;
    if (!stmt->target || !is_memory(stmt->target)) {
        APPEND(arena, *out, stmt);
        return;
    }
    const Var *value = new_var(arena, "value", stmt->value->type, STORAGE_LOCAL);
    const Block store = block_of(arena, assign(arena, stmt->at, stmt->target, use(arena, value)));
    Stmt *choice = if_then(arena, stmt->at, masks->is_whole, store);
    choice->role = ROLE_INTERIOR;
    choice->otherwise = block_of(arena, if_then(arena, stmt->at, masks->exists, store));
    APPEND(arena, *out, declare(arena, stmt->at, value, stmt->value));
    APPEND(arena, *out, choice);
}

Block with_overhanging_stores(Arena *arena, Block body, const Expr *is_whole, const Expr *exists) {
    return rewrite_stmts(arena, body, mask_store, &(Masks){is_whole, exists});
}
