#include "passes/transform/window.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/alignment.h"

// Cells that are no further apart than this share a row.
enum { MAX_GAP = 32 };

static int64_t cell_size(const Window *window) {
    return window->like->type->size;
}

static int64_t cell_count(const Window *window) {
    int64_t count = window->length;
    FOR_EACH (side, window->sides)
        count *= side->extent;
    return count;
}

static Poly poly_of_var(Arena *arena, const Var *var) {
    return poly_of(arena, use(arena, var));
}

// Shared memory is close, so its rows need be no longer than one access.
static bool lengthen_rows(Arena *arena, Window *window, Lane lane, Poly stride) {
    const int64_t size = cell_size(window), bytes = poly_constant_term(stride), step = bytes / size;
    const bool is_full = window->like->var->storage == STORAGE_SHARED &&
                         (window->length * size >= WIDEST_ACCESS || bytes >= WIDEST_ACCESS);
    const int64_t length = window->length + step * (lane.count - 1);
    if (!poly_is_constant(stride) || bytes <= 0 || bytes % size ||
        (bytes >= MAX_GAP && step > window->length) || is_full || length > MAX_WINDOW_CELLS)
        return false;
    for (int cell = window->length - 1; cell >= 0; cell--)
        for (int i = 1; window->is_used[cell] && i < lane.count; i++)
            window->is_used[cell + i * step] = true;
    window->length = (int)length;
    WindowUse *only = window->uses.items;
    only->column = poly_add(arena, only->column, poly_scale(arena, poly_of_var(arena, lane.var), bytes));
    return true;
}

static bool add_side(Arena *arena, Window *window, Lane lane, Poly stride) {
    WindowUse *only = window->uses.items;
    for (int i = 0; stride.count && i < window->sides.count; i++)
        if (poly_equal(window->sides.items[i].stride, stride)) {
            window->sides.items[i].extent += lane.count - 1;
            only->rows[i] = poly_add(arena, only->rows[i], poly_of_var(arena, lane.var));
            return true;
        }
    if (window->sides.count + 2 >= MAX_RANK) // which leaves room for the rows, and for a ring of windows
        return false;
    only->rows[window->sides.count] = poly_of_var(arena, lane.var);
    APPEND(arena, window->sides, (Side){stride, lane.var, lane.count});
    return true;
}

// The lane's stride, which is taken out of the base; none if it has no stride of its own.
static Poly take_stride(Arena *arena, Window *window, const Var *lane, VarList lanes) {
    Poly stride, rest;
    if (!poly_split(arena, window->base, lane, &stride, &rest) || poly_mentions_any(stride, lanes))
        return (Poly){0};
    window->base = rest;
    return stride;
}

typedef struct {
    Lane lane;
    Poly stride;
    bool is_in_row;
} Step;

typedef LIST(Step) StepList;

// The unplaced step with the shortest positive constant stride.
static Step *next_shortest(StepList steps) {
    Step *shortest = NULL;
    FOR_EACH (step, steps) {
        const int64_t bytes = poly_constant_term(step->stride);
        if (!step->is_in_row && poly_is_constant(step->stride) && bytes > 0 &&
            (!shortest || bytes <= poly_constant_term(shortest->stride)))
            shortest = step;
    }
    return shortest;
}

bool window_of(Arena *arena, const Access *access, Window *window) {
    const int64_t constant = poly_constant_term(access->bytes);
    *window = (Window){.like = access->place,
                       .is_stored = access->kind == ACCESS_STORE,
                       .base = poly_shift(arena, access->bytes, -constant),
                       .first = constant,
                       .length = 1,
                       .is_used = {true}};
    APPEND(arena, window->uses, (WindowUse){.access = access, .column = poly_constant(arena, constant)});
    VarList lanes = {0};
    StepList steps = {0};
    FOR_EACH (loop, access->path)
        APPEND(arena, lanes, (*loop)->var);
    FOR_EACH (loop, access->path)
        if (poly_mentions(access->bytes, (*loop)->var))
            APPEND(arena, steps,
                   (Step){.lane = {(*loop)->var, (int)(*loop)->end->integer},
                          .stride = take_stride(arena, window, (*loop)->var, lanes)});

    for (Step *step = next_shortest(steps); step && lengthen_rows(arena, window, step->lane, step->stride);
         step = next_shortest(steps))
        step->is_in_row = true;
    FOR_EACH (step, steps)
        if (!step->is_in_row && !add_side(arena, window, step->lane, step->stride))
            return false;
    return cell_count(window) <= MAX_WINDOW_CELLS;
}

bool runs_along_rows(const Window *window, const Var *lane) {
    return poly_mentions(window->uses.items[0].column, lane);
}

// Whether the two have the same sides, but for the extent of the one at `except`.
static bool are_alike(const Window *left, const Window *right, int except) {
    if (left->like->var != right->like->var || left->like->type != right->like->type ||
        left->is_stored != right->is_stored || left->sides.count != right->sides.count)
        return false;
    for (int i = 0; i < left->sides.count; i++) {
        const Side *a = &left->sides.items[i], *b = &right->sides.items[i];
        if (!poly_equal(a->stride, b->stride) || (!a->stride.count && a->lane != b->lane) ||
            (i != except && a->extent != b->extent))
            return false;
    }
    return true;
}

bool merge_columns(Arena *arena, Window *into, const Window *other) {
    const int64_t size = cell_size(into), first = least_of(into->first, other->first);
    const int64_t end = most_of(into->first + into->length * size, other->first + other->length * size);
    if (!are_alike(into, other, -1) || !poly_equal(into->base, other->base) ||
        (into->first - other->first) % size ||
        end - first > (into->length + other->length) * size + MAX_GAP ||
        cell_count(into) / into->length * (end - first) / size > MAX_WINDOW_CELLS)
        return false;
    const Window before = *into;
    into->first = first;
    into->length = (int)((end - first) / size);
    for (int cell = 0; cell < into->length; cell++) {
        const int64_t mine = cell - (before.first - first) / size, its = cell - (other->first - first) / size;
        into->is_used[cell] = (mine >= 0 && before.is_used[mine]) || (its >= 0 && other->is_used[its]);
    }
    FOR_EACH (window_use, other->uses)
        APPEND(arena, into->uses, *window_use);
    return true;
}

static bool use_same_cells(const Window *left, const Window *right) {
    for (int cell = 0; cell < left->length; cell++)
        if (left->is_used[cell] != right->is_used[cell])
            return false;
    return left->length == right->length;
}

bool merge_rows(Arena *arena, Window *into, const Window *other) {
    if (into->is_stored || !use_same_cells(into, other))
        return false;
    const Poly gap =
        poly_shift(arena, poly_subtract(arena, other->base, into->base), other->first - into->first);
    for (int i = 0; i < into->sides.count; i++) {
        Side *side = &into->sides.items[i];
        const int64_t rows = gap.count && side->stride.count
                                 ? poly_coefficient(gap, side->stride.items) / side->stride.items->coefficient
                                 : 0;
        if (rows <= 0 || rows > side->extent || !are_alike(into, other, i) ||
            !poly_equal(gap, poly_scale(arena, side->stride, rows)))
            continue;
        const int64_t extent = most_of(side->extent, rows + other->sides.items[i].extent);
        if (cell_count(into) / side->extent * extent > MAX_WINDOW_CELLS)
            return false;
        side->extent = (int)extent;
        FOR_EACH (window_use, other->uses) {
            WindowUse moved = *window_use;
            moved.rows[i] = poly_shift(arena, moved.rows[i], rows);
            moved.column = poly_shift(arena, moved.column, into->first - other->first);
            APPEND(arena, into->uses, moved);
        }
        return true;
    }
    return false;
}

Stmt *declare_window(Arena *arena, Window *window) {
    const char *name =
        arena_format(arena, "%s_%s", window->like->var->name, window->is_stored ? "out" : "in");
    Var *registers = new_var(arena, name, window->like->type, STORAGE_LOCAL);
    FOR_EACH (side, window->sides)
        registers->extents[registers->rank++] = side->extent;
    if (window->length > 1)
        registers->extents[registers->rank++] = window->length;
    window->registers = registers;
    return declare(arena, window->uses.items[0].access->stmt->at, registers, NULL);
}

static const Expr *register_at(Arena *arena, const Window *window, ExprList rows, const Expr *cell) {
    if (window->length > 1)
        APPEND(arena, rows, cell);
    return subscripted(arena, window->registers, rows);
}

const Expr *register_for(Arena *arena, const Window *window, const WindowUse *window_use) {
    ExprList rows = {0};
    for (int i = 0; i < window->sides.count; i++)
        APPEND(arena, rows, poly_expr(arena, window_use->rows[i], &type_int));
    Poly cell = {0};
    const Poly bytes = poly_shift(arena, window_use->column, -window->first);
    FOR_EACH (term, bytes) {
        Term cells = *term;
        cells.coefficient /= cell_size(window);
        APPEND(arena, cell, cells);
    }
    return register_at(arena, window, rows, poly_expr(arena, cell, &type_int));
}

// How many cells from `cell` on go in one access. A load may take unused cells between used ones.
static int piece_at(const Window *window, int cell, int width) {
    const int64_t size = cell_size(window);
    for (int count = (int)(width / size); count > 1; count /= 2) {
        if ((window->first + cell * size) % (count * size) || cell + count > window->length)
            continue;
        int used = 0, used_in_half = 0;
        for (int i = 0; i < count; i++) {
            used += window->is_used[cell + i];
            used_in_half += window->is_used[cell + i] && i < count / 2;
        }
        if (window->is_stored ? used == count : used > used_in_half)
            return count;
    }
    return 1;
}

// `repeats` neighbouring accesses of `count` cells each, in the row at `row`.
static Block transfer_pieces(Arena *arena, const Window *window, ExprList rows, Poly row, int cell, int count,
                             int repeats) {
    LaneList lanes = {0};
    const Expr *index = shifted(arena, scaled(arena, add_lane(arena, &lanes, "part", repeats), count), cell);
    const Poly bytes = poly_add(arena, row, poly_scale(arena, poly_of(arena, index), cell_size(window)));
    const Expr *place = place_at(arena, window->like, bytes), *held = register_at(arena, window, rows, index);
    Stmt *stmt = assign(arena, window->uses.items[0].access->stmt->at, window->is_stored ? place : held,
                        window->is_stored ? held : place);
    if (count > 1) {
        stmt->kind = STMT_COPY;
        stmt->bytes = count * (int)cell_size(window);
    }
    return in_lane_loops(arena, block_of(arena, stmt), lanes);
}

static int widest_piece(const Window *window, int width) {
    int widest = 1;
    for (int cell = 0; cell < window->length; cell++)
        widest = (int)most_of(widest, window->is_used[cell] ? piece_at(window, cell, width) : 1);
    return widest * (int)cell_size(window);
}

Block transfer_window(Twin *twin, const Window *window, int *width) {
    Arena *arena = twin->arena;
    LaneList lanes = {0};
    ExprList rows = {0};
    Poly row = window->base;
    FOR_EACH (side, window->sides) {
        const Var *lane = side->stride.count ? copy_var(arena, side->lane) : side->lane;
        Poly distance = {0};
        poly_multiply(arena, side->stride, poly_of_var(arena, lane), &distance);
        row = poly_add(arena, row, distance);
        APPEND(arena, lanes, (Lane){lane, side->extent});
        APPEND(arena, rows, use(arena, lane));
    }
    *width =
        aligned_width(twin, window->like->var, row, (int)cell_size(window), widest_piece(window, *width));
    row = poly_shift(arena, row, window->first);

    Block pieces = {0};
    for (int cell = 0; cell < window->length;) {
        const int count = piece_at(window, cell, *width);
        int end = cell;
        while (end < window->length && window->is_used[end] && piece_at(window, end, *width) == count)
            end += count;
        if (end > cell)
            append_block(arena, &pieces,
                         transfer_pieces(arena, window, rows, row, cell, count, (end - cell) / count));
        cell = end > cell ? end : cell + 1;
    }
    *width = widest_piece(window, *width);
    return in_lane_loops(arena, pieces, lanes);
}
