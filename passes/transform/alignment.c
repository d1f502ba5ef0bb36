#include "passes/transform/alignment.h"

#include "passes/ir/arithmetic.h"

// The terms that share their varying atoms: `varying * stride`, where the launcher knows the stride.
typedef struct {
    Poly varying, stride;
    int64_t multiple; // a power of two that divides `varying`
} Product;

typedef LIST(Product) ProductList;

static void add_term(Arena *arena, ProductList *products, const Term *term) {
    Term varying = {.coefficient = 1}, stride = {.coefficient = term->coefficient};
    int64_t multiple = 1;
    for (int i = 0; i < term->degree; i++) {
        const Expr *atom = term->atoms[i];
        Term *part = is_host_value(atom) ? &stride : &varying;
        part->atoms[part->degree++] = atom;
        if (part == &varying && atom->op == OP_VAR && atom->var->multiple)
            multiple = least_of(multiple * (atom->var->multiple & -atom->var->multiple), WIDEST_ACCESS);
    }
    const Product product = {poly_term(arena, varying), poly_term(arena, stride), multiple};
    FOR_EACH (old, *products)
        if (poly_equal(old->varying, product.varying)) {
            old->stride = poly_add(arena, old->stride, product.stride);
            return;
        }
    APPEND(arena, *products, product);
}

static bool is_multiple(Poly poly, int64_t divisor) {
    FOR_EACH (term, poly)
        if (term->coefficient % divisor)
            return false;
    return true;
}

static bool assume_multiple(const Twin *twin, const Product *product, int width, Needs *needs) {
    const int64_t divisor = most_of(width / product->multiple, 1);
    if (is_multiple(product->stride, divisor))
        return true;
    const Poly variable = poly_shift(twin->arena, product->stride, -poly_constant_term(product->stride));
    if (!twin->recipe.assumes_alignment || is_multiple(variable, divisor))
        return false;
    add_need(twin->arena, needs,
             (Need){.kind = NEED_MULTIPLE,
                    .value = poly_expr(twin->arena, product->stride, &type_llong),
                    .number = divisor});
    return true;
}

static bool assume_aligned_root(const Twin *twin, const Var *root, int width, Needs *needs) {
    const bool is_promised = most_of(root->align, root->type->element->align) >= width;
    if (root->storage != STORAGE_PARAM)
        return is_promised;
    add_need(twin->arena, needs,
             (Need){.kind = NEED_ALIGNED, .value = use(twin->arena, root), .number = width});
    return is_promised || twin->recipe.assumes_alignment;
}

int aligned_width(Twin *twin, const Var *root, Poly bytes, int least, int most) {
    ProductList products = {0};
    FOR_EACH (term, bytes)
        if (term->degree)
            add_term(twin->arena, &products, term);
    for (int width = most; width > least; width /= 2) {
        Needs needs = twin->needs;
        bool holds = assume_aligned_root(twin, root, width, &needs);
        FOR_EACH (product, products)
            holds = holds && assume_multiple(twin, product, width, &needs);
        if (holds) {
            twin->needs = needs;
            return width;
        }
    }
    return least;
}
