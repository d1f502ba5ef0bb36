#include "passes/plan/size.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/plan/sample.h"

#include <math.h>

// Extents that the host code leaves open share the rest of the points evenly. Returns their product.
static double spread_points(double *extents, int count, double points) {
    double known = 1;
    int open = 0;
    for (int i = 0; i < count; i++) {
        known *= extents[i] < 0 ? 1 : extents[i];
        open += extents[i] < 0;
    }
    const double side = open ? ceil(pow(points / fmax(known, 1), 1.0 / open) - 0.01) : 1;
    for (int i = 0; i < count; i++)
        extents[i] = extents[i] < 0 ? side : extents[i];
    return known * pow(side, open);
}

enum { MAX_EXTENTS = 9 };

// Those of the axes, and then of the grid if the kernel keeps its blocks.
static double find_extents(const Nest *nest, Size size, double extents[MAX_EXTENTS]) {
    int count = 0;
    FOR_EACH (axis, nest->axes) {
        const int64_t end = hinted_value(nest, axis->end);
        extents[count++] =
            end < 0 ? -1 : (double)most_of(end - most_of(hinted_value(nest, axis->begin), 0), 1);
    }
    for (int d = 0; d < 3 && nest->is_cooperative; d++)
        extents[count++] = nest->hints.grid[d]                                ? (double)nest->hints.grid[d]
                           : block_mentions(nest->body, nest->block_index[d]) ? -1
                                                                              : 1;
    return spread_points(extents, count, size.points);
}

double count_points(const Nest *nest, Size size) {
    double extents[MAX_EXTENTS];
    return find_extents(nest, size, extents);
}

void count_tiles(const Twin *twin, Size size, double tiles[3]) {
    const Nest *nest = twin->nest;
    double extents[MAX_EXTENTS] = {0};
    if (twin->held_points) {
        tiles[0] = ceil(count_points(twin->held_points, size) / twin->recipe.values[HOLD_ROWS]);
        tiles[1] = tiles[2] = 1;
        return;
    }
    size.points *= twin->threads_per_point;
    find_extents(nest, size, extents);
    for (int d = 0; d < 3; d++)
        tiles[d] = nest->is_cooperative ? extents[nest->axes.count + d] : 1;
    FOR_EACH (dimension, twin->dimensions)
        for (int d = 0; d < 3; d++)
            if (dimension->axis.var == nest->block_index[d])
                tiles[d] = ceil(tiles[d] / dimension->lanes);
    if (twin->warp_lane)
        tiles[0] = ceil(tiles[0] / twin->block[1]);
    for (int d = 0; d < twin->dimensions.count && !nest->is_cooperative; d++)
        for (int i = 0; i < nest->axes.count; i++)
            if (nest->axes.items[i].var == twin->dimensions.items[d].axis.var)
                tiles[d < 2 ? d : 2] *= ceil(extents[i] / tile_size(&twin->dimensions.items[d]));
}

static const Nest *with_hints(Arena *arena, const Nest *nest, const Launch *launch) {
    Nest *copy = NEW(arena, Nest);
    *copy = *nest;
    copy->hints = *launch;
    return copy;
}

const Twin *twin_at_launch(const Twin *twin, const Launch *launch) {
    Twin *copy = NEW(twin->arena, Twin);
    *copy = *twin;
    if (twin->held_points)
        copy->held_points = with_hints(twin->arena, twin->held_points, launch);
    else
        copy->nest = with_hints(twin->arena, twin->nest, launch);
    return copy;
}
