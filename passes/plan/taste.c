#include "passes/plan/taste.h"

#include "passes/analysis/access.h"
#include "passes/ir/walk.h"
#include "passes/plan/sample.h"

#include <math.h>

enum { MAX_LANES = 64, MAX_UNROLLED_WORK = 1024, FEW_POINTS = 1 << 16, LONG_CHUNK = 64 };

static double doublings_between(double value, double usual) {
    return fabs(log2(value / usual));
}

// Few points with long loops want small tiles, which fill SMs evenly, and long chunks of which several
// are on their way.
static double bulk_of_chunks(const Twin *twin, Size size) {
    const int *values = twin->recipe.values;
    if (twin->dimensions.count > 1 || !twin->staged_edge.count || size.points >= FEW_POINTS)
        return log2(values[UNROLL_FACTOR]) / 2;
    return doublings_between(values[UNROLL_FACTOR], LONG_CHUNK) + 2 * (values[STAGE_DEPTH] < 3) +
           fmax(log2((double)twin->block[0] / WARP_SIZE), 0);
}

// In a loop, one warp has fewer loads in flight than its counts say, unless each waits for the last anyway.
static bool starves_warp(const Twin *twin) {
    if (!twin->warp_lane || !find_rolled_loop(twin->body))
        return false;
    const AccessList accesses = collect_accesses(twin->arena, twin->nest->body);
    FOR_EACH (load, accesses)
        if (load->kind == ACCESS_LOAD && load->root->storage == STORAGE_PARAM && is_in_loop(load) &&
            has_loaded_address(load->place))
            return false;
    return true;
}

static double bulk_of_blocks(const Twin *twin) {
    const int *values = twin->recipe.values;
    double bulk =
        doublings_between(threads_of(twin), twin->held_points ? 128 : 256) / 2 + log2(values[STAGE_CREW]) / 2;
    FOR_EACH (dimension, twin->dimensions)
        bulk += log2(dimension->lanes);
    if (twin->nest->is_cooperative)
        return bulk + (starves_warp(twin) ? 12 : 0);
    if (twin->block[0] < WARP_SIZE) // a warp then spans several rows
        bulk += log2((double)WARP_SIZE / twin->block[0]);
    // Stencils with narrow loads run slower than their counts say.
    const bool is_narrow = twin->dimensions.count > 1 && twin->dimensions.items[0].run == 1 &&
                           !shared_bytes(twin->arena, twin->body);
    return bulk + (is_narrow && twin->recipe.assumes_alignment ? 4 : 0);
}

double bulk_of(const Twin *twin, Size size) {
    const int *values = twin->recipe.values;
    return bulk_of_chunks(twin, size) + bulk_of_blocks(twin) +
           log2(values[UNROLL_JAM] * values[SEEK_WIDTH]) / 2 + values[STAGE_DEPTH] / 2.0 +
           2 * !!values[PREFETCH_DISTANCE] + twin->recipe.splits_axes + 2 * !!values[PAD_ROW] +
           30 * !!values[SPLIT_POINTS];
}

static bool contradicts_hints(const Twin *twin) {
    FOR_EACH (need, twin->needs) {
        const int64_t value = need->kind == NEED_MULTIPLE ? hinted_value(twin->nest, need->value) : -1;
        if (value > 0 && value % need->number)
            return true;
    }
    return false;
}

static bool has_short_rows(const Twin *twin) {
    const Dimension *x = twin->dimensions.items;
    const int64_t length = hinted_value(twin->nest, x->axis.end);
    return length >= 0 && length < (int64_t)WARP_SIZE * x->lanes;
}

bool is_reasonable(const Twin *twin, const Prediction *prediction, const bool is_free[PARAM_COUNT]) {
    const bool has_loop = is_free[UNROLL_FACTOR] || twin->recipe.values[UNROLL_FACTOR] > 1;
    const int *values = twin->recipe.values, threads = threads_of(twin), lanes = lanes_of_thread(twin);
    const bool sets_threads = is_free[REMAP_X] || is_free[COARSEN_X];
    if (sets_threads && (threads < WARP_SIZE || (threads > 512 && !twin->nest->is_cooperative)))
        return false;
    if (is_free[REMAP_X] && twin->block[0] < WARP_SIZE && !has_loop && !has_short_rows(twin))
        return false;
    if (twin->held_points && (prediction->shared_bytes > MAX_STATIC_SHARED || values[UNROLL_FACTOR] > 32))
        return false;
    if (values[STAGE_CREW] > 1 && prediction->compute_share > prediction->memory_share) // it only copies
        return false;
    return lanes <= MAX_LANES && lanes * values[UNROLL_FACTOR] <= MAX_UNROLLED_WORK && !twin->is_cramped &&
           !contradicts_hints(twin);
}
