// Gathers the loads of a stretch of lanes before it and its stores after it, in windows of registers, and
// moves each window in accesses of up to 16 bytes. An element that several lanes read is read once.
//
//     for (x = 0; x < 4; x++) b[i + x] = 2 * a[i + x];
//         =>   load<16>(a_in, &a[i]); for (x...) b_out[x] = 2 * a_in[x]; store<16>(&b[i], b_out);
// Legal when:
//   (1) every lane makes the access;
//   (2) its address is known before the stretch;
//   (3) it passes no access that may touch the same bytes, if one of the two writes;
//   (4) for a wide access, pointer, offset and strides are aligned, by proof or by a launch-time check.
#include "passes/analysis/dependence.h"
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/window.h"

#include <stdlib.h>

enum { LARGE_CONSTANT = 1 << 16 };

typedef struct {
    Twin *twin;
    bool knows_data; // which few twins need
    VarList data;    // the variables that follow from the arrays' contents
} Vectorizer;

// Statements that run straight through, but for branches and lanes.
typedef struct {
    Vectorizer *vectorizer;
    Twin *twin;
    Block block;
    AccessList accesses;
    VarList changing;
    LIST(Window *) windows;
} Stretch;

static bool breaks_stretch(const Stmt *stmt, void *context) {
    (void)context;
    return (is_loop(stmt) && stmt->role != ROLE_LANES) || stmt->kind == STMT_COPY || jumps_out(stmt) ||
           stmt->kind == STMT_BARRIER || (stmt->value && stmt->value->effect == EFFECT_FENCE);
}

static bool is_on_every_lane(const Access *access) {
    return is_unconditional(access) && access->kind != ACCESS_CALL;
}

static bool has_steady_address(const Stretch *stretch, const Access *access) {
    return !poly_mentions_any(access->bytes, stretch->changing) && !has_loaded_address(access->place);
}

static bool is_under_ordered_lane(const Access *access) {
    FOR_EACH (around, access->path)
        if ((*around)->var && (*around)->var->is_ordered)
            return true;
    return false;
}

// Different lanes share no bytes that either writes unless they are ordered, so one lane's order decides.
static bool can_move(const Stretch *stretch, const Access *access) {
    const bool is_store = access->kind == ACCESS_STORE;
    FOR_EACH (other, stretch->accesses) {
        if (other->root != access->root || (!is_store && other->kind == ACCESS_LOAD))
            continue;
        const bool is_output = other->kind == ACCESS_CALL && other->stmt == access->stmt;
        const bool is_passed = is_output || (is_store ? other > access : other < access);
        if (is_under_ordered_lane(other) ||
            (is_passed &&
             !(has_steady_address(stretch, other) && are_distinct(stretch->twin->arena, access, other))))
            return false;
    }
    return true;
}

// Shared memory is read as late as a whole access allows: in a lane loop, if that one only picks the row.
static bool is_better_inside(const Access *access, const Window *window) {
    const Var *outermost = access->path.count ? access->path.items[0]->var : NULL;
    return access->root->storage == STORAGE_SHARED && access->kind == ACCESS_LOAD && outermost &&
           poly_mentions(access->bytes, outermost) && !runs_along_rows(window, outermost);
}

static VarList data_of(Vectorizer *vectorizer) {
    const Twin *twin = vectorizer->twin;
    if (!vectorizer->knows_data) {
        VarList sources = shared_arrays(twin->arena, twin->body);
        FOR_EACH (reach, twin->nest->reaches)
            APPEND(twin->arena, sources, reach->root);
        vectorizer->data = influenced_by(twin->arena, twin->body, sources);
        vectorizer->knows_data = true;
    }
    return vectorizer->data;
}

// Whether nothing in the kernel limits the term: it is a parameter, data or a large constant.
static bool is_unlimited(Vectorizer *vectorizer, const Term *term) {
    if (term->degree != 1)
        return !term->degree && llabs(term->coefficient) >= LARGE_CONSTANT;
    const Expr *atom = term->atoms[0];
    return is_host_value(atom) || reads_memory(atom) || expr_mentions_any(atom, data_of(vectorizer));
}

// Two large terms can cancel, as in `(key - least) * 4`, and overflow once they are multiplied out.
static bool scales_difference(const Expr *expr, void *context) {
    Vectorizer *vectorizer = context;
    for (int i = 0; expr->op == OP_MUL && i < expr->count; i++) {
        const Poly factor = poly_of(vectorizer->twin->arena, expr->operands[i]);
        int large = 0, unlimited = 0;
        bool subtracts = false;
        FOR_EACH (term, factor)
            large += term->degree || is_unlimited(vectorizer, term);
        for (int t = 0; large > 1 && t < factor.count; t++)
            if (is_unlimited(vectorizer, &factor.items[t])) {
                unlimited++;
                subtracts |= factor.items[t].coefficient < 0;
            }
        if (subtracts || unlimited > 1)
            return true;
    }
    return false;
}

// The guard checks that regrouping makes no index overflow, but only where it knows the array's reach.
static const Expr *safe_to_regroup(Vectorizer *vectorizer, const Expr *place) {
    const Twin *twin = vectorizer->twin;
    FOR_EACH (reach, twin->nest->reaches)
        if (reach->root == place->var && reach->spans.count)
            return place;
    if (!find_in_expr(place->operands[0], scales_difference, vectorizer))
        return place;
    return element(twin->arena, place->type, place->var, cast(twin->arena, &type_llong, place->operands[0]),
                   place->count > 1 ? place->operands[1] : NULL);
}

static void add_window(Stretch *stretch, const Access *access) {
    Twin *twin = stretch->twin;
    Window *window = NEW(twin->arena, Window);
    if (!is_on_every_lane(access) || access->root->storage == STORAGE_CONSTANT ||
        !has_steady_address(stretch, access) || !window_of(twin->arena, access, window) ||
        is_better_inside(access, window))
        return;
    if (!can_move(stretch, access)) {
        if (window->length > 1)
            note_missed(twin, PASS_VECTORIZE, 3, access->stmt->at,
                        "an access to `%s` stays narrow: another may touch the same element",
                        access->root->name);
        return;
    }
    window->like = safe_to_regroup(stretch->vectorizer, window->like);
    APPEND(twin->arena, stretch->windows, window);
}

static bool merge_any(Stretch *stretch, bool merge(Arena *, Window *, const Window *)) {
    FOR_EACH (into, stretch->windows)
        FOR_EACH (other, stretch->windows)
            if (into != other && *into && *other && merge(stretch->twin->arena, *into, *other)) {
                *other = NULL;
                return true;
            }
    return false;
}

static void find_windows(Stretch *stretch) {
    Arena *arena = stretch->twin->arena;
    stretch->accesses = collect_accesses(arena, stretch->block);
    collect_written(arena, stretch->block, &stretch->changing);
    VarList inner = {0}, lanes = {0};
    FOR_EACH (stmt, stretch->block) {
        collect_declared(arena, (*stmt)->body, &inner);
        collect_declared(arena, (*stmt)->otherwise, &inner);
    }
    FOR_EACH (access, stretch->accesses)
        FOR_EACH (around, access->path)
            add_var(arena, &lanes, (*around)->var);
    FOR_EACH (var, inner)
        if (!vars_contain(lanes, *var))
            add_var(arena, &stretch->changing, *var);

    FOR_EACH (access, stretch->accesses)
        add_window(stretch, access);
    while (merge_any(stretch, merge_columns) || merge_any(stretch, merge_rows)) {
    }
}

// A lone access gains nothing from a window.
static bool is_worthwhile(const Window *window) {
    return window && (window->length > 1 || window->sides.count);
}

typedef struct {
    const Stretch *stretch;
    const Stmt *stmt;
    bool is_target;
} Site;

static const Expr *use_window(Arena *arena, const Expr *expr, void *context) {
    const Site *site = context;
    FOR_EACH (window, site->stretch->windows)
        for (int i = 0;
             is_worthwhile(*window) && (*window)->is_stored == site->is_target && i < (*window)->uses.count;
             i++) {
            const WindowUse *window_use = &(*window)->uses.items[i];
            if (window_use->access->stmt == site->stmt && same_expr(window_use->access->place, expr))
                return register_for(arena, *window, window_use);
        }
    return expr;
}

static const Stmt *with_windows(const Stretch *stretch, const Stmt *stmt) {
    Arena *arena = stretch->twin->arena;
    if (stmt->role == ROLE_LANES) {
        Block body = {0};
        FOR_EACH (inner, stmt->body)
            APPEND(arena, body, with_windows(stretch, *inner));
        return with_body(arena, stmt, body);
    }
    Stmt *copy = rewrite_header(arena, stmt, use_window, &(Site){stretch, stmt, false});
    if (stmt->target && is_memory(stmt->target)) { // whose subscripts may be loads, but which is not one
        const Expr *operands[2] = {0};
        for (int i = 0; i < stmt->target->count; i++)
            operands[i] =
                rewrite_expr(arena, stmt->target->operands[i], use_window, &(Site){stretch, stmt, false});
        copy->target =
            use_window(arena, with_operands(arena, stmt->target, operands), &(Site){stretch, stmt, true});
    }
    return copy;
}

static int position_of(const Window *window, bool last) {
    int position = window->uses.items[0].access->position;
    FOR_EACH (window_use, window->uses)
        position = (int)(last ? most_of : least_of)(position, window_use->access->position);
    return position;
}

static bool is_clamped(const Window *window) {
    return expr_has_op(window->like, OP_MIN);
}

static void add_transfer(Twin *twin, const Window *window, Block *out) {
    const Access *access = window->uses.items[0].access;
    const int most = twin->recipe.values[VECTORIZE_BYTES];
    int width = most;
    append_block(twin->arena, out, transfer_window(twin, window, &width));
    if (width > access->place->type->size)
        note_applied(twin, PASS_VECTORIZE, access->stmt->at, "`%s` is %s %d bytes at a time",
                     access->root->name, window->is_stored ? "written" : "read", width);
    else if (window->length > 1 && window->is_used[1] && !is_clamped(window) && most > width &&
             twin->recipe.assumes_alignment)
        note_missed(twin, PASS_VECTORIZE, 4, access->stmt->at,
                    "an access to `%s` stays narrow: it is not aligned", access->root->name);
}

static Block vectorize_in(Vectorizer *vectorizer, Block block);

static const Stmt *vectorize_inside(Vectorizer *vectorizer, const Stmt *stmt) {
    Stmt *copy = with_body(vectorizer->twin->arena, stmt, vectorize_in(vectorizer, stmt->body));
    copy->otherwise = vectorize_in(vectorizer, stmt->otherwise);
    return copy;
}

static void vectorize_stretch(Vectorizer *vectorizer, Block block, Block *out) {
    Twin *twin = vectorizer->twin;
    Arena *arena = twin->arena;
    Stretch stretch = {vectorizer, twin, .block = block};
    find_windows(&stretch);
    for (int i = 0; i < block.count; i++) {
        FOR_EACH (window, stretch.windows) {
            if (!is_worthwhile(*window) || position_of(*window, false) != i)
                continue;
            Stmt *declaration = declare_window(arena, *window);
            declaration->role = (*window)->is_stored ? ROLE_NONE : ROLE_WINDOW;
            APPEND(arena, *out, declaration);
            if (!(*window)->is_stored)
                add_transfer(twin, *window, out);
        }
        APPEND(arena, *out, vectorize_inside(vectorizer, with_windows(&stretch, block.items[i])));
        FOR_EACH (window, stretch.windows)
            if (is_worthwhile(*window) && (*window)->is_stored && position_of(*window, true) == i)
                add_transfer(twin, *window, out);
    }
}

static Block vectorize_in(Vectorizer *vectorizer, Block block) {
    Block out = {0};
    int begin = 0;
    for (int i = 0; i <= block.count; i++) {
        if (i < block.count && !find_stmt((Block){block.items + i, 1}, breaks_stretch, NULL))
            continue;
        vectorize_stretch(vectorizer, block_slice(vectorizer->twin->arena, block, begin, i), &out);
        if (i < block.count)
            APPEND(vectorizer->twin->arena, out, vectorize_inside(vectorizer, block.items[i]));
        begin = i + 1;
    }
    return out;
}

// Cuts a lane loop that reads along shared memory into pieces of one access each.
static void split_long_lanes(Arena *arena, const Stmt *loop, Block *out, void *context) {
    (void)context;
    const AccessList accesses =
        loop->role == ROLE_LANES ? collect_accesses(arena, loop->body) : (AccessList){0};
    FOR_EACH (load, accesses) {
        const int count = (int)loop->end->integer, piece = (int)(WIDEST_ACCESS / load->place->type->size);
        if (load->root->storage != STORAGE_SHARED || load->kind != ACCESS_LOAD || count <= piece ||
            count % piece || !poly_steps_by(arena, load->bytes, loop->var, load->place->type->size))
            continue;
        LaneList lanes = {0};
        APPEND(arena, lanes, (Lane){copy_var(arena, loop->var), count / piece});
        APPEND(arena, lanes, (Lane){copy_var(arena, loop->var), piece});
        const Expr *index =
            plus(arena, scaled(arena, use(arena, lanes.items[0].var), piece), use(arena, lanes.items[1].var));
        append_block(
            arena, out,
            in_lane_loops(arena, replace_in_block(arena, loop->body, use(arena, loop->var), index), lanes));
        return;
    }
    APPEND(arena, *out, loop);
}

// The twin has shared arrays of its own, so it can align them as it likes if there is room for the padding.
static Block align_shared_arrays(Arena *arena, Block body) {
    if (shared_bytes(arena, body) > MAX_STATIC_SHARED)
        return body;
    const VarList arrays = shared_arrays(arena, body);
    FOR_EACH (var, arrays)
        if ((*var)->align < WIDEST_ACCESS) {
            Var *aligned = copy_var(arena, *var);
            aligned->align = WIDEST_ACCESS;
            body = rename_var(arena, body, *var, aligned);
        }
    return body;
}

void vectorize(Twin *twin) {
    Arena *arena = twin->arena;
    const Block body = rewrite_stmts(arena, align_shared_arrays(arena, twin->body), split_long_lanes, NULL);
    twin->body = vectorize_in(&(Vectorizer){.twin = twin}, body);
}
