#include "tool/rounding/factors.h"

#include "tool/rounding/flow.h"

typedef struct {
    Arena *arena;
    const Numbering *numbering;
    VarList assigned;
    bool through_memory;
    Trace trace;
} Tracer;

const Expr *negated(Arena *arena, const Expr *expr) {
    if (expr->op == OP_REAL)
        return real_of(arena, expr->type, -expr->real);
    return expr->op == OP_NEG ? expr->operands[0] : unary(arena, OP_NEG, expr);
}

static bool is_product_site(const Numbering *numbering, const Expr *expr) {
    const Site *site = site_of(numbering, expr);
    return site && site->op == OP_MUL;
}

static bool is_place(const Expr *expr) {
    return expr->op == OP_ELEMENT || (expr->op == OP_VAR && expr->var->storage == STORAGE_LOCAL);
}

static Carrier *find_carrier(CarrierList carriers, const Expr *place) {
    FOR_EACH (carrier, carriers)
        if (place->var->storage == STORAGE_LOCAL ? carrier->place->var == place->var
                                                 : same_expr(carrier->place, place))
            return carrier;
    return NULL;
}

// What the statement gives a value to, or NULL.
static const Expr *written_place(Arena *arena, const Stmt *stmt) {
    if (!written_var(stmt))
        return NULL;
    return stmt->kind == STMT_ASSIGN ? stmt->target : use(arena, stmt->var);
}

static bool add_assigned(const Stmt *stmt, void *context) {
    Tracer *tracer = context;
    if (stmt->kind == STMT_ASSIGN)
        add_var(tracer->arena, &tracer->assigned, stmt->target->var);
    return false;
}

// The variables that change after their declaration.
static VarList assigned_vars(Arena *arena, Block body) {
    Tracer tracer = {.arena = arena};
    find_stmt(body, add_assigned, &tracer);
    collect_outputs(arena, body, &tracer.assigned);
    return tracer.assigned;
}

// An element of memory is known by its spelling, which must therefore always mean the same address.
static bool can_carry(const Tracer *tracer, const Expr *place) {
    if (place->var->storage == STORAGE_LOCAL)
        return true;
    for (int i = 0; i < place->count; i++)
        if (expr_mentions_any(place->operands[i], tracer->assigned))
            return false;
    return tracer->through_memory;
}

static void trace_expr(Tracer *tracer, const Expr *expr);

static void trace_writes(Tracer *tracer, Block block, Carrier carrier) {
    FOR_EACH (stmt, block) {
        if (written_var(*stmt) == carrier.place->var &&
            find_carrier((CarrierList){&carrier, 1}, written_place(tracer->arena, *stmt)))
            trace_expr(tracer, (*stmt)->value);
        trace_writes(tracer, (*stmt)->body, carrier);
        trace_writes(tracer, (*stmt)->otherwise, carrier);
    }
}

static void trace_expr(Tracer *tracer, const Expr *expr) {
    if (is_product_site(tracer->numbering, expr)) {
        APPEND(tracer->arena, tracer->trace.products, (int)expr->integer);
    } else if (expr->op == OP_NEG) {
        trace_expr(tracer, expr->operands[0]);
    } else if (expr->op == OP_SELECT) {
        trace_expr(tracer, expr->operands[1]);
        trace_expr(tracer, expr->operands[2]);
    } else if (is_place(expr) && can_carry(tracer, expr) && !find_carrier(tracer->trace.carriers, expr)) {
        const Carrier carrier = {.place = expr};
        APPEND(tracer->arena, tracer->trace.carriers, carrier);
        trace_writes(tracer, tracer->numbering->body, carrier);
    }
}

Trace trace_products(Arena *arena, const Numbering *numbering, const Expr *expr, bool through_memory) {
    Tracer tracer = {.arena = arena, .numbering = numbering, .through_memory = through_memory};
    if (through_memory)
        tracer.assigned = assigned_vars(arena, numbering->body);
    trace_expr(&tracer, expr);
    return tracer.trace;
}

Factors new_factors(Arena *arena, const Numbering *numbering) {
    return (Factors){.numbering = numbering, .assigned = assigned_vars(arena, numbering->body)};
}

static Var *new_factor_var(Arena *arena, const Var *var, const Type *type, int which) {
    return new_var(arena, arena_format(arena, "%s_%s", var->name, which ? "right" : "left"), type,
                   STORAGE_LOCAL);
}

static void add_shadows(Arena *arena, Factors *factors, Carrier *carrier) {
    const Var *var = carrier->place->var;
    const bool is_local = var->storage == STORAGE_LOCAL;
    for (int which = 0; which < 2; which++) {
        Var *shadow = new_factor_var(arena, var, is_local ? var->type : carrier->place->type, which);
        shadow->align = is_local ? var->align : 0;
        carrier->shadows[which] = shadow;
        if (!is_local)
            APPEND(arena, factors->prologue, declare(arena, (Location){0}, shadow, NULL));
    }
}

void carry_factors(Arena *arena, Factors *factors, Trace trace) {
    bool through_memory = false;
    FOR_EACH (carrier, trace.carriers)
        through_memory |= carrier->place->var->storage != STORAGE_LOCAL;
    FOR_EACH (carrier, trace.carriers) {
        if (find_carrier(factors->carriers, carrier->place) ||
            !trace_products(arena, factors->numbering, carrier->place, through_memory).products.count)
            continue;
        if (vars_contain(factors->assigned, carrier->place->var))
            add_shadows(arena, factors, carrier);
        APPEND(arena, factors->carriers, *carrier);
    }
}

static const Expr *shadow_place(Arena *arena, const Carrier *carrier, const Expr *place, int which) {
    const Var *shadow = carrier->shadows[which];
    if (shadow->type->kind != TYPE_ARRAY)
        return use(arena, shadow);
    return element(arena, place->type, shadow, place->operands[0],
                   place->count > 1 ? place->operands[1] : NULL);
}

static const Expr *selected_factor(Arena *arena, const Factors *factors, const Expr *select, int which) {
    const Expr *then = factor_of(arena, factors, select->operands[1], which);
    const Expr *otherwise = factor_of(arena, factors, select->operands[2], which);
    // An arm without a product is never taken on the way to a sum that is fused.
    return then && otherwise ? choose(arena, select->operands[0], then, otherwise)
           : then            ? choose(arena, select->operands[0], then, select->operands[2])
           : otherwise       ? choose(arena, select->operands[0], select->operands[1], otherwise)
                             : NULL;
}

const Expr *factor_of(Arena *arena, const Factors *factors, const Expr *expr, int which) {
    if (is_product_site(factors->numbering, expr))
        return expr->operands[which];
    if (expr->op == OP_SELECT)
        return selected_factor(arena, factors, expr, which);
    if (expr->op == OP_NEG) {
        const Expr *factor = factor_of(arena, factors, expr->operands[0], which);
        return factor && which == 0 ? negated(arena, factor) : factor;
    }
    const Carrier *carrier = is_place(expr) ? find_carrier(factors->carriers, expr) : NULL;
    if (!carrier)
        return NULL;
    return carrier->shadows[which] ? shadow_place(arena, carrier, expr, which) : carrier->factors[which];
}

static bool never_changes(const Factors *factors, const Expr *expr) {
    if (expr->op == OP_NEG)
        return never_changes(factors, expr->operands[0]);
    if (expr->op != OP_VAR)
        return expr->op == OP_REAL;
    FOR_EACH (carrier, factors->carriers)
        if (carrier->shadows[0] == expr->var || carrier->shadows[1] == expr->var)
            return false;
    return !vars_contain(factors->assigned, expr->var);
}

// Evaluates the factors of the statement's value into `captured`, and returns the statement, which uses
// them where it can.
static const Stmt *evaluate_factors(Arena *arena, const Factors *factors, const Stmt *stmt,
                                    const Expr *captured[2], Block *out) {
    for (int which = 0; which < 2; which++) {
        captured[which] = factor_of(arena, factors, stmt->value, which);
        if (never_changes(factors, captured[which]))
            continue;
        const Var *local = new_factor_var(arena, written_var(stmt), stmt->value->type, which);
        APPEND(arena, *out, declare(arena, stmt->at, local, captured[which]));
        captured[which] = use(arena, local);
    }
    if (!is_product_site(factors->numbering, stmt->value))
        return stmt;
    Stmt *copy = new_stmt(arena, *stmt);
    copy->value = with_operands(arena, stmt->value,
                                (const Expr *[]){captured[0], captured[1], stmt->value->operands[2]});
    return copy;
}

static void declare_shadows(Arena *arena, const Factors *factors, const Stmt *declaration, Block *out) {
    FOR_EACH (carrier, factors->carriers)
        for (int which = 0; which < 2; which++)
            if (carrier->place->var == declaration->var && carrier->shadows[which])
                APPEND(arena, *out, declare(arena, declaration->at, carrier->shadows[which], NULL));
}

void capture_factors(Arena *arena, Factors *factors, const Stmt *stmt, Block *out) {
    if (stmt->kind == STMT_DECLARE)
        declare_shadows(arena, factors, stmt, out);
    const Expr *place = written_place(arena, stmt);
    Carrier *carrier = place ? find_carrier(factors->carriers, place) : NULL;
    if (!carrier || !factor_of(arena, factors, stmt->value, 0)) {
        APPEND(arena, *out, stmt);
        return;
    }
    const Expr *captured[2];
    const Stmt *rewritten = evaluate_factors(arena, factors, stmt, captured, out);
    APPEND(arena, *out, rewritten);
    for (int which = 0; which < 2; which++)
        if (carrier->shadows[which])
            APPEND(arena, *out,
                   assign(arena, stmt->at, shadow_place(arena, carrier, place, which), captured[which]));
        else
            carrier->factors[which] = captured[which];
}
