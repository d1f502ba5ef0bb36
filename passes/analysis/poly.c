#include "passes/analysis/poly.h"

#include "passes/ir/walk.h"

#include <stdlib.h>

// Products past these limits stay atoms, so that sums and small multiples of coefficients cannot overflow.
enum { MAX_TERMS = 64 };
static const int64_t max_coefficient = (int64_t)1 << 44;

// Higher degrees come first, and the constant last.
static int compare_atoms(const Term *left, const Term *right) {
    int order = right->degree - left->degree;
    for (int i = 0; !order && i < left->degree; i++)
        order = compare_exprs(left->atoms[i], right->atoms[i]);
    return order;
}

Poly poly_term(Arena *arena, Term term) {
    Poly poly = {0};
    if (term.coefficient)
        APPEND(arena, poly, term);
    return poly;
}

Poly poly_constant(Arena *arena, int64_t value) {
    return poly_term(arena, (Term){.coefficient = value});
}

Poly poly_add(Arena *arena, Poly left, Poly right) {
    if (!left.count || !right.count)
        return left.count ? left : right;
    Poly sum = {0};
    for (int l = 0, r = 0; l < left.count || r < right.count;) {
        const int order = l == left.count    ? 1
                          : r == right.count ? -1
                                             : compare_atoms(&left.items[l], &right.items[r]);
        Term term = order <= 0 ? left.items[l++] : right.items[r++];
        if (order == 0)
            term.coefficient += right.items[r++].coefficient;
        if (term.coefficient)
            APPEND(arena, sum, term);
    }
    return sum;
}

Poly poly_scale(Arena *arena, Poly poly, int64_t factor) {
    Poly result = {0};
    for (int i = 0; factor && i < poly.count; i++) {
        APPEND(arena, result, poly.items[i]);
        result.items[i].coefficient *= factor;
    }
    return result;
}

Poly poly_subtract(Arena *arena, Poly left, Poly right) {
    return poly_add(arena, left, poly_scale(arena, right, -1));
}

Poly poly_shift(Arena *arena, Poly poly, int64_t distance) {
    return poly_add(arena, poly, poly_constant(arena, distance));
}

static bool multiply_terms(const Term *left, const Term *right, Term *product) {
    if (left->degree + right->degree > MAX_DEGREE ||
        __builtin_mul_overflow(left->coefficient, right->coefficient, &product->coefficient) ||
        product->coefficient > max_coefficient || product->coefficient < -max_coefficient)
        return false;
    product->degree = left->degree + right->degree;
    for (int l = 0, r = 0; l + r < product->degree;) {
        const bool from_left =
            r == right->degree || (l < left->degree && compare_exprs(left->atoms[l], right->atoms[r]) <= 0);
        const int position = l + r;
        product->atoms[position] = from_left ? left->atoms[l++] : right->atoms[r++];
    }
    return true;
}

bool poly_multiply(Arena *arena, Poly left, Poly right, Poly *product) {
    Poly sum = {0};
    if (left.count * right.count > MAX_TERMS)
        return false;
    FOR_EACH (l, left)
        FOR_EACH (r, right) {
            Term term = {0};
            if (!multiply_terms(l, r, &term))
                return false;
            sum = poly_add(arena, sum, poly_term(arena, term));
        }
    *product = sum;
    return true;
}

static Poly poly_atom(Arena *arena, const Expr *atom) {
    return poly_term(arena, (Term){.coefficient = 1, .degree = 1, .atoms = {atom}});
}

static Poly expand(Arena *arena, const Expr *expr, bool modular);

static Poly expand_cast(Arena *arena, const Expr *expr, bool modular) {
    const Expr *operand = expr->operands[0];
    const Type *from = operand->type, *to = expr->type;
    if (is_integer(from) && modular && from->size == to->size)
        return expand(arena, operand, true);
    if (is_integer(from) && from->is_signed && from->size <= to->size && (to->is_signed || modular))
        return expand(arena, operand, false);
    return poly_atom(arena, expr);
}

static Poly expand(Arena *arena, const Expr *expr, bool modular) {
    const Expr *const *operands = expr->operands;
    const bool is_ring = is_integer(expr->type) && (expr->type->is_signed || modular);
    if (expr->op == OP_INT) {
        const int64_t value = modular && expr->type->size == 4 ? (int32_t)expr->integer : expr->integer;
        if ((is_ring || value >= 0) && value <= max_coefficient && value >= -max_coefficient)
            return poly_constant(arena, value);
    }
    if (!is_ring)
        return poly_atom(arena, expr);
    Poly product = {0};
    switch (expr->op) {
    case OP_CAST: return expand_cast(arena, expr, modular);
    case OP_NEG: return poly_scale(arena, expand(arena, operands[0], modular), -1);
    case OP_ADD:
        return poly_add(arena, expand(arena, operands[0], modular), expand(arena, operands[1], modular));
    case OP_SUB:
        return poly_subtract(arena, expand(arena, operands[0], modular), expand(arena, operands[1], modular));
    case OP_MUL:
        if (poly_multiply(arena, expand(arena, operands[0], modular), expand(arena, operands[1], modular),
                          &product))
            return product;
        break;
    case OP_SHL: // may wrap even when signed
        if (modular && operands[1]->op == OP_INT && operands[1]->integer >= 0 && operands[1]->integer < 31 &&
            poly_multiply(arena, expand(arena, operands[0], true),
                          poly_constant(arena, (int64_t)1 << operands[1]->integer), &product))
            return product;
        break;
    default: break;
    }
    return poly_atom(arena, expr);
}

Poly poly_of(Arena *arena, const Expr *expr) {
    return expand(arena, expr, false);
}

Poly poly_modulo(Arena *arena, const Expr *expr) {
    return expand(arena, expr, true);
}

bool poly_is_constant(Poly poly) {
    return !poly.count || poly.items[0].degree == 0;
}

int64_t poly_coefficient(Poly poly, const Term *term) {
    FOR_EACH (other, poly)
        if (!compare_atoms(other, term))
            return other->coefficient;
    return 0;
}

int64_t poly_constant_term(Poly poly) {
    return poly_coefficient(poly, &(Term){0});
}

bool poly_equal(Poly left, Poly right) {
    if (left.count != right.count)
        return false;
    for (int i = 0; i < left.count; i++)
        if (left.items[i].coefficient != right.items[i].coefficient ||
            compare_atoms(&left.items[i], &right.items[i]))
            return false;
    return true;
}

bool poly_mentions_any(Poly poly, VarList vars) {
    FOR_EACH (term, poly)
        for (int i = 0; i < term->degree; i++)
            if (expr_mentions_any(term->atoms[i], vars))
                return true;
    return false;
}

bool poly_mentions(Poly poly, const Var *var) {
    return poly_mentions_any(poly, (VarList){&var, 1});
}

// Divides the terms that have the atom by it, and sets the others aside.
static void factor_out(Arena *arena, Poly poly, const Expr *atom, Poly *factor, Poly *rest) {
    Poly with = {0}, without = {0};
    FOR_EACH (term, poly) {
        Term reduced = {.coefficient = term->coefficient};
        for (int i = 0; i < term->degree; i++)
            if (reduced.degree < i || !same_expr(term->atoms[i], atom))
                reduced.atoms[reduced.degree++] = term->atoms[i];
        if (reduced.degree < term->degree)
            APPEND(arena, with, reduced);
        else
            APPEND(arena, without, reduced);
    }
    *factor = with;
    *rest = without;
}

bool poly_split(Arena *arena, Poly poly, const Var *var, Poly *stride, Poly *rest) {
    factor_out(arena, poly, use(arena, var), stride, rest);
    return !poly_mentions(*stride, var) && !poly_mentions(*rest, var);
}

bool poly_steps_by(Arena *arena, Poly poly, const Var *var, int64_t step) {
    Poly stride, rest;
    return poly_split(arena, poly, var, &stride, &rest) && poly_equal(stride, poly_constant(arena, step));
}

static bool is_param(const Expr *atom) {
    return atom->op == OP_VAR && atom->var->storage == STORAGE_PARAM;
}

// A row's length is the factor that people take out: a parameter in a product.
static const Expr *common_factor(Poly poly) {
    for (int i = 0; poly.count && poly.items[0].degree > 1 && i < poly.items[0].degree; i++)
        if (is_param(poly.items[0].atoms[i]))
            return poly.items[0].atoms[i];
    return NULL;
}

static const Expr *term_magnitude(Arena *arena, const Term *term, const Type *type) {
    const Expr *product = int_of(arena, type, 1);
    for (int i = 0; i < term->degree; i++)
        product = binary(arena, OP_MUL, product, cast(arena, type, term->atoms[i]));
    return binary(arena, OP_MUL, product, int_of(arena, type, llabs(term->coefficient)));
}

// Adds the terms to `sum`: the positive ones first, and the constant last.
static const Expr *add_terms(Arena *arena, const Expr *sum, Poly poly) {
    const Type *type = sum->type;
    const Expr *factor = common_factor(poly);
    if (factor) {
        Poly multiple, rest;
        factor_out(arena, poly, factor, &multiple, &rest);
        const Expr *product =
            binary(arena, OP_MUL, poly_expr(arena, multiple, type), cast(arena, type, factor));
        return add_terms(arena, binary(arena, OP_ADD, sum, product), rest);
    }
    FOR_EACH (term, poly)
        if (term->coefficient > 0 && (term->degree || is_int(sum, 0)))
            sum = binary(arena, OP_ADD, sum, term_magnitude(arena, term, type));
    const bool has_constant = sum->op == OP_INT;
    FOR_EACH (term, poly) {
        const Expr *magnitude = term_magnitude(arena, term, type);
        if (term->coefficient < 0)
            sum = is_int(sum, 0) ? unary(arena, OP_NEG, magnitude) : binary(arena, OP_SUB, sum, magnitude);
        else if (!term->degree && !has_constant)
            sum = binary(arena, OP_ADD, sum, magnitude);
    }
    return sum;
}

const Expr *poly_expr(Arena *arena, Poly poly, const Type *type) {
    return add_terms(arena, int_of(arena, type, 0), poly);
}

const Expr *collected(Arena *arena, const Expr *expr) {
    return poly_expr(arena, poly_of(arena, expr), expr->type);
}

Poly byte_offset(Arena *arena, const Expr *place) {
    const Poly bytes = poly_scale(arena, poly_of(arena, place->operands[0]), place->var->type->element->size);
    return place->count > 1 ? poly_add(arena, bytes, poly_of(arena, place->operands[1])) : bytes;
}

static bool fits_int(Poly poly) {
    FOR_EACH (term, poly) {
        if (llabs(term->coefficient) > INT32_MAX)
            return false;
        for (int i = 0; i < term->degree; i++)
            if (term->atoms[i]->type->size == 8 || term->atoms[i]->type == &type_uint)
                return false;
    }
    return true;
}

const Expr *place_at(Arena *arena, const Expr *like, Poly bytes) {
    const int64_t size = like->var->type->element->size;
    Poly index = {0}, offset = {0};
    FOR_EACH (term, bytes) {
        Term whole = *term, part = *term;
        part.coefficient = (term->coefficient % size + size) % size;
        if (part.coefficient && term->degree)
            part.coefficient = term->coefficient;
        whole.coefficient = (term->coefficient - part.coefficient) / size;
        index = poly_add(arena, index, poly_term(arena, whole));
        offset = poly_add(arena, offset, poly_term(arena, part));
    }
    const bool has_wide_offset = like->count > 1 && like->operands[1]->op != OP_INT;
    const bool is_narrow = like->operands[0]->type->size <= 4 && !has_wide_offset && fits_int(index);
    return element(arena, like->type, like->var, poly_expr(arena, index, is_narrow ? &type_int : &type_llong),
                   poly_expr(arena, offset, poly_is_constant(offset) ? &type_int : &type_llong));
}
