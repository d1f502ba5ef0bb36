// A twin in the making: what the passes read and rewrite.
#pragma once
#include "passes/normal/nest.h"
#include "passes/plan/settings.h"

enum { WARP_SIZE = 32, WIDEST_ACCESS = 16, MAX_STATIC_SHARED = 48 * 1024 };

typedef struct {
    int values[PARAM_COUNT];
    bool keeps_axes;        // in the original's order
    bool splits_axes;       // starts from split_flat_axes()
    bool assumes_alignment; // of pointers and strides, beyond what their types promise
} Recipe;

// How one axis is laid over blocks, threads and the *lanes* of a thread. A block's share is its *tile*.
typedef struct {
    Axis axis;
    int threads, lanes;
    int run;            // lanes that lie side by side; the next run comes after every other thread's
    const Expr *thread; // this thread's index along the axis
    const Expr *origin; // the tile's first point
    const Expr *last;   // the axis's last point. The launcher subtracts, for the sake of tool/erratum.h
    const Var *place;   // stands for a point's place in the tile until `coarsen` spells it out
} Dimension;

typedef LIST(Dimension) DimensionList;

// A recipe that the search ranked just below a twin's.
typedef struct {
    const char *recipe, *reason;
} Rival;

typedef struct {
    Arena *arena;
    const Nest *nest;
    const Settings *settings;
    Recipe recipe;

    // One point's work up to `coarsen`, and one thread's from then on.
    Block body;
    Block staged_edge; // from `stage`: the body for tiles that cross the end of an axis

    bool edge_is_slower;   // than the interior, for its copies are narrower
    bool holds_tile;       // from `stage`: no barrier follows the body's last read of shared memory
    int jammed_trips;      // more than one where `unroll` jammed a loop
    int threads_per_point; // more than one after `split`

    const Nest *held_points;   // the nest as it was, if `hold` turned it into blocks of cooperating threads
    const Expr *dynamic_bytes; // of shared memory, if they are not the launch's

    // From `remap`.
    DimensionList dimensions; // x first
    Block prologue;           // declares what the dimensions use
    const Expr *has_points;   // whether this block has any
    const Expr *grid[3];      // values that the launcher knows
    int block[3];
    int most_blocks; // from `combine`, whose blocks stride over tiles; else 0

    bool overhangs; // from `coarsen`: the ends of rows take the interior's path

    // From `warp`.
    const Var *warp_lane;
    Block warp_registers;

    Needs needs;
    ReachList lookaheads; // from `seek`: what the twin may read where the original does not
    RemarkList remarks;
    LIST(Rival) rivals;
    int known_registers; // of the original that a plain twin stands for, from ptxas; else 0
    bool is_cramped;     // shared memory had no room for a tile
    bool is_refused;     // the recipe does not fit the kernel; a remark says why
} Twin;

int tile_size(const Dimension *dimension);
int threads_of(const Twin *twin);
int lanes_of_thread(const Twin *twin);         // jammed trips included
const Expr *thread_in_block(const Twin *twin); // of a kernel whose points do not cooperate
VarList shared_arrays(Arena *arena, Block body);
// Of the shared arrays whose size is known.
int64_t shared_bytes(Arena *arena, Block body);
// Of the others, as the launcher knows them; 0 if the twin has none.
const Expr *dynamic_bytes_of(const Twin *twin);
// Where the twin takes more of them than the launch, the guard checks that all fit in 48 KB.
void need_room_for_dynamic_shared(Twin *twin);
// Whether the twin writes the root, or an array that may be the same one.
bool may_change(const Twin *twin, const Var *root);

const Stmt *warp_barrier(Arena *arena);
// Whether a loop over lanes does so much that nvcc leaves each lane's conditional loads in its turn.
bool delays_loads(const Stmt *lanes);
// A StmtTest: whether a loop does nothing until it finds what it then leaves for.
bool is_search(const Stmt *loop, void *context);

void note_applied(Twin *twin, PassId pass, Location at, const char *format, ...) PRINTF_LIKE(4);
// Returns false.
bool note_missed(Twin *twin, PassId pass, int rule, Location at, const char *format, ...) PRINTF_LIKE(5);

// The passes, in the order in which they run. Each file opens with an example and its rules.
void privatise(Twin *twin);
void prune(Twin *twin);
void hold(Twin *twin);
void promote(Twin *twin);
void carry(Twin *twin);
void pad(Twin *twin);
void split(Twin *twin);
void unroll(Twin *twin);
void seek(Twin *twin);
void remap(Twin *twin);
void warp(Twin *twin);
void stage(Twin *twin);
void coarsen(Twin *twin);
void combine(Twin *twin);
void vectorize(Twin *twin);
void gather(Twin *twin);
void prefetch(Twin *twin);
void reorder(Twin *twin);
void divide(Twin *twin);
