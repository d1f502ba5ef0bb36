#include "passes/plan/plan.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/plan/held.h"
#include "passes/plan/pipeline.h"
#include "passes/plan/sample.h"
#include "passes/plan/threshold.h"

#include <math.h>

typedef struct {
    const Problem *problem;
    const Expr *trips; // of the inner loop, if the launcher knows them and the host code does not fix them
    int depth;         // of such loops
} Planner;

bool is_forced(const Settings *settings) {
    for (int id = 0; id < PARAM_COUNT; id++)
        if (settings->is_set[id] && param_pass(id) != PASS_READAHEAD)
            return true;
    return false;
}

static bool is_open_loop(const Nest *nest, const Stmt *loop) {
    return loop->kind == STMT_LOOP || (loop->kind == STMT_FOR && grows_with_size(nest, loop->end));
}

// How deep the loops nest whose trips only a launch can tell, and the deepest with a length that it can.
static int open_depth(Arena *arena, const Nest *nest, Block block, const Expr **trips) {
    int deepest = 0;
    FOR_EACH (item, block) {
        const Stmt *stmt = *item;
        const bool is_open = is_open_loop(nest, stmt);
        const int inner = (int)most_of(open_depth(arena, nest, stmt->body, trips),
                                       open_depth(arena, nest, stmt->otherwise, trips));
        if (is_open && !*trips && stmt->kind == STMT_FOR && is_host_value(stmt->end))
            *trips = is_host_value(stmt->begin) ? minus(arena, stmt->end, stmt->begin) : stmt->end;
        deepest = (int)most_of(deepest, inner + is_open);
    }
    return deepest;
}

const Expr *inner_trips(Arena *arena, const Nest *nest) {
    const Expr *trips = NULL;
    open_depth(arena, nest, nest->body, &trips);
    return trips;
}

// The host code may fix several sizes to the same one.
static void add_size(const Problem *problem, int depth, Size size, SizeList *sizes) {
    size = (Size){count_points(problem->nest, size), depth > 1 ? size.argument / 8 : size.argument};
    if (!sizes->count || size.points < sizes->items[sizes->count - 1].points)
        APPEND(problem->arena, *sizes, size);
}

enum { FAR_STRIDE = 1 << 14 };

static bool strides_far(const Stmt *loop, void *context) {
    const Nest *nest = context;
    return loop->kind == STMT_FOR && is_open_loop(nest, loop) && is_host_value(loop->step) &&
           !grows_with_size(nest, loop->step) &&
           sample_value(&(Sample){.nest = nest}, loop->step) >= FAR_STRIDE;
}

// Long loops over few points want other twins than short ones over many.
SizeList sizes_to_plan_for(const Problem *problem) {
    const Nest *nest = problem->nest;
    const int depth = open_depth(problem->arena, nest, nest->body, &(const Expr *){NULL});
    SizeList sizes = {0};
    if (!find_rolled_loop(problem->plain->body)) {
        add_size(problem, depth, (Size){0x1p26, 32}, &sizes);
    } else if (nest->is_cooperative && depth == 1 && find_stmt(nest->body, strides_far, (void *)nest)) {
        add_size(problem, depth, (Size){0x1p18, 0x1p26}, &sizes);
    } else if (nest->is_cooperative) {
        add_size(problem, depth, (Size){0x1p25, 1024}, &sizes);
        add_size(problem, depth, (Size){0x1p18, 1024}, &sizes);
    } else if (nest->axes.count == 1 && !split_flat_axes(problem->arena, nest)) {
        add_size(problem, depth, (Size){0x1p21, 256}, &sizes);
        add_size(problem, depth, (Size){0x1p14, 4096}, &sizes);
    } else {
        add_size(problem, depth, (Size){0x1p24, 2048}, &sizes);
        add_size(problem, depth, (Size){0x1p20, 1024}, &sizes);
        add_size(problem, depth, (Size){0x1p17, 512}, &sizes);
    }
    if (problem->settings->reorder_sums && depth == 1)
        add_size(problem, depth, (Size){256, 0x1p15}, &sizes);
    return sizes;
}

// Keeps only the twins that clearly beat their neighbours at their own size.
static void add_tier(const Planner *planner, ChoiceList *tiers, Choice choice) {
    const Problem *problem = planner->problem;
    Choice *larger = tiers->count ? &tiers->items[tiers->count - 1] : NULL;
    const double margin = pow(clear_gain, leeway_of(problem->settings->objective));
    if (larger &&
        score_at(problem, larger->twin, choice.size) < margin * score_at(problem, choice.twin, choice.size))
        return;
    if (larger &&
        score_at(problem, choice.twin, larger->size) < 1.02 * score_at(problem, larger->twin, larger->size))
        *larger = choice;
    else
        APPEND(problem->arena, *tiers, choice);
}

bool assumes_more_alignment(const Twin *twin) {
    FOR_EACH (need, twin->needs)
        if (need->kind == NEED_MULTIPLE ||
            (need->kind == NEED_ALIGNED && need->number > need->value->type->element->align))
            return true;
    return false;
}

static void explain_no_gain(const Planner *planner, const Twin *best, Size size, RemarkList *remarks) {
    const Problem *problem = planner->problem;
    FOR_EACH (remark, best->remarks)
        if (remark->kind == REMARK_MISSED)
            add_remark(problem->arena, remarks, *remark, "%s", remark->message);
    if (!best->is_refused)
        add_remark(problem->arena, remarks,
                   (Remark){.kind = REMARK_MISSED, .pass = "plan", .at = problem->nest->kernel->at},
                   "no twin is predicted to gain enough (%.2fx at best%s); the kernel is bound by %s",
                   gain_at(problem, best, size) * problem->doubt,
                   problem->doubt > 1 ? ", but its loops or branches depend on data" : "",
                   predict_original(problem->plain, problem->device, size).limit);
}

// The other twins take whole chunks of many trips, and leave a short loop as it is.
static void add_short_tier(const Planner *planner, ChoiceList *tiers) {
    const Problem *problem = planner->problem;
    const Size size = {count_points(problem->nest, (Size){0x1p22, 0}), 16};
    if (!planner->trips || planner->depth > 1 || problem->nest->is_cooperative ||
        (tiers->count && tiers->items[0].twin->recipe.values[UNROLL_FACTOR] <= size.argument))
        return;
    Choice choice = {search_twin(problem, size, true), .size = size};
    if (choice.twin->is_refused || gain_at(problem, choice.twin, size) < 1.5)
        return;
    set_thresholds(problem, planner->trips, NULL, &choice);
    APPEND(problem->arena, *tiers, choice);
}

enum { NARROW_TILE = 32, WIDE_TILE = 128, MOST_ROWS = 8 };

// The guard keeps short rows from a wide tile. Without a loop, the same block turned upright serves them.
static void add_narrow_tier(const Problem *problem, ChoiceList *tiers) {
    if (!tiers->count || problem->nest->is_cooperative || find_rolled_loop(problem->plain->body))
        return;
    const Choice first = tiers->items[0];
    const Dimension *x = first.twin->dimensions.items;
    if (first.twin->dimensions.count < 2 || first.twin->staged_edge.count || tile_size(x) < WIDE_TILE ||
        x->run > NARROW_TILE / 2 || hinted_value(first.twin->nest, x->axis.end) >= tile_size(x))
        return;
    Recipe recipe = first.twin->recipe;
    recipe.values[COARSEN_X] = x->run;
    recipe.values[COARSEN_Y] =
        (int)least_of((int64_t)recipe.values[COARSEN_Y] * x->lanes / x->run, MOST_ROWS);
    recipe.values[REMAP_X] = NARROW_TILE / x->run;
    recipe.values[REMAP_Y] = threads_of(first.twin) / recipe.values[REMAP_X];
    recipe.values[REMAP_RESIDENT] = 0;
    Choice choice = {twin_for(problem, first.size, recipe), .size = first.size};
    if (choice.twin->is_refused || gain_at(problem, choice.twin, choice.size) < 1.5)
        return;
    set_thresholds(problem, NULL, NULL, &choice);
    choice.when = arena_format(problem->arena, "%s, in short rows", choice.when);
    APPEND(problem->arena, *tiers, choice);
}

// The model does not know how nvcc orders the loads of a loop, and errs more where they decide.
static bool gains_enough(const Problem *problem, const Choice *choice) {
    const Prediction before = predict_original(problem->plain, problem->device, choice->size);
    const bool is_uncertain =
        find_rolled_loop(problem->plain->body) && before.memory_share > before.compute_share;
    return gain_at(problem, choice->twin, choice->size) >= (is_uncertain ? clear_gain : least_gain);
}

static const Problem *with_objective(const Problem *problem, Objective objective) {
    Settings *settings = NEW(problem->arena, Settings);
    *settings = *problem->settings;
    settings->objective = objective;
    Problem *other = NEW(problem->arena, Problem);
    *other = *problem;
    other->settings = settings;
    return other;
}

// Energy mostly follows time, and small differences in it are below the model's error.
static Twin *best_twin(const Problem *problem, Size size, bool assumes_alignment) {
    Twin *twin = search_twin(problem, size, assumes_alignment);
    if (problem->settings->objective != OBJECTIVE_ENERGY || twin->is_refused)
        return twin;
    Twin *fastest = search_twin(with_objective(problem, OBJECTIVE_TIME), size, assumes_alignment);
    return !fastest->is_refused &&
                   score_at(problem, fastest, size) < least_gain * score_at(problem, twin, size)
               ? fastest
               : twin;
}

static ChoiceList plan_tiers(const Planner *planner, SizeList sizes, bool assumes_alignment,
                             RemarkList *remarks) {
    const Problem *problem = planner->problem;
    const bool forced = is_forced(problem->settings);
    ChoiceList tiers = {0};
    RemarkList misses = {0};
    for (int i = 0; i < sizes.count && !(forced && i); i++) {
        Choice choice = {best_twin(problem, sizes.items[i], assumes_alignment), sizes.items[i],
                         .when = "any size"};
        if (!choice.twin->is_refused && (forced || gains_enough(problem, &choice)))
            add_tier(planner, &tiers, choice);
        else if (!i)
            explain_no_gain(planner, choice.twin, choice.size, &misses);
    }
    for (int i = 0; i < tiers.count && !forced; i++)
        set_thresholds(problem, planner->trips, i + 1 < tiers.count ? tiers.items[i + 1].twin : NULL,
                       &tiers.items[i]);
    if (tiers.count && !forced)
        set_ceiling(problem, tiers, sizes.items[0]);
    if (!forced && assumes_alignment) {
        add_short_tier(planner, &tiers);
        add_narrow_tier(problem, &tiers);
    }
    for (int i = 0; i < misses.count && !tiers.count && assumes_alignment; i++)
        APPEND(problem->arena, *remarks, misses.items[i]);
    return forced ? tiers : with_held_tiers(problem, planner->trips, tiers, assumes_alignment);
}

// Twins that enlarge the launch's dynamic shared memory are followed by some that do not.
static ChoiceList plan_tiers_for_any_room(const Planner *planner, SizeList sizes, bool assumes_alignment,
                                          RemarkList *remarks) {
    Problem problem = *planner->problem;
    ChoiceList choices = plan_tiers(planner, sizes, assumes_alignment, remarks);
    FOR_EACH (choice, choices)
        if (choice->twin->dynamic_bytes && !choice->twin->held_points) {
            choice->when = arena_format(problem.arena, "%s; its shared memory fits 48 KB", choice->when);
            problem.is_short_of_shared = !is_forced(problem.settings);
        }
    const ChoiceList frugal = problem.is_short_of_shared
                                  ? plan_tiers(&(Planner){&problem, planner->trips, planner->depth}, sizes,
                                               assumes_alignment, &(RemarkList){0})
                                  : (ChoiceList){0};
    FOR_EACH (choice, frugal)
        APPEND(problem.arena, choices, *choice);
    return choices;
}

ChoiceList plan_twins(const Problem *problem, RemarkList *remarks) {
    Planner planner = {.problem = problem};
    if (problem->plain->is_refused) {
        explain_no_gain(&planner, problem->plain, (Size){0}, remarks);
        return (ChoiceList){0};
    }
    planner.depth = open_depth(problem->arena, problem->nest, problem->nest->body, &planner.trips);
    const SizeList sizes = sizes_to_plan_for(problem);
    ChoiceList choices = plan_tiers_for_any_room(&planner, sizes, true, remarks);
    bool needs_fallback = false;
    FOR_EACH (choice, choices)
        if (assumes_more_alignment(choice->twin)) {
            choice->when = arena_format(problem->arena, "%s; aligned pointers and rows", choice->when);
            needs_fallback = true;
        }
    const ChoiceList unaligned =
        needs_fallback ? plan_tiers_for_any_room(&planner, sizes, false, remarks) : (ChoiceList){0};
    FOR_EACH (choice, unaligned)
        APPEND(problem->arena, choices, *choice);
    const int64_t *shape = problem->nest->hints.block;
    FOR_EACH (choice, choices) {
        choice->problem = problem;
        if (problem->nest->is_shape_guessed)
            choice->when = arena_format(problem->arena, "%s; blocks of %d x %d threads", choice->when,
                                        (int)shape[0], (int)shape[1]);
    }
    return choices;
}

Choice plan_thrifty_twin(const Choice *choice) {
    Arena *arena = choice->problem->arena;
    const Settings *settings = choice->problem->settings;
    if (settings->objective == OBJECTIVE_ENERGY || is_forced(settings))
        return (Choice){0};
    const Problem *problem = with_objective(choice->problem, OBJECTIVE_ENERGY);
    Twin *twin = search_twin(problem, choice->size, choice->twin->recipe.assumes_alignment);
    if (twin->is_refused ||
        score_at(problem, choice->twin, choice->size) < least_gain * score_at(problem, twin, choice->size))
        return (Choice){0};
    Choice thrifty = {twin, choice->size, .problem = problem, .audience.saves_energy = true};
    set_thresholds(problem, inner_trips(arena, problem->nest), NULL, &thrifty);
    FOR_EACH (need, choice->worth)
        add_need(arena, &thrifty.worth, *need);
    thrifty.when = arena_format(arena, "%s; while power is held down", choice->when);
    return thrifty;
}

bool confirm_choice(const Problem *problem, Choice *choice, int registers) {
    const Objective objective = problem->settings->objective;
    const Prediction before = predict_original(problem->plain, problem->device, choice->size);
    const Prediction after = predict(choice->twin, problem->device, choice->size, registers);
    choice->gain = before.seconds / after.seconds;
    choice->occupancy = after.occupancy;
    return is_forced(problem->settings) ||
           score_of(before, objective) >= least_gain_at_threshold * score_of(after, objective);
}

const char *describe_choice(const Problem *problem, const Choice *choice) {
    const Prediction before = predict_original(problem->plain, problem->device, choice->size);
    const Prediction after = predict(choice->twin, problem->device, choice->size, 0);
    return arena_format(problem->arena,
                        "%s; for %.0f points and arguments of %.0f, %.1f us (%s) becomes %.1f us (%s)",
                        describe_recipe(choice->twin), choice->size.points, choice->size.argument,
                        before.seconds * 1e6, before.limit, after.seconds * 1e6, after.limit);
}
