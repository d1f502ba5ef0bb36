#include "tool/rounding/sites.h"

#include "tool/rounding/constants.h"

#include <math.h>

typedef struct {
    Numbering numbering;
    Constants constants;
    Location at;
} Numberer;

Site *site_numbered(const Numbering *numbering, int number) {
    return number >= 1 && number <= numbering->sites.count ? &numbering->sites.items[number - 1] : NULL;
}

Site *site_of(const Numbering *numbering, const Expr *expr) {
    return expr->op == OP_CALL ? site_numbered(numbering, (int)expr->integer) : NULL;
}

bool is_sum_site(const Site *site) {
    return site && (site->op == OP_ADD || site->op == OP_SUB);
}

// The float that a double was widened from, or NULL.
static const Expr *as_float(Arena *arena, const Expr *expr) {
    if (expr->op == OP_REAL)
        return (float)expr->real == expr->real ? real_of(arena, &type_float, expr->real) : NULL;
    if (expr->op == OP_NEG) {
        const Expr *operand = as_float(arena, expr->operands[0]);
        return operand ? unary(arena, OP_NEG, operand) : NULL;
    }
    if (expr->op != OP_CAST)
        return NULL;
    const Expr *source = expr->operands[0];
    if (source->op == OP_INT && source->type == &type_int)
        return as_float(arena, real_of(arena, &type_double, (double)source->integer));
    return source->type == &type_float ? source : NULL;
}

// nvcc does (float)(0.5 * x) in float, which gives the same bits but can then be fused. A note on the
// double would stop it, so the probe is written that way to begin with.
static const Expr *narrow(Arena *arena, const Expr *expr, void *context) {
    (void)context;
    if (expr->op != OP_CAST || expr->type != &type_float || expr->operands[0]->type != &type_double)
        return expr;
    const Expr *wide = expr->operands[0];
    int exponent;
    if (wide->op == OP_DIV && wide->operands[1]->op == OP_REAL &&
        fabs(frexp(wide->operands[1]->real, &exponent)) == 0.5)
        wide = binary(arena, OP_MUL, wide->operands[0],
                      real_of(arena, &type_double, 1 / wide->operands[1]->real));
    if (wide->op != OP_ADD && wide->op != OP_SUB && wide->op != OP_MUL)
        return expr;
    const Expr *left = as_float(arena, wide->operands[0]), *right = as_float(arena, wide->operands[1]);
    return left && right ? binary(arena, wide->op, left, right) : expr;
}

static const char *probe_function(Op op) {
    return op == OP_ADD ? "add" : op == OP_SUB ? "subtract" : op == OP_MUL ? "multiply" : "divide";
}

static const Expr *number_expr(Arena *arena, const Expr *expr, void *context) {
    Numberer *numberer = context;
    Numbering *numbering = &numberer->numbering;
    if (expr->type->kind != TYPE_FLOAT || expr->op < OP_ADD || expr->op > OP_DIV)
        return expr;
    // Other divisions cannot become products, and a note could keep 1 / sqrtf(x) from becoming rsqrtf(x).
    if (expr->op == OP_DIV && !may_be_constant(&numberer->constants, expr->operands[1]))
        return expr;
    const Site site = {.op = expr->op, .type = expr->type, .at = numberer->at};
    ExprList arguments = {0};
    for (int side = 0; side < 2; side++) {
        APPEND(arena, arguments, expr->operands[side]);
        Site *operand = site_of(numbering, expr->operands[side]);
        if (operand)
            operand->feeds_sum = is_sum_site(&site);
    }
    APPEND(arena, arguments, use(arena, numbering->token));
    APPEND(arena, numbering->sites, site);

    const int number = numbering->sites.count;
    const char *callee = arena_format(arena, "cuhone_probe::%s<%d>", probe_function(expr->op), number);
    Expr *numbered = NEW(arena, Expr);
    *numbered = *call(arena, expr->type, callee, EFFECT_PURE, arguments);
    numbered->integer = number;
    return numbered;
}

static void number_stmt(Arena *arena, const Stmt *stmt, Block *out, void *context) {
    Numberer *numberer = context;
    numberer->at = stmt->at;
    APPEND(arena, *out, rewrite_header(arena, stmt, number_expr, numberer));
}

Numbering number_sites(Arena *arena, Block body) {
    static const Type reference = {
        .kind = TYPE_INT, .name = "int &", .size = 4, .align = 4, .is_signed = true};
    // As constant storage, the token does not make a site look unknown to may_be_constant().
    const Var *token = new_var(arena, "cuhone_token", &reference, STORAGE_CONSTANT);
    Numberer numberer = {.numbering.token = token, .constants = find_constants(arena, body)};
    const Block numbered =
        rewrite_stmts(arena, rewrite_exprs(arena, body, narrow, NULL), number_stmt, &numberer);
    numberer.numbering.body = numbered;
    return numberer.numbering;
}
