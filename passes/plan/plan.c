#include "passes/plan/plan.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/plan/pipeline.h"
#include "passes/plan/sample.h"
#include "passes/support/text.h"

#include <math.h>

// The model must promise this much for a twin, or for one more twin, to be worth its code.
static const double least_gain = 1.06, least_gain_at_threshold = 1.04, least_gain_over_twin = 1.12;

typedef LIST(Size) SizeList;

typedef struct {
    const Problem *problem;
    const Expr *trips; // of the inner loop, if the launcher knows them and the host code does not fix them
} Planner;

bool is_forced(const Settings *settings) {
    for (int id = 0; id < PARAM_COUNT; id++)
        if (settings->is_set[id])
            return true;
    return false;
}

static double score_at(const Problem *problem, const Twin *twin, Size size) {
    return score_of(predict(twin, problem->device, size, 0), problem->settings->objective);
}

static double gain_at(const Planner *planner, const Twin *twin, Size size) {
    const Problem *problem = planner->problem;
    return score_of(predict_original(problem->plain, problem->device, size), problem->settings->objective) /
           score_at(problem, twin, size);
}

static bool is_open_loop(const Nest *nest, const Stmt *loop) {
    return loop->kind == STMT_LOOP || (loop->kind == STMT_FOR && hinted_value(nest, loop->end) < 0);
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

// Largest first. Long loops over few points want other twins than short ones over many.
static SizeList sizes_to_plan_for(Planner *planner) {
    static const Size straight[] = {{0x1p26, 32}}, flat[] = {{0x1p21, 256}, {0x1p14, 4096}},
                      tiled[] = {{0x1p24, 2048}, {0x1p20, 1024}, {0x1p17, 512}};
    Arena *arena = planner->problem->arena;
    const Nest *nest = planner->problem->nest;
    const int depth = open_depth(arena, nest, nest->body, &planner->trips);
    const bool is_flat = nest->axes.count == 1 && !split_flat_axes(arena, nest);
    const Size *sizes = !find_rolled_loop(planner->problem->plain->body) ? straight : is_flat ? flat : tiled;
    const int count = nest->is_cooperative || sizes == straight ? 1
                      : is_flat                                 ? COUNT_OF(flat)
                                                                : COUNT_OF(tiled);
    SizeList list = {0};
    for (int i = 0; i < count; i++) {
        Size size = {count_points(nest, sizes[i]), depth > 1 ? sizes[i].argument / 8 : sizes[i].argument};
        if (nest->is_cooperative)
            size = (Size){count_points(nest, (Size){0x1p25, 0}), depth > 1 ? 256 : 1024};
        if (!list.count || size.points < list.items[list.count - 1].points)
            APPEND(arena, list, size);
    }
    const Size few_sums = {count_points(nest, (Size){256, 0}), 1 << 15};
    if (planner->problem->settings->reorder_sums && depth == 1 &&
        few_sums.points < list.items[list.count - 1].points)
        APPEND(arena, list, few_sums);
    return list;
}

// Keeps only the twins that clearly beat their neighbours at their own size.
static void add_tier(const Planner *planner, ChoiceList *tiers, Choice choice) {
    const Problem *problem = planner->problem;
    Choice *larger = tiers->count ? &tiers->items[tiers->count - 1] : NULL;
    if (larger && score_at(problem, larger->twin, choice.size) <
                      least_gain_over_twin * score_at(problem, choice.twin, choice.size))
        return;
    if (larger &&
        score_at(problem, choice.twin, larger->size) < 1.02 * score_at(problem, larger->twin, larger->size))
        *larger = choice;
    else
        APPEND(problem->arena, *tiers, choice);
}

static const Expr *points_of(Arena *arena, const Nest *nest) {
    const Expr *points = int_of(arena, &type_llong, 1);
    FOR_EACH (axis, nest->axes)
        points = times(arena, points, minus(arena, axis->end, axis->begin));
    for (int d = 0; d < 3 && nest->is_cooperative; d++)
        points = times(arena, points, use(arena, nest->grid[d]));
    return points;
}

static void require(Arena *arena, Choice *choice, const Expr *value, int64_t least) {
    add_need(arena, &choice->worth, (Need){.kind = NEED_AT_LEAST, .value = value, .number = least});
}

// Follows the model down from the twin's own size, to where the original or the next twin takes over.
static void set_thresholds(const Planner *planner, Choice *choice, const Twin *smaller) {
    const Problem *problem = planner->problem;
    Arena *arena = problem->arena;
    const Twin *twin = choice->twin;
    Size least = choice->size;
    for (Size size = least;
         size.points >= WARP_SIZE && count_points(problem->nest, size) <= 1.5 * size.points;
         size.points /= 2) {
        if (gain_at(planner, twin, size) < least_gain_at_threshold ||
            (smaller && score_at(problem, smaller, size) < score_at(problem, twin, size)))
            break;
        least.points = size.points;
    }
    for (Size size = choice->size; planner->trips && size.argument >= 1; size.argument /= 2) {
        if (gain_at(planner, twin, size) < least_gain_at_threshold ||
            gain_at(planner, twin, (Size){least.points, size.argument}) < 1)
            break;
        least.argument = size.argument;
    }

    const int64_t points = (int64_t)(0.75 * least.points);
    Text when = {.arena = arena};
    require(arena, choice, points_of(arena, problem->nest), points);
    text_format(&when, "at least %lld points", (long long)points);
    const int64_t trips =
        planner->trips ? sample_value(&(Sample){.nest = problem->nest, .argument = (int64_t)least.argument},
                                      planner->trips)
                       : 0;
    if (trips > 1) {
        require(arena, choice, planner->trips, trips);
        text_format(&when, ", with loops of %lld trips", (long long)trips);
    }
    FOR_EACH (dimension, twin->dimensions) // so that tiles are not mostly empty
        if (tile_size(dimension) > 1 && problem->nest->axes.count + twin->recipe.splits_axes > 1 &&
            !twin->nest->is_cooperative)
            require(arena, choice, minus(arena, dimension->axis.end, dimension->axis.begin),
                    divide_up(3 * (int64_t)tile_size(dimension), 4));
    choice->when = text_string(&when);
}

// A twin for few points may lose on many, where the original fills the GPU by itself.
static void set_ceiling(const Planner *planner, ChoiceList tiers, Size largest) {
    Arena *arena = planner->problem->arena;
    Size size = tiers.items[0].size;
    while (size.points < largest.points &&
           gain_at(planner, tiers.items[0].twin, (Size){2 * size.points, size.argument}) >=
               least_gain_over_twin)
        size.points *= 2;
    if (size.points >= largest.points)
        return;
    FOR_EACH (choice, tiers) {
        require(arena, choice,
                minus(arena, int_of(arena, &type_llong, (int64_t)size.points),
                      points_of(arena, planner->problem->nest)),
                0);
        choice->when = arena_format(arena, "%s; at most %.0f points", choice->when, size.points);
    }
}

static bool assumes_more_alignment(const Twin *twin) {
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
                   "no twin is predicted to gain enough (%.2fx at best); the kernel is bound by %s",
                   gain_at(planner, best, size),
                   predict_original(problem->plain, problem->device, size).limit);
}

static ChoiceList plan_tiers(const Planner *planner, SizeList sizes, bool assumes_alignment,
                             RemarkList *remarks) {
    const Problem *problem = planner->problem;
    const bool forced = is_forced(problem->settings);
    ChoiceList tiers = {0};
    RemarkList misses = {0};
    for (int i = 0; i < (forced ? 1 : sizes.count); i++) {
        Choice choice = {search_twin(problem, sizes.items[i], assumes_alignment), sizes.items[i],
                         .when = "any size"};
        if (!choice.twin->is_refused && (forced || gain_at(planner, choice.twin, choice.size) >= least_gain))
            add_tier(planner, &tiers, choice);
        else if (!i)
            explain_no_gain(planner, choice.twin, choice.size, &misses);
    }
    for (int i = 0; i < tiers.count && !forced; i++)
        set_thresholds(planner, &tiers.items[i], i + 1 < tiers.count ? tiers.items[i + 1].twin : NULL);
    if (tiers.count && !forced)
        set_ceiling(planner, tiers, sizes.items[0]);
    for (int i = 0; i < misses.count && !tiers.count && assumes_alignment; i++)
        APPEND(problem->arena, *remarks, misses.items[i]);
    return tiers;
}

ChoiceList plan_twins(const Problem *problem, RemarkList *remarks) {
    Planner planner = {.problem = problem};
    if (problem->plain->is_refused) {
        explain_no_gain(&planner, problem->plain, (Size){0}, remarks);
        return (ChoiceList){0};
    }
    const SizeList sizes = sizes_to_plan_for(&planner);
    ChoiceList choices = plan_tiers(&planner, sizes, true, remarks);
    bool needs_fallback = false;
    FOR_EACH (choice, choices)
        if (assumes_more_alignment(choice->twin)) {
            choice->when = arena_format(problem->arena, "%s; aligned pointers and rows", choice->when);
            needs_fallback = true;
        }
    const ChoiceList unaligned =
        needs_fallback ? plan_tiers(&planner, sizes, false, remarks) : (ChoiceList){0};
    FOR_EACH (choice, unaligned)
        APPEND(problem->arena, choices, *choice);
    return choices;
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
