// Leaves a gap after each row of a shared array, so that threads whose elements lie a power of two apart find
// them in different banks.
//
//     tile[tx * 32 + ty]   =>   tile[tx * 33 + ty + (ty >> 5)]
//
// It takes the arrays in which neighbouring threads may meet in a bank. Legal when:
//   (1) the size of an element is a power of two, and each access lies at a fixed place in one;
//   (2) the longer array fits in 48 KB.
#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/twin.h"

#include <stdlib.h>

enum { BANK_BYTES = 4, SMALL = 1 << 16 };

typedef struct {
    const Var *array, *padded;
    int64_t row, gap; // in bytes
    VarList small;    // variables that are too small to overflow an index, however its terms are grouped
} Padding;

static bool is_small(const Expr *bound) {
    return bound->op == OP_INT && llabs(bound->integer) < SMALL;
}

static void collect_small_counters(Arena *arena, Block block, VarList *small) {
    FOR_EACH (item, block) {
        const Stmt *stmt = *item;
        if (stmt->kind == STMT_FOR && is_small(stmt->begin) && is_small(stmt->end))
            APPEND(arena, *small, stmt->var);
        collect_small_counters(arena, stmt->body, small);
        collect_small_counters(arena, stmt->otherwise, small);
    }
}

static bool is_bounded(const Padding *padding, const Term *term) {
    return llabs(term->coefficient) < SMALL &&
           (!term->degree || (term->degree == 1 && term->atoms[0]->op == OP_VAR &&
                              vars_contain(padding->small, term->atoms[0]->var)));
}

// Two large terms can cancel, as in `(key - least) * 32`, and overflow once they are multiplied out.
static bool can_regroup(const Padding *padding, Poly bytes) {
    int large = 0;
    FOR_EACH (term, bytes)
        large += !is_bounded(padding, term);
    return large < 2;
}

// The terms that count whole rows, divided by the row's length.
static Poly whole_rows(Arena *arena, const Padding *padding, Poly bytes) {
    Poly rows = {0};
    FOR_EACH (term, bytes) {
        if (!is_bounded(padding, term) || (term->degree && term->coefficient % padding->row))
            continue;
        Term whole = *term;
        whole.coefficient /= padding->row;
        rows = poly_add(arena, rows, poly_term(arena, whole));
    }
    return rows;
}

// How many times `unit`, a power of two, fits in the value; rounded down.
static const Expr *count_of(Arena *arena, const Expr *value, int64_t unit) {
    return cast(arena, &type_int,
                binary(arena, OP_SHR, value, int_const(arena, __builtin_ctzll((uint64_t)unit))));
}

// Adds the gaps to the index as it is written.
static const Expr *past_gaps(Arena *arena, const Padding *padding, const Expr *place, Poly whole) {
    const int64_t size = place->var->type->element->size, row = padding->row / size;
    const Expr *index = place->operands[0], *offset = place->count > 1 ? place->operands[1] : NULL;
    const Expr *rows = poly_expr(arena, whole, &type_int),
               *rest = minus(arena, index, scaled(arena, rows, row));
    if (offset)
        rest = plus(arena, rest, count_of(arena, offset, size));
    const Expr *gaps = scaled(arena, plus(arena, rows, count_of(arena, rest, row)), padding->gap / size);
    return element(arena, place->type, padding->padded, plus(arena, index, gaps), offset);
}

static const Expr *use_padded(Arena *arena, const Expr *expr, void *context) {
    const Padding *padding = context;
    if (expr->var != padding->array)
        return expr;
    const Poly bytes = byte_offset(arena, expr), whole = whole_rows(arena, padding, bytes);
    if (!can_regroup(padding, bytes))
        return past_gaps(arena, padding, expr, whole);
    const Expr *rest =
        place_at(arena, expr, poly_subtract(arena, bytes, poly_scale(arena, whole, padding->row)))
            ->operands[0];
    const Expr *further = count_of(arena, rest, padding->row / expr->var->type->element->size);
    const Poly gaps = poly_scale(arena, poly_add(arena, whole, poly_of(arena, further)), padding->gap);
    return place_at(arena, element(arena, expr->type, padding->padded, int_const(arena, 0), NULL),
                    poly_add(arena, bytes, gaps));
}

// Steps of an odd count of elements along x spread over all banks.
static bool may_conflict(Arena *arena, const Nest *nest, const Access *access) {
    const int64_t size = most_of(access->root->type->element->size, access->place->type->size);
    Poly stride, rest;
    if (!poly_split(arena, access->bytes, nest->axes.items[0].var, &stride, &rest) ||
        !poly_is_constant(stride))
        return true;
    FOR_EACH (around, access->path)
        if ((*around)->kind == STMT_FOR && poly_mentions(rest, (*around)->var) &&
            expr_mentions((*around)->begin, nest->axes.items[0].var))
            return !poly_steps_by(arena, rest, (*around)->var, size);
    return stride.count && poly_constant_term(stride) % (2 * most_of(size, BANK_BYTES)) == 0;
}

// The least that keeps every access aligned, or 0 if rule 1 is broken.
static int64_t gap_for(AccessList accesses) {
    const int64_t size = accesses.items[0].root->type->element->size;
    int64_t gap = most_of(size, BANK_BYTES);
    FOR_EACH (access, accesses) {
        FOR_EACH (term, access->bytes)
            if (term->degree && term->coefficient % size)
                return 0;
        gap = most_of(gap, access->place->type->size);
    }
    return size & (size - 1) || gap > WIDEST_ACCESS ? 0 : gap;
}

static void pad_array(Twin *twin, AccessList accesses, Padding padding) {
    Arena *arena = twin->arena;
    const Var *array = padding.array;
    const Type *element = array->type->element;
    const Location at = accesses.items[0].stmt->at;
    padding.gap = gap_for(accesses);
    if (!padding.gap) {
        note_missed(twin, PASS_PAD, 1, at, "`%s` is not padded: its accesses do not keep to whole elements",
                    array->name);
        return;
    }
    const int64_t added = divide_up(array->type->size, padding.row) * padding.gap;
    if (shared_bytes(arena, twin->body) + added + WIDEST_ACCESS > MAX_STATIC_SHARED) {
        note_missed(twin, PASS_PAD, 2, at, "`%s` is not padded: shared memory is full", array->name);
        return;
    }
    Var *padded = copy_var(arena, array);
    padded->type = array_of(arena, element, array->type->length + added / element->size);
    padded->align = (int)most_of(array->align, padding.gap);
    padding.padded = padded;
    twin->body = rewrite_exprs(arena, twin->body, use_padded, &padding);
    if (!array->type->length) {
        const Expr *bytes = dynamic_bytes_of(twin);
        twin->dynamic_bytes =
            plus(arena, bytes, scaled(arena, quotient_rounded_up(arena, bytes, padding.row), padding.gap));
    }
    note_applied(twin, PASS_PAD, at, "`%s` has a gap of %d bytes after every %d", array->name,
                 (int)padding.gap, (int)padding.row);
}

void pad(Twin *twin) {
    Arena *arena = twin->arena;
    const Nest *nest = twin->nest;
    Padding padding = {.row = most_of(twin->recipe.values[PAD_ROW], WIDEST_ACCESS)};
    if (!twin->recipe.values[PAD_ROW] || !nest->is_cooperative || twin->held_points)
        return;
    FOR_EACH (axis, nest->axes)
        APPEND(arena, padding.small, axis->var);
    collect_small_counters(arena, twin->body, &padding.small);
    const VarList arrays = shared_arrays(arena, twin->body);
    FOR_EACH (array, arrays) {
        const AccessList accesses = accesses_of(arena, collect_accesses(arena, twin->body), *array);
        bool conflicts = false;
        FOR_EACH (access, accesses)
            conflicts |= may_conflict(arena, nest, access);
        padding.array = *array;
        if (conflicts)
            pad_array(twin, accesses, padding);
    }
}
