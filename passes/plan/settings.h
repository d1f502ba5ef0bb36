// The passes, their parameters, and what the user asked of them.
#pragma once
#include "passes/support/list.h"

typedef enum {
    PASS_PROMOTE,
    PASS_REMAP,
    PASS_COARSEN,
    PASS_WARP,
    PASS_UNROLL,
    PASS_HOLD,
    PASS_STAGE,
    PASS_VECTORIZE,
    PASS_PREFETCH,
    PASS_REORDER,
    PASS_COMBINE,
    PASS_SPLIT,
    PASS_DIVIDE,
    PASS_PRIVATISE,
    PASS_PRUNE,
    PASS_PAD,
    PASS_GATHER,
    PASS_CARRY,
    PASS_SEEK,
    PASS_READAHEAD,
    PASS_COUNT
} PassId;

typedef enum {
    PROMOTE_LIMIT,
    REMAP_X,
    REMAP_Y,
    REMAP_RESIDENT,
    COARSEN_X,
    COARSEN_Y,
    COARSEN_Z,
    COARSEN_RUN,
    COARSEN_BLOCKS_X,
    COARSEN_BLOCKS_Y,
    WARP_BLOCKS,
    UNROLL_FACTOR,
    UNROLL_JAM,
    HOLD_ROWS,
    STAGE_DEPTH,
    STAGE_CREW,
    VECTORIZE_BYTES,
    PREFETCH_DISTANCE,
    REORDER_REACH,
    COMBINE_BLOCKS,
    COMBINE_CELLS,
    SPLIT_POINTS,
    DIVIDE_LIMIT,
    PRIVATISE_LIMIT,
    PRUNE_LIMIT,
    PAD_ROW,
    GATHER_REGISTERS,
    CARRY_LIMIT,
    SEEK_WIDTH,
    READAHEAD_DISTANCE,
    PARAM_COUNT
} ParamId;

typedef enum { OBJECTIVE_TIME, OBJECTIVE_ENERGY, OBJECTIVE_EDP } Objective;

// `{0}` is the default: every pass, the planner's parameters, least time.
typedef struct {
    Objective objective;
    bool skipped[PASS_COUNT];
    bool is_set[PARAM_COUNT]; // setting any parameter asks for a twin whether or not it is predicted to gain
    int values[PARAM_COUNT];
    bool reorder_sums;
    const char *profile, *device_file; // paths, or NULL
    int candidates;                    // for each kernel of a tuning build; 0 in any other
    StringList dumps;                  // stages after which the IR goes to standard error
} Settings;

const char *pass_name(PassId pass);
const char *param_name(ParamId param); // "coarsen.x"
PassId param_pass(ParamId param);

// Each takes an option's value. They return NULL, or what is wrong with the value and what is allowed.
const char *settings_only(Arena *arena, Settings *settings, const char *passes);    // "PASS,..."
const char *settings_skip(Arena *arena, Settings *settings, const char *passes);    // "PASS,..."
const char *settings_set(Arena *arena, Settings *settings, const char *assignment); // "PASS.PARAM=N"
const char *settings_dump(Arena *arena, Settings *settings, const char *stages);    // "lift,normal,PASS,..."
const char *settings_objective(Arena *arena, Settings *settings, const char *objective);
