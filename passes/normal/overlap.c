// Finds the bytes that each pointer can reach, and which pairs the guard must find apart.
#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

#include <stdlib.h>

// Offsets that differ only by a constant: one span covers them all.
typedef struct {
    const Expr *varying; // an enclosure
    int64_t least, most;
} Cluster;

typedef LIST(Cluster) ClusterList;

static bool path_leads_into(const Stmt *outer, const Stmt *inner) {
    FOR_EACH (stmt, outer->body)
        if (*stmt == inner)
            return true;
    return false;
}

static Ranges ranges_at(Arena *arena, Ranges ranges, const Access *access) {
    for (int i = 0; i < access->path.count; i++) {
        const Stmt *around = access->path.items[i];
        if (path_leads_into(around, i + 1 < access->path.count ? access->path.items[i + 1] : access->stmt))
            ranges = ranges_inside(arena, ranges, around);
        else if (around->kind == STMT_IF)
            ranges = ranges_assuming(arena, ranges, unary(arena, OP_NOT, around->value));
    }
    return ranges;
}

// Spans that were made for the same place in the kernel stand for the same values.
static const Expr *reuse_span(Arena *arena, const Expr *expr, void *context) {
    VarList *known = context;
    if (expr->op != OP_VAR || expr->var->storage != STORAGE_LOCAL)
        return expr;
    const Expr *values = rewrite_expr(arena, expr->var->definition, reuse_span, known);
    FOR_EACH (span, *known)
        if (same_expr((*span)->definition, values) && (*span)->name == expr->var->name)
            return use(arena, *span);
    Var *span = copy_var(arena, expr->var);
    span->definition = values;
    APPEND(arena, *known, span);
    return use(arena, span);
}

static void add_to_clusters(Arena *arena, ClusterList *clusters, Cluster cluster) {
    FOR_EACH (old, *clusters)
        if (same_expr(old->varying, cluster.varying)) {
            old->least = least_of(old->least, cluster.least);
            old->most = most_of(old->most, cluster.most);
            return;
        }
    APPEND(arena, *clusters, cluster);
}

static Reach reach_of(Arena *arena, Nest *nest, AccessList accesses, Ranges ranges, VarList *spans) {
    Reach reach = {.root = accesses.items[0].root};
    ClusterList clusters = {0};
    bool is_bounded = true;
    FOR_EACH (access, accesses) {
        reach.is_written |= access->kind != ACCESS_LOAD;
        const int64_t constant = poly_constant_term(access->bytes);
        const Expr *varying = poly_expr(arena, poly_shift(arena, access->bytes, -constant), &type_llong);
        const Expr *enclosed = rewrite_expr(
            arena, enclosure(arena, ranges_at(arena, ranges, access), varying), reuse_span, spans);
        is_bounded &= enclosed != NULL;
        if (enclosed)
            add_to_clusters(arena, &clusters,
                            (Cluster){enclosed, constant, constant + access->place->type->size - 1});
        // Passes regroup the terms of an index, which must not make an int overflow.
        if (enclosed && access->place->operands[0]->type->size <= 4 && access->bytes.count > 1)
            add_need(arena, &nest->needs,
                     (Need){.kind = NEED_FITS,
                            .value = quotient(arena, enclosed, reach.root->type->element->size),
                            .number = 4});
    }
    for (int i = 0; is_bounded && i < clusters.count; i++) {
        const Cluster *cluster = &clusters.items[i];
        const Expr *bytes = span_between(arena, int_of(arena, &type_llong, cluster->least),
                                         int_of(arena, &type_llong, cluster->most));
        APPEND(arena, reach.spans, plus(arena, cluster->varying, bytes));
    }
    return reach;
}

// Whether both accesses fall in a cell of memory that belongs to one point.
static bool share_a_cell(Arena *arena, const Access *left, const Access *right) {
    const Poly gap = poly_subtract(arena, right->bytes, left->bytes);
    int64_t cell = INT64_MAX;
    FOR_EACH (term, left->bytes)
        if (term->degree)
            cell = least_of(cell, llabs(term->coefficient));
    const int64_t distance = poly_constant_term(gap);
    return poly_is_constant(gap) &&
           most_of(left->place->type->size, distance + right->place->type->size) - least_of(distance, 0) <=
               cell;
}

// A call in place is safe when each point reads its own cell before it writes it, because passes only
// ever move loads earlier and stores later.
static bool may_coincide(Arena *arena, const Nest *nest, AccessList accesses, const Reach *written,
                         const Reach *read) {
    if (read->is_written || nest->is_cooperative || nest->repeats_points ||
        written->root->storage != STORAGE_PARAM || read->root->storage != STORAGE_PARAM)
        return false;
    FOR_EACH (store, accesses)
        FOR_EACH (load, accesses)
            if (store->root == written->root && store->kind != ACCESS_LOAD && load->root == read->root &&
                (store->kind != ACCESS_STORE || is_in_loop(store) || is_in_loop(load) ||
                 !share_a_cell(arena, store, load) || (load > store && !are_distinct(arena, store, load))))
                return false;
    return true;
}

void find_overlaps(Arena *arena, Nest *nest) {
    const AccessList accesses = collect_accesses(arena, nest->body);
    const Ranges ranges = nest_ranges(arena, nest);
    VarList vars = {0}, spans = {0}, aliased = {0};
    collect_vars(arena, nest->body, &vars);
    FOR_EACH (var, vars)
        if ((*var)->type->kind == TYPE_POINTER || (*var)->storage == STORAGE_GLOBAL) {
            const AccessList own = accesses_of(arena, accesses, *var);
            if (own.count)
                APPEND(arena, nest->reaches, reach_of(arena, nest, own, ranges, &spans));
        }

    FOR_EACH (first, nest->reaches)
        FOR_EACH (second, nest->reaches) {
            const bool is_new_pair = first->is_written && (!second->is_written || first < second);
            if (!is_new_pair || (first->root->symbol && second->root->symbol))
                continue;
            const Separation separation = {first, second, may_coincide(arena, nest, accesses, first, second)};
            APPEND(arena, nest->separations, separation);
            if (separation.may_coincide) {
                add_var(arena, &aliased, first->root);
                add_var(arena, &aliased, second->root);
            }
        }

    FOR_EACH (reach, nest->reaches)
        if (!vars_contain(aliased, reach->root))
            APPEND(arena, nest->unaliased, reach->root);
}
