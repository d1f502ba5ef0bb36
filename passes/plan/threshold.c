#include "passes/plan/threshold.h"

#include "passes/ir/arithmetic.h"
#include "passes/plan/sample.h"

#include <math.h>

double score_at(const Problem *problem, const Twin *twin, Size size) {
    return score_of(predict(twin, problem->device, size, 0), problem->settings->objective);
}

double gain_at(const Problem *problem, const Twin *twin, Size size) {
    const Prediction before = predict_original(problem->plain, problem->device, size);
    // A very short kernel mostly waits for the host. One that does not fit this GPU is beyond the model.
    if (before.seconds < 2 * problem->device->launch_seconds || !isfinite(before.seconds))
        return 1 / problem->doubt;
    return score_of(before, problem->settings->objective) / score_at(problem, twin, size) / problem->doubt;
}

const Expr *points_of(Arena *arena, const Nest *nest) {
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

// Launches with few points tend to have long loops, and a twin for them takes long chunks.
static bool is_better_at(const Problem *problem, const Twin *smaller, const Twin *larger, Size size) {
    size.argument = fmax(size.argument, 16.0 * smaller->recipe.values[UNROLL_FACTOR]);
    const Objective objective = problem->settings->objective;
    const Prediction below = predict(smaller, problem->device, size, 0),
                     above = predict(larger, problem->device, size, 0);
    const double allowance = objective == OBJECTIVE_ENERGY && below.seconds < above.seconds ? least_gain : 1;
    return score_of(below, objective) < allowance * score_of(above, objective);
}

// With less than a warp for each SM, a launch lasts as long as one thread, and its lanes take turns.
static bool leaves_gpu_idle(const Problem *problem, const Twin *twin, Size size) {
    const int lanes = lanes_of_thread(twin) / twin->jammed_trips;
    return lanes > 1 && !twin->staged_edge.count && !twin->nest->is_cooperative &&
           size.points / lanes < WARP_SIZE * problem->device->multiprocessors;
}

// The search ends where the host code's constants stop the launch from shrinking.
static double fewest_points(const Problem *problem, const Choice *choice, const Twin *smaller) {
    Size size = choice->size;
    for (;;) {
        const Size half = {size.points / 2, size.argument};
        if (half.points < WARP_SIZE || count_points(problem->nest, half) > 1.5 * half.points ||
            leaves_gpu_idle(problem, choice->twin, half) ||
            gain_at(problem, choice->twin, half) < least_gain_at_threshold ||
            (smaller && is_better_at(problem, smaller, choice->twin, half)))
            return size.points;
        size = half;
    }
}

static int64_t fewest_trips(const Problem *problem, const Twin *twin, Size size, const Expr *trips) {
    while (size.argument > 1 &&
           gain_at(problem, twin, (Size){size.points, size.argument / 2}) >= least_gain_at_threshold)
        size.argument /= 2;
    return sample_value(&(Sample){.nest = problem->nest, .argument = (int64_t)size.argument}, trips);
}

void set_thresholds(const Problem *problem, const Expr *trips, const Twin *smaller, Choice *choice) {
    Arena *arena = problem->arena;
    const Twin *twin = choice->twin;
    const Expr *all_points = points_of(arena, problem->nest);
    const double fewest = fewest_points(problem, choice, smaller);
    const int64_t points = (int64_t)(0.75 * fewest); // between this power of two and the next below
    require(arena, choice, all_points, points);
    choice->when = arena_format(arena, "at least %lld points", (long long)points);
    if (trips) {
        const int64_t shortest = fewest_trips(problem, twin, choice->size, trips);
        require(arena, choice, trips, shortest);
        // The fewer the points, the longer the loop must be to outweigh the launch.
        const int64_t longer = fewest_trips(problem, twin, (Size){fewest, choice->size.argument}, trips);
        const int64_t many = (int64_t)choice->size.points / 2;
        choice->when =
            arena_format(arena, "%s, with loops of %lld or more trips", choice->when, (long long)shortest);
        if (longer > shortest) {
            require(arena, choice,
                    plus(arena, scaled(arena, all_points, longer),
                         scaled(arena, cast(arena, &type_llong, trips), many)),
                    longer * many);
            choice->when = arena_format(arena, "%s and points / %lld + trips / %lld >= 1", choice->when,
                                        (long long)many, (long long)longer);
        }
    }
    const bool is_flat =
        problem->nest->is_cooperative || problem->nest->axes.count + twin->recipe.splits_axes == 1;
    FOR_EACH (dimension, twin->dimensions) // so that tiles are not mostly empty
        if (tile_size(dimension) > 1 && !is_flat)
            require(arena, choice, minus(arena, dimension->axis.end, dimension->axis.begin),
                    divide_up(3 * (int64_t)tile_size(dimension), 4));
}

void set_ceiling(const Problem *problem, ChoiceList tiers, Size largest) {
    Arena *arena = problem->arena;
    Size size = tiers.items[0].size;
    while (size.points < largest.points &&
           gain_at(problem, tiers.items[0].twin, (Size){2 * size.points, size.argument}) >= clear_gain)
        size.points *= 2;
    if (size.points >= largest.points)
        return;
    const Expr *ceiling = int_of(arena, &type_llong, (int64_t)size.points);
    FOR_EACH (choice, tiers) {
        require(arena, choice, minus(arena, ceiling, points_of(arena, problem->nest)), 0);
        choice->when = arena_format(arena, "%s; at most %.0f points", choice->when, size.points);
    }
}
