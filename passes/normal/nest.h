// The normal form: a kernel as a nest of parallel loops, one for each axis, around a body in which
// counted loops are STMT_FOR and indices are exact signed arithmetic on axes, counters and parameters.
#pragma once
#include "passes/analysis/need.h"
#include "passes/analysis/range.h"
#include "passes/ir/kernel.h"

enum { MAX_THREADS = 1024 }; // of a block

// One value of every axis is a *point*: the work of one of the original's threads, or of one trip of its
// grid-stride loop.
typedef struct {
    const Var *var;
    const Expr *begin, *end; // ints that the launcher knows; `begin` is never negative
    const Expr *extent;      // how many of the original's threads lie along it
    const Expr *original;    // which of them this is, in terms of threadIdx and blockIdx
} Axis;

typedef LIST(Axis) AxisList;

typedef struct {
    const Kernel *kernel;
    Launch hints;                  // what every launch in the host code agrees on
    LIST(KnownValue) guesses;      // for other arguments, which only the cost model may use
    const Var *grid[3], *block[3]; // the original launch's shape, as parameters
    const Var *dynamic_bytes;      // and its shared memory
    AxisList axes;
    Block body;
    bool repeats_points;    // the launch has an extent that the body ignores
    bool strides_over_grid; // a loop of the original's became an axis

    // A kernel with shared memory or barriers keeps its blocks. Its axes are the threads of one block,
    // whose shape is the hinted one, and the body reads the block's index from these variables.
    bool is_cooperative;
    bool is_shape_guessed; // since no launch has a constant one
    const Var *block_index[3];
    VarList hiding_constants; // arrays in which nvcc must not follow a value past a barrier, lest it fold

    Needs needs;
    ReachList reaches;
    SeparationList separations;
    VarList unaliased; // pointers that the guard shows to be the only way to what they reach
} Nest;

// NULL if the kernel has to stay as it is; a remark then says why.
const Nest *normalise(Arena *arena, const Kernel *kernel, LaunchList launches, RemarkList *remarks);

// The same points with each axis that the body takes apart by `/` and `%` split in two, or NULL.
const Nest *split_flat_axes(Arena *arena, const Nest *nest);

// What is known at the top of the body.
Ranges nest_ranges(Arena *arena, const Nest *nest);
// The body in a loop for each axis.
Block nest_as_loops(Arena *arena, const Nest *nest);
