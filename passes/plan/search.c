// Climbs from a few seeds, doubling and halving one or two parameters at a time.
#include "passes/plan/search.h"

#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/plan/appraise.h"
#include "passes/plan/footprint.h"
#include "passes/plan/pipeline.h"

#include <math.h>

enum {
    MAX_CANDIDATES = 600,
    MAX_EFFORT = 120000,
    CODE_THAT_DOUBLES_TIME = 40000,
};

typedef struct {
    Recipe recipe;
    double score;
    const Appraisal *appraisal; // if the score is finite
} Candidate;

typedef struct {
    const Problem *problem;
    Size size;
    bool is_free[PARAM_COUNT];
    Candidate tried[MAX_CANDIDATES];
    int count;
    int64_t effort; // statements built, with those of large twins counting more
} Search;

static const struct {
    ParamId id;
    int least, most;
} ranges[] = {
    {REMAP_X, 8, 256},        {REMAP_Y, 1, 32},     {COARSEN_X, 1, 16},      {COARSEN_Y, 1, 8},
    {COARSEN_Z, 1, 8},        {COARSEN_RUN, 1, 16}, {UNROLL_FACTOR, 1, 128}, {STAGE_CREW, 1, 8},
    {HOLD_ROWS, 4, 32},       {UNROLL_JAM, 1, 8},   {WARP_BLOCKS, 2, 8},     {COARSEN_BLOCKS_X, 1, 4},
    {COARSEN_BLOCKS_Y, 1, 4}, {SPLIT_POINTS, 1, 8}, {PAD_ROW, 64, 512},      {SEEK_WIDTH, 1, 32},
};

static bool loads(const Stmt *stmt, void *context) {
    (void)context;
    return reads_memory(stmt->value);
}

// What follows from the arrays' contents, and what from a point's place.
typedef struct {
    VarList data, positions;
} Unknowns;

static bool is_open_ended(const Stmt *stmt, void *context) {
    const Unknowns *unknowns = context;
    return stmt->kind == STMT_LOOP ||
           (stmt->kind == STMT_FOR &&
            (steers_loop(stmt, unknowns->data) ||
             (block_jumps_out(stmt->body) && steers_loop(stmt, unknowns->positions))));
}

static bool is_unpredictable(const Stmt *stmt, void *context) {
    const Unknowns *unknowns = context;
    const bool is_long_branch = stmt->kind == STMT_IF && count_stmts(stmt->body) > 2 &&
                                expr_mentions_any(stmt->value, unknowns->data);
    return is_open_ended(stmt, context) || (is_long_branch && find_stmt(stmt->body, loads, NULL));
}

static Unknowns unknowns_of(Arena *arena, const Nest *nest) {
    VarList roots = {0}, axes = {0};
    FOR_EACH (reach, nest->reaches)
        APPEND(arena, roots, reach->root);
    FOR_EACH (axis, nest->axes)
        APPEND(arena, axes, axis->var);
    return (Unknowns){influenced_through_shared(arena, nest->body, roots),
                      influenced_by(arena, nest->body, axes)};
}

Problem new_problem(Arena *arena, const Nest *nest, const Settings *settings, const CuhoneDevice *device) {
    Recipe recipe = plain_recipe(nest);
    recipe.values[VECTORIZE_BYTES] = WIDEST_ACCESS; // as far as types allow, which nvcc does too
    Unknowns unknowns = unknowns_of(arena, nest);
    return (Problem){arena,
                     nest,
                     settings,
                     device,
                     build_twin(arena, nest, NEW(arena, Settings), recipe, NULL),
                     find_stmt(nest->body, is_unpredictable, &unknowns) ? 1.3 : 1,
                     .diverges = find_stmt(nest->body, is_open_ended, &unknowns),
                     .appraisals = NEW(arena, AppraisalList)};
}

static bool nests_loops(const Stmt *stmt, void *context) {
    (void)context;
    return is_loop(stmt) && stmt->role != ROLE_LANES && find_rolled_loop(stmt->body);
}

static bool applies_to(const Problem *problem, ParamId id, bool has_loop, bool searches) {
    const Nest *nest = problem->nest;
    const bool shares_blocks = nest->is_cooperative && !(searches && problem->diverges);
    switch (id) {
    case COARSEN_X: // lanes would take such a loop in turn, and a warp would wait for more of them
    case COARSEN_Y:
    case COARSEN_Z: return !problem->diverges || shares_blocks;
    case REMAP_X:
    case REMAP_Y: return !nest->is_cooperative;
    case HOLD_ROWS:
    case STAGE_CREW: return has_loop && !nest->is_cooperative && nest->axes.count == 1;
    case PAD_ROW: return nest->is_cooperative;
    case COARSEN_BLOCKS_X:
    case COARSEN_BLOCKS_Y:
    case WARP_BLOCKS: return shares_blocks;
    case UNROLL_FACTOR:
    case PREFETCH_DISTANCE: return has_loop;
    case UNROLL_JAM: return find_stmt(problem->plain->body, nests_loops, NULL);
    case SEEK_WIDTH: return searches;
    case SPLIT_POINTS: return has_loop && problem->settings->reorder_sums;
    case STAGE_DEPTH: return !nest->is_cooperative;
    default: return true;
    }
}

// What the user set, or skipped, overrides the recipe.
static Recipe constrained(const Search *search, Recipe recipe) {
    const Settings *settings = search->problem->settings;
    const Recipe plain = plain_recipe(search->problem->nest);
    for (int id = 0; id < PARAM_COUNT; id++)
        if (!search->is_free[id])
            recipe.values[id] = settings->is_set[id] && !settings->skipped[param_pass(id)]
                                    ? settings->values[id]
                                    : plain.values[id];
    recipe.keeps_axes = settings->skipped[PASS_REMAP];
    recipe.splits_axes &= !recipe.keeps_axes;
    return recipe;
}

static double score_appraisal(const Search *search, const Appraisal *appraisal) {
    const Problem *problem = search->problem;
    const Objective objective = problem->settings->objective;
    const bool misses_rows =
        search->is_free[HOLD_ROWS] && appraisal->recipe.values[HOLD_ROWS] && !appraisal->holds_rows;
    if (!appraisal->is_built || misses_rows ||
        (problem->is_short_of_shared && appraisal->enlarges_dynamic_shared))
        return INFINITY;
    double score = score_of(appraisal->prediction, objective);
    if (appraisal->has_few_points)
        score = sqrt(score * score_of(appraisal->with_more_points, objective));
    score *= 1 + appraisal->prediction.code_size / CODE_THAT_DOUBLES_TIME;
    return fmin(score, 1e9) * (1 + 0.014 * leeway_of(objective) * appraisal->bulk) *
           (appraisal->is_reasonable ? 1 : 1e9);
}

static Candidate evaluate(Search *search, Recipe recipe) {
    Candidate candidate = {constrained(search, recipe), .score = INFINITY};
    for (int i = 0; i < search->count; i++)
        if (same_recipe(&search->tried[i].recipe, &candidate.recipe))
            return search->tried[i];
    if (search->count == MAX_CANDIDATES || search->effort > MAX_EFFORT)
        return candidate;

    candidate.appraisal = appraise(search->problem, search->size, candidate.recipe, search->is_free);
    candidate.score = score_appraisal(search, candidate.appraisal);
    const int64_t size = candidate.appraisal->statements;
    search->effort += size + size * size / 100;
    search->tried[search->count++] = candidate;
    return candidate;
}

static void consider(Search *search, Recipe recipe, Candidate *best) {
    const Candidate candidate = evaluate(search, recipe);
    if (candidate.score < best->score)
        *best = candidate;
}

static bool scale_param(Recipe *recipe, ParamId id, bool doubles) {
    int *value = &recipe->values[id];
    *value = doubles ? *value * 2 : *value / 2;
    for (int i = 0; i < COUNT_OF(ranges); i++)
        if (ranges[i].id == id)
            return *value >= ranges[i].least && *value <= ranges[i].most;
    return false;
}

static void consider_neighbours(Search *search, Recipe from, Candidate *best) {
    static const struct {
        ParamId first, second;
        bool together;
    } pairs[] = {
        {COARSEN_X, COARSEN_RUN, true},       {REMAP_X, REMAP_Y, false},
        {COARSEN_X, COARSEN_Y, false},        {REMAP_X, COARSEN_X, false},
        {REMAP_Y, COARSEN_Y, false},          {REMAP_X, UNROLL_FACTOR, false},
        {COARSEN_Y, COARSEN_BLOCKS_Y, false}, {COARSEN_X, COARSEN_BLOCKS_X, false},
    };
    for (int doubles = 0; doubles < 2; doubles++) {
        for (int i = 0; i < COUNT_OF(ranges); i++) {
            Recipe recipe = from;
            if (scale_param(&recipe, ranges[i].id, doubles) &&
                recipe.values[COARSEN_RUN] <= recipe.values[COARSEN_X])
                consider(search, recipe, best);
        }
        for (int i = 0; i < COUNT_OF(pairs); i++) {
            Recipe recipe = from;
            if (scale_param(&recipe, pairs[i].first, doubles) &&
                scale_param(&recipe, pairs[i].second, doubles == pairs[i].together) &&
                recipe.values[COARSEN_RUN] <= recipe.values[COARSEN_X])
                consider(search, recipe, best);
        }
        Recipe recipe = from;
        recipe.values[STAGE_DEPTH] += doubles ? 1 : -1;
        if (from.values[STAGE_DEPTH] && recipe.values[STAGE_DEPTH] >= 2 && recipe.values[STAGE_DEPTH] <= 4)
            consider(search, recipe, best);
    }
    Recipe scalar = from;
    scalar.values[COARSEN_RUN] = 1;
    consider(search, scalar, best);
    Recipe padded = from;
    padded.values[PAD_ROW] = from.values[PAD_ROW] ? 0 : LINE_BYTES;
    consider(search, padded, best);
}

static void climb(Search *search, Recipe seed, Candidate *best) {
    Candidate here = evaluate(search, seed);
    for (double before = INFINITY; here.score < before;) {
        before = here.score;
        consider_neighbours(search, here.recipe, &here);
    }
    if (here.score < best->score)
        *best = here;
}

// Holding rows pays only where there are several passes over them.
static void climb_from_held_seed(Search *search, Recipe seed, Candidate *best) {
    int passes = 0;
    FOR_EACH (stmt, search->problem->nest->body)
        passes += is_loop(*stmt);
    seed.values[REMAP_X] = 4 * WARP_SIZE;
    seed.values[UNROLL_FACTOR] = 32;
    seed.values[HOLD_ROWS] = 8;
    if (passes > 1 && search->is_free[HOLD_ROWS] && isfinite(evaluate(search, seed).score))
        climb(search, seed, best);
}

static void climb_from_seeds(Search *search, Recipe seed, int axes, Candidate *best) {
    int *values = seed.values;
    const bool has_loop = find_rolled_loop(search->problem->plain->body);
    search->is_free[REMAP_Y] &= axes > 1;
    search->is_free[COARSEN_Y] &= axes > 1;
    search->is_free[COARSEN_Z] &= axes > 2;
    values[REMAP_X] = axes == 1 ? 128 : has_loop ? 16 : WARP_SIZE;
    values[REMAP_Y] = 8;
    values[COARSEN_X] = values[COARSEN_RUN] = values[COARSEN_Y] = 4;
    values[UNROLL_FACTOR] = 4;
    climb(search, seed, best);

    values[WARP_BLOCKS] = axes == 1 ? 4 : 0;
    if (axes > 1) {
        values[COARSEN_BLOCKS_X] = values[COARSEN_BLOCKS_Y] = 2;
        values[COARSEN_Y] = search->problem->nest->is_cooperative ? 1 : 4;
    }
    values[UNROLL_FACTOR] = 16;
    values[STAGE_DEPTH] = 2;
    if (axes == 1) {
        values[REMAP_X] = 64;
        values[COARSEN_X] = values[COARSEN_RUN] = 1;
    }
    climb(search, seed, best);

    Recipe deep = seed; // for few points with long loops
    deep.values[REMAP_X] = WARP_SIZE;
    deep.values[UNROLL_FACTOR] = 32;
    deep.values[STAGE_DEPTH] = 4;
    if (axes == 1 && has_loop && search->is_free[STAGE_DEPTH])
        climb(search, deep, best);
    deep.values[UNROLL_FACTOR] = 64;
    deep.values[STAGE_DEPTH] = 3;
    deep.values[STAGE_CREW] = 4;
    if (axes == 1 && search->is_free[STAGE_CREW])
        climb(search, deep, best);

    Recipe square = seed; // for transposes
    square.values[REMAP_X] = WARP_SIZE;
    square.values[COARSEN_X] = 2;
    square.values[COARSEN_RUN] = 1;
    if (axes > 1 && !has_loop && search->is_free[STAGE_DEPTH])
        climb(search, square, best);

    values[WARP_BLOCKS] = values[STAGE_DEPTH] = 0;
    Recipe tall = seed; // for stencils
    tall.values[REMAP_X] = 2 * WARP_SIZE;
    tall.values[REMAP_Y] = 2;
    tall.values[COARSEN_X] = tall.values[COARSEN_RUN] = tall.values[COARSEN_Z] = 2;
    if (axes > 1 && !has_loop && search->is_free[REMAP_X])
        climb(search, tall, best);

    values[PREFETCH_DISTANCE] = COMPUTED;
    values[COARSEN_X] = values[COARSEN_RUN] = values[COARSEN_Y] = 1;
    if (has_loop || axes > 1 || !isfinite(best->score))
        climb(search, seed, best);

    values[SPLIT_POINTS] = 4;
    values[UNROLL_FACTOR] = 8;
    values[PREFETCH_DISTANCE] = 0;
    if (search->is_free[SPLIT_POINTS])
        climb(search, seed, best);
}

Recipe seed_recipe(const Problem *problem, bool assumes_alignment) {
    Recipe seed = plain_recipe(problem->nest);
    seed.assumes_alignment = assumes_alignment;
    seed.values[PRIVATISE_LIMIT] = seed.values[PRUNE_LIMIT] = seed.values[SEEK_WIDTH] = 16;
    seed.values[PROMOTE_LIMIT] = seed.values[GATHER_REGISTERS] = 32;
    seed.values[VECTORIZE_BYTES] = WIDEST_ACCESS;
    seed.values[REORDER_REACH] = 64;
    seed.values[DIVIDE_LIMIT] = seed.values[CARRY_LIMIT] = 8;
    seed.values[COMBINE_CELLS] = 2048;
    seed.values[COMBINE_BLOCKS] = 8 * problem->device->multiprocessors;
    seed.keeps_axes = false;
    return seed;
}

typedef enum { SEEDS_GENERAL = 1, SEEDS_HELD = 2, SEEDS_ALL = 3 } Seeds;

static Search *run_search(const Problem *problem, Size size, bool assumes_alignment, Seeds seeds,
                          Candidate *best) {
    const Settings *settings = problem->settings;
    Search *search = NEW(problem->arena, Search);
    search->problem = problem;
    search->size = size;
    Recipe seed = seed_recipe(problem, assumes_alignment);
    const Nest *const nests[] = {problem->nest, split_flat_axes(problem->arena, problem->nest)};
    const bool has_loop = find_rolled_loop(problem->plain->body);
    const bool searches = find_stmt(problem->plain->body, is_search, NULL);
    *best = (Candidate){.score = INFINITY};
    for (int i = 0; i < COUNT_OF(nests) && nests[i]; i++) {
        for (int id = 0; id < PARAM_COUNT; id++)
            search->is_free[id] = !settings->is_set[id] && !settings->skipped[param_pass(id)] &&
                                  applies_to(problem, id, has_loop, searches);
        seed.splits_axes = i == 1;
        best->recipe = isfinite(best->score) || i ? best->recipe : constrained(search, seed);
        if (seeds & SEEDS_HELD && !i)
            climb_from_held_seed(search, seed, best);
        if (seeds & SEEDS_GENERAL)
            climb_from_seeds(search, seed, nests[i]->axes.count, best);
    }
    return search;
}

Twin *twin_for(const Problem *problem, Size size, Recipe recipe) {
    const Settings *settings = problem->settings;
    Twin *twin = build_for_size(problem, size, recipe);
    if (twin && !twin->is_refused && !settings->is_set[REMAP_RESIDENT] && !settings->skipped[PASS_REMAP])
        twin->recipe.values[REMAP_RESIDENT] = wanted_residency(twin, problem->device, size);
    return twin;
}

// The best candidate that is left, if its twin differs from those with the `taken` recipes; else the next.
static Twin *take_best(Search *search, StringList *taken, Candidate *candidate) {
    for (;;) {
        Candidate *best = search->tried;
        for (int i = 1; i < search->count; i++)
            best = search->tried[i].score < best->score ? &search->tried[i] : best;
        if (!isfinite(best->score))
            return NULL;
        *candidate = *best;
        best->score = INFINITY;
        Twin *twin = twin_for(search->problem, search->size, candidate->recipe);
        const char *recipe = describe_recipe(twin);
        if (!strings_contain(*taken, recipe)) {
            APPEND(twin->arena, *taken, recipe);
            return twin;
        }
    }
}

const char *objective_goal(Objective objective) {
    static const char *const goals[] = {
        [OBJECTIVE_TIME] = "time", [OBJECTIVE_ENERGY] = "energy", [OBJECTIVE_EDP] = "energy times time"};
    return goals[objective];
}

static const char *why_it_lost(const Problem *problem, const Candidate *loser, const Candidate *winner) {
    const Objective objective = problem->settings->objective;
    const Prediction lost = loser->appraisal->prediction;
    const double excess = score_of(lost, objective) / score_of(winner->appraisal->prediction, objective) - 1;
    if (!isfinite(excess) || loser->score > 1e6 * winner->score)
        return "its blocks, registers or shared memory are out of bounds";
    if (excess < 0.01)
        return "it is predicted to do about as well, but is bulkier or suits fewer sizes";
    return arena_format(problem->arena,
                        "it is predicted to take %.0f%% more %s; bound by %s, at %.0f%% occupancy",
                        100 * excess, objective_goal(objective), lost.limit, 100 * lost.occupancy);
}

static Twin *winner_of(Search *search, Candidate best) {
    const Problem *problem = search->problem;
    Twin *twin = twin_for(problem, search->size, best.recipe);
    Candidate next;
    StringList taken = {0};
    APPEND(problem->arena, taken, describe_recipe(twin));
    while (twin->rivals.count < RIVALS && take_best(search, &taken, &next))
        APPEND(problem->arena, twin->rivals,
               (Rival){taken.items[taken.count - 1], why_it_lost(problem, &next, &best)});
    return twin;
}

Twin *search_twin(const Problem *problem, Size size, bool assumes_alignment) {
    Candidate best;
    Search *search = run_search(problem, size, assumes_alignment, SEEDS_GENERAL, &best);
    return winner_of(search, best);
}

Twin *search_held_twin(const Problem *problem, Size size, bool assumes_alignment) {
    Candidate best;
    Search *search = run_search(problem, size, assumes_alignment, SEEDS_HELD, &best);
    return isfinite(best.score) && best.appraisal->prediction.shared_bytes <= MAX_STATIC_SHARED
               ? winner_of(search, best)
               : NULL;
}

TwinList search_twins(const Problem *problem, Size size, bool assumes_alignment, int count) {
    Candidate candidate;
    Search *search = run_search(problem, size, assumes_alignment, SEEDS_ALL, &candidate);
    TwinList twins = {0};
    StringList taken = {0};
    for (Twin *twin = NULL; twins.count < count && (twin = take_best(search, &taken, &candidate));)
        APPEND(problem->arena, twins, twin);
    return twins;
}
