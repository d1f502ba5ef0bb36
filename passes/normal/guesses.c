// The cost model takes an integer argument for a large size. This finds those that cannot be one.
//
//     for (j = k; j < n; j++)           `k` is where a range starts
//     (256 - 2 * halo) * blockIdx.x     `halo` is a small part of a block
//     1 << levels                       `levels` is a logarithm
//     for (j = 0; j < k; j++) own[j]    `k` is less than the length of a thread's own array
//     i += gridDim.x * 256              the grid is just large enough to fill the GPU
#include "passes/analysis/access.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

enum { TYPICAL_LOGARITHM = 10, PARTS_OF_BLOCK = 4, STRIDING_BLOCKS = 1024 };

typedef struct {
    Arena *arena;
    Nest *nest;
} Guesser;

static const Expr *use_definition(Arena *arena, const Expr *expr, void *context) {
    return expr->var && expr->var->definition
               ? rewrite_expr(arena, expr->var->definition, use_definition, context)
               : expr;
}

static Poly in_arguments(Arena *arena, const Expr *expr) {
    return poly_modulo(arena, rewrite_expr(arena, expr, use_definition, NULL));
}

static const Var *argument_in(const Nest *nest, const Expr *atom) {
    return atom->op == OP_VAR && vars_contain(nest->kernel->params, atom->var) ? atom->var : NULL;
}

static void guess(const Guesser *guesser, const Var *param, int64_t value) {
    if (param)
        APPEND(guesser->arena, guesser->nest->guesses, (KnownValue){param, value});
}

static bool is_own_element_at(const Expr *expr, void *counter) {
    return expr->op == OP_ELEMENT && !is_memory(expr) && expr->operands[0]->var == counter;
}

static bool guess_in_loop(const Stmt *loop, void *context) {
    const Guesser *guesser = context;
    Arena *arena = guesser->arena;
    if (loop->kind != STMT_FOR)
        return false;
    const Var *blocks = guesser->nest->grid[0];
    if (guesser->nest->is_cooperative && poly_mentions(in_arguments(arena, loop->step), blocks))
        guess(guesser, blocks, STRIDING_BLOCKS);
    const Expr *own = find_in_block(loop->body, is_own_element_at, (void *)loop->var);
    if (own)
        guess(guesser, argument_in(guesser->nest, loop->end), divide_up(own->var->type->length, 2));
    const Poly length =
        poly_subtract(arena, in_arguments(arena, loop->end), in_arguments(arena, loop->begin));
    bool has_size = false;
    FOR_EACH (term, length)
        has_size |= term->degree == 1 && term->coefficient > 0 && argument_in(guesser->nest, term->atoms[0]);
    FOR_EACH (term, length)
        if (has_size && term->degree == 1 && term->coefficient < 0)
            guess(guesser, argument_in(guesser->nest, term->atoms[0]), 0);
    return false;
}

static void guess_margins(const Guesser *guesser, const Expr *index) {
    const Poly poly = in_arguments(guesser->arena, index);
    FOR_EACH (term, poly)
        for (int i = 0; term->degree == 2 && term->coefficient < 0 && i < 2; i++) {
            const Expr *position = term->atoms[!i];
            const int64_t whole = poly_coefficient(poly, &(Term){.degree = 1, .atoms = {position}});
            if (!is_host_value(position) && whole > -2 * term->coefficient)
                guess(guesser, argument_in(guesser->nest, term->atoms[i]),
                      most_of(whole / -term->coefficient / PARTS_OF_BLOCK, 1));
        }
}

static bool guess_in_expr(const Expr *expr, void *context) {
    const Guesser *guesser = context;
    if (is_memory(expr))
        guess_margins(guesser, expr->operands[0]);
    if (expr->op != OP_SHL && expr->op != OP_SHR)
        return false;
    const Poly count = in_arguments(guesser->arena, expr->operands[1]);
    FOR_EACH (term, count)
        if (term->degree == 1)
            guess(guesser, argument_in(guesser->nest, term->atoms[0]), TYPICAL_LOGARITHM);
    return false;
}

void guess_arguments(Arena *arena, Nest *nest) {
    Guesser guesser = {arena, nest};
    find_in_block(nest->body, guess_in_expr, &guesser);
    find_stmt(nest->body, guess_in_loop, &guesser);
}
