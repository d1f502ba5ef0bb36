#include "tool/rounding/pin.h"

#include "tool/rounding/factors.h"
#include "tool/rounding/flow.h"

// What a sum is to become.
typedef struct {
    int side;       // the operand that it fuses, or NOT_FUSED
    bool is_hidden; // that product is the end of a library function or a division
} Fusion;

typedef struct {
    Arena *arena;
    const Numbering *numbering;
    ObservationList observations;
    Fusion *fusions; // by site number
    Factors factors;
    Objection objection;
} Pinner;

// Whether a site of the trace gives the value: as a product, or else as in x * 1.
static bool trace_gives(const Pinner *pinner, Trace trace, const Value *value, bool unchanged) {
    FOR_EACH (observation, pinner->observations) {
        if (!same_magnitude(observation->result.value, value) ||
            (unchanged_operand(observation) >= 0) != unchanged)
            continue;
        FOR_EACH (product, trace.products)
            if (*product == observation->site)
                return true;
    }
    return false;
}

// The ways to round the sum that agree with all of its copies. A product by 1 is exact, so a copy that
// lost it agrees with fusing it too.
static unsigned common_fusions(const Pinner *pinner, const Expr *sum) {
    const Trace traces[2] = {trace_products(pinner->arena, pinner->numbering, sum->operands[0], false),
                             trace_products(pinner->arena, pinner->numbering, sum->operands[1], false)};
    unsigned common = FUSES_ANY;
    FOR_EACH (observation, pinner->observations) {
        if (observation->site != sum->integer)
            continue;
        unsigned fusions = observation->fusions;
        for (int side = 0; side < 2; side++)
            if (fusions & FUSES_NEITHER &&
                trace_gives(pinner, traces[side], observation->operands[side].value, true))
                fusions |= side ? FUSES_RIGHT : FUSES_LEFT;
        common &= fusions;
    }
    return common;
}

// The products that the copies of the sum fuse.
static TermList fused_products(const Pinner *pinner, const Expr *sum, int side) {
    TermList products = {0};
    FOR_EACH (observation, pinner->observations)
        if (observation->site == sum->integer && !(observation->fusions & FUSES_NEITHER))
            FOR_EACH (term, alternatives(&observation->operands[side]))
                APPEND(pinner->arena, products, *term);
    return products;
}

static bool are_hidden(const Pinner *pinner, TermList products) {
    FOR_EACH (product, products)
        FOR_EACH (observation, pinner->observations)
            if (product->value->kind == VALUE_PRODUCT &&
                same_magnitude(observation->result.value, product->value) &&
                unchanged_operand(observation) < 0)
                return false;
    return true;
}

static bool try_to_carry(Pinner *pinner, const Expr *operand, TermList products, bool through_memory) {
    const Trace trace = trace_products(pinner->arena, pinner->numbering, operand, through_memory);
    FOR_EACH (product, products)
        if (!trace_gives(pinner, trace, product->value, false))
            return false;
    carry_factors(pinner->arena, &pinner->factors, trace);
    return true;
}

static bool decide_fusion(const Expr *expr, void *context) {
    Pinner *pinner = context;
    const Site *site = site_of(pinner->numbering, expr);
    if (!is_sum_site(site))
        return false;
    Fusion *fusion = &pinner->fusions[expr->integer];
    const unsigned ways = common_fusions(pinner, expr);
    if (!ways) {
        pinner->objection =
            (Objection){RULE_COPIES_AGREE, site->at,
                        "nvcc does not round this sum alike in all trips of a loop and for all "
                        "architectures; write it with fmaf() or __fadd_rn()"};
        return true;
    }
    fusion->side = ways & FUSES_NEITHER ? NOT_FUSED : ways & FUSES_LEFT ? 0 : 1;
    if (fusion->side == NOT_FUSED)
        return false;

    const Expr *operand = expr->operands[fusion->side];
    const TermList products = fused_products(pinner, expr, fusion->side);
    fusion->is_hidden = are_hidden(pinner, products);
    if (fusion->is_hidden || try_to_carry(pinner, operand, products, false) ||
        try_to_carry(pinner, operand, products, true))
        return false;
    pinner->objection =
        (Objection){RULE_PRODUCT_IN_REACH, site->at,
                    "nvcc fuses a product into this sum that cuhone cannot follow there; write "
                    "it with fmaf() or __fadd_rn()"};
    return true;
}

static const Expr *fuse_sum(Arena *arena, const Expr *expr, void *context) {
    const Pinner *pinner = context;
    const Site *site = site_of(pinner->numbering, expr);
    if (!is_sum_site(site) || pinner->fusions[expr->integer].side == NOT_FUSED)
        return expr;
    const Fusion fusion = pinner->fusions[expr->integer];
    const Expr *terms[2] = {expr->operands[0],
                            site->op == OP_SUB ? negated(arena, expr->operands[1]) : expr->operands[1]};
    const Expr *product = terms[fusion.side], *addend = terms[!fusion.side];
    if (fusion.is_hidden)
        return binary(arena, OP_ADD_FUSING, product, addend);
    return fused(arena, factor_of(arena, &pinner->factors, product, 0),
                 factor_of(arena, &pinner->factors, product, 1), addend);
}

static void fuse_stmt(Arena *arena, const Stmt *stmt, Block *out, void *context) {
    Pinner *pinner = context;
    capture_factors(arena, &pinner->factors, rewrite_header(arena, stmt, fuse_sum, pinner), out);
}

static bool is_negative_constant(Term term) {
    return term.value->kind == VALUE_CONSTANT && term.is_negated;
}

// A product that ptxas merges with its scaling has no rounding of its own, and pinning would add one. Only a
// positive scale is merged, so a sign that nvcc moved out of it moves here too.
static const Expr *pin_product(const Pinner *pinner, const Expr *product) {
    Arena *arena = pinner->arena;
    const Expr *const *factors = product->operands;
    FOR_EACH (observation, pinner->observations) {
        if (observation->site != product->integer)
            continue;
        if (observation->is_scaled)
            return binary(arena, OP_MUL, factors[0], factors[1]);
        for (int side = 0; side < 2; side++)
            if (observation->is_scaling && is_negative_constant(observation->operands[side]))
                return negated(arena,
                               binary(arena, OP_MUL_RN, factors[!side], negated(arena, factors[side])));
    }
    return binary(arena, OP_MUL_RN, factors[0], factors[1]);
}

static const Expr *restore_operation(Arena *arena, const Expr *expr, void *context) {
    const Pinner *pinner = context;
    const Site *site = site_of(pinner->numbering, expr);
    if (!site)
        return expr->op == OP_NEG && expr->operands[0]->op == OP_NEG ? negated(arena, expr->operands[0])
                                                                     : expr;
    return site->op == OP_MUL ? pin_product(pinner, expr)
                              : binary(arena, site->op, expr->operands[0], expr->operands[1]);
}

// Keeps the products that are still open from the sums that must not fuse them.
static const Expr *shield_sum(Arena *arena, const Expr *expr, void *context) {
    const VarList *holders = context;
    if (expr->op == OP_ADD_FUSING && may_be_product(expr->operands[1], *holders) &&
        (expr->type == &type_float || expr->type == &type_double))
        return binary(arena, OP_ADD_FUSING, expr->operands[0],
                      binary(arena, OP_MUL_RN, expr->operands[1], real_of(arena, expr->type, 1)));
    if (is_float_sum(expr) &&
        (may_be_product(expr->operands[0], *holders) || may_be_product(expr->operands[1], *holders)))
        return binary(arena, expr->op == OP_ADD ? OP_ADD_RN : OP_SUB_RN, expr->operands[0],
                      expr->operands[1]);
    return expr;
}

Objection pin_sites(Arena *arena, const Numbering *numbering, ObservationList observations, Block *pinned) {
    Pinner pinner = {.arena = arena,
                     .numbering = numbering,
                     .observations = observations,
                     .fusions = NEW_ARRAY(arena, Fusion, numbering->sites.count + 1),
                     .factors = new_factors(arena, numbering)};
    if (find_in_block(numbering->body, decide_fusion, &pinner))
        return pinner.objection;
    Block body = pinner.factors.prologue;
    append_block(arena, &body, rewrite_stmts(arena, numbering->body, fuse_stmt, &pinner));
    body = rewrite_exprs(arena, body, restore_operation, &pinner);
    VarList holders = product_holders(arena, body);
    *pinned = rewrite_exprs(arena, body, shield_sum, &holders);
    return (Objection){0};
}
