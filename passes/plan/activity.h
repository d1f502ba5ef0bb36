// Which threads of a block take a branch, where their indices decide it.
#pragma once
#include "passes/plan/sample.h"

// One warp that runs a statement stands for all that do.
typedef struct {
    int warp;
    uint32_t threads; // of that warp, as bits
    double share;     // of the block's warps
} Activity;

// Whether more than arguments and indices goes into the value.
bool depends_on_data(Sample sample, const Expr *expr);

Activity whole_block(const int block[3]);
// Those of `outer` for which the condition is `wanted`. If data decides it, or no thread is left, all of
// them.
Activity activity_under(Activity outer, Sample sample, const int block[3], const Expr *condition,
                        bool wanted);
// Whether the condition holds for the grid's first thread, and not for its neighbour or in the sample's
// block.
bool is_first_thread_only(Sample sample, const int block[3], const Expr *condition);
// The share of a lane's values at which the condition is `wanted` in some thread of the warp; else as
// above, 1.
double share_of_lanes(Activity activity, Sample sample, const int block[3], const Stmt *lanes,
                      const Expr *condition, bool wanted);
// Makes the sample that of a thread, by its rank in the block.
void choose_thread(Sample *sample, const int block[3], int rank);
