// The steps of normalise().
#pragma once
#include "passes/normal/nest.h"

// variables.c: gives each separate use of a reused variable its own, declared where it starts.
Block split_variables(Arena *arena, Block body);

// simplify.c
// Replaces integers that never change by their definitions. `written` holds what does change.
Block propagate(Arena *arena, Block block, VarList written);
Block propagate_all(Arena *arena, Block body);
// Respells indices in which a variable cancels, so that an address needs only what its polynomial mentions.
Block drop_cancelled_terms(Arena *arena, Block body);
// Drops constant branches, and locals that nothing reads.
Block remove_dead_code(Arena *arena, Block body);

// shape.c: sets the hinted block of a kernel that cooperates, unless there is no telling.
void choose_block_shape(Arena *arena, Nest *nest, LaunchList launches);

// axes.c: replaces the built-in indices by as few axes as express them.
void find_axes(Arena *arena, Nest *nest);

// exact.c: turns index arithmetic that could wrap into signed arithmetic, with needs that it does not.
typedef struct {
    Arena *arena;
    Ranges ranges;
    Needs *needs;
    VarList *aliases; // pairs of an unsigned parameter and the int that stands for it
} Exactness;

// A signed expression of the same value, or NULL.
const Expr *exact_value(const Exactness *exactness, const Expr *expr);
// A signed expression that is congruent to it modulo the size of its type, or NULL.
const Expr *congruent_value(const Exactness *exactness, const Expr *expr);
// The same value as an int, if it is made of ints; else NULL. The caller sees to it that it fits.
const Expr *narrowed(Arena *arena, const Expr *expr);
// Makes the statement's own subscripts and comparisons exact where it can.
Stmt *make_indices_exact(const Exactness *exactness, const Stmt *stmt);

// loops.c: finds counted loops, and makes all indices exact on the way.
void count_loops(Arena *arena, Nest *nest);
// trees.c: unrolls short loops over constants that do not count, such as `for (h = 128; h; h /= 2)`.
Block unroll_tree_loops(Arena *arena, Block body);

// domain.c: turns guards into bounds of axes, and grid-stride loops into axes.
void find_domain(Arena *arena, Nest *nest);

// folding.c: a statement whose bits depend on whether nvcc finds an operand constant, or NULL.
const Stmt *find_fragile_folding(Arena *arena, const Nest *nest);
// The arrays that would lead to such a statement if nvcc saw what a thread stored in its own element.
VarList find_hidden_constants(Arena *arena, const Nest *nest);

// hazards.c: false, with a remark, if the kernel must be left alone. The first sees the lifted body.
bool is_free_of_identity(Arena *arena, const Nest *nest, RemarkList *remarks);
// Whether a guessed block shape, once the body spells it, leaves every operation defined.
bool suits_its_shape(Arena *arena, const Nest *nest, RemarkList *remarks);
bool settle_races(Arena *arena, Nest *nest, RemarkList *remarks);

// guesses.c: gives the cost model values for the arguments that are no sizes.
void guess_arguments(Arena *arena, Nest *nest);

// overlap.c: fills in the reaches, the separations and the unaliased pointers.
void find_overlaps(Arena *arena, Nest *nest);
