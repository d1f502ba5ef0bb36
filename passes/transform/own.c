#include "passes/transform/own.h"

#include <stdlib.h>

// Whether each axis steps over all that the axes with shorter steps reach.
static bool are_nested(const int64_t *steps, AxisList axes, int64_t size) {
    for (int outer = 0; outer < axes.count; outer++) {
        int64_t reach = size;
        for (int inner = 0; inner < axes.count; inner++)
            if (inner != outer && steps[inner] <= steps[outer])
                reach += steps[inner] * (axes.items[inner].extent->integer - 1);
        if (steps[outer] < reach)
            return false;
    }
    return true;
}

static bool differs_between_threads(Arena *arena, const Nest *nest, const Access *access) {
    int64_t *steps = NEW_ARRAY(arena, int64_t, nest->axes.count);
    Poly stride, rest = access->bytes;
    for (int d = 0; d < nest->axes.count; d++) {
        if (!poly_split(arena, rest, nest->axes.items[d].var, &stride, &rest) || !poly_is_constant(stride))
            return false;
        steps[d] = llabs(poly_constant_term(stride));
    }
    for (int d = 0; d < 3; d++)
        if (!poly_split(arena, rest, nest->block_index[d], &stride, &rest) || !is_host_poly(stride))
            return false;
    return is_host_poly(rest) && are_nested(steps, nest->axes, access->place->type->size);
}

bool keep_to_own_element(Arena *arena, const Nest *nest, AccessList accesses) {
    FOR_EACH (access, accesses)
        if (access->kind == ACCESS_CALL || !names_element(arena, access->place, accesses.items))
            return false;
    return accesses.count && differs_between_threads(arena, nest, accesses.items);
}
