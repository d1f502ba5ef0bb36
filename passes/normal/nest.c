#include "passes/ir/walk.h"
#include "passes/normal/steps.h"

static bool is_shared(const Expr *expr, void *context) {
    (void)context;
    return expr->var && expr->var->storage == STORAGE_SHARED;
}

static bool launch_has(const Launch *launch, KnownValue wanted) {
    FOR_EACH (known, launch->arguments)
        if (known->param == wanted.param && known->value == wanted.value)
            return true;
    return false;
}

static Launch common_hints(Arena *arena, LaunchList launches) {
    Launch common = launches.count ? launches.items[0] : (Launch){0};
    FOR_EACH (launch, launches) {
        for (int d = 0; d < 3; d++) {
            common.grid[d] = common.grid[d] == launch->grid[d] ? common.grid[d] : 0;
            common.block[d] = common.block[d] == launch->block[d] ? common.block[d] : 0;
        }
        const Launch before = common;
        common.arguments = (Launch){0}.arguments;
        FOR_EACH (known, before.arguments)
            if (launch_has(launch, *known))
                APPEND(arena, common.arguments, *known);
    }
    return common;
}

static const Var *launch_param(Arena *arena, const char *name, const char *spelling) {
    Var *var = new_var(arena, name, &type_int, STORAGE_PARAM);
    var->spelling = spelling;
    return var;
}

static const Var *launch_extent(Arena *arena, const char *shape, int dimension) {
    return launch_param(arena, arena_format(arena, "%s_%c", shape, "xyz"[dimension]),
                        arena_format(arena, "(int)%s.%c", shape, "xyz"[dimension]));
}

Ranges nest_ranges(Arena *arena, const Nest *nest) {
    Ranges ranges = {0};
    FOR_EACH (axis, nest->axes)
        add_range(arena, &ranges, axis->var, axis->begin, axis->end);
    for (int d = 0; nest->is_cooperative && d < 3; d++)
        add_range(arena, &ranges, nest->block_index[d], int_const(arena, 0), use(arena, nest->grid[d]));
    return ranges;
}

Block nest_as_loops(Arena *arena, const Nest *nest) {
    Block body = nest->body;
    FOR_EACH (axis, nest->axes)
        body = block_of(arena, counted_loop(arena, (Location){0}, axis->var, axis->begin, axis->end, body));
    for (int d = 0; nest->is_cooperative && d < 3; d++)
        body = block_of(arena, counted_loop(arena, (Location){0}, nest->block_index[d], int_const(arena, 0),
                                            use(arena, nest->grid[d]), body));
    return body;
}

const Nest *normalise(Arena *arena, const Kernel *kernel, LaunchList launches, RemarkList *remarks) {
    Nest *nest = NEW(arena, Nest);
    nest->kernel = kernel;
    nest->hints = common_hints(arena, launches);
    nest->body = remove_dead_code(arena, kernel->body);
    nest->is_cooperative = find_kind(nest->body, STMT_BARRIER) || find_in_block(nest->body, is_shared, NULL);
    if (nest->is_cooperative)
        choose_block_shape(arena, nest, launches);
    if (!is_free_of_identity(arena, nest, remarks))
        return NULL;
    if (nest->is_cooperative)
        nest->hiding_constants = find_hidden_constants(arena, nest);
    nest->dynamic_bytes = launch_param(arena, "shared_bytes", "(int)shared");
    for (int d = 0; d < 3; d++) {
        nest->grid[d] = launch_extent(arena, "grid", d);
        nest->block[d] = launch_extent(arena, "block", d);
        if (nest->is_cooperative)
            add_need(arena, &nest->needs,
                     (Need){.kind = NEED_SHAPE,
                            .value = use(arena, nest->block[d]),
                            .number = nest->hints.block[d]});
    }

    nest->body = propagate_all(arena, split_variables(arena, nest->body));
    find_axes(arena, nest);
    if (nest->is_cooperative)
        nest->body = propagate_all(arena, unroll_tree_loops(arena, propagate_all(arena, nest->body)));
    nest->body = remove_dead_code(arena, nest->body);
    count_loops(arena, nest);
    nest->body = remove_dead_code(arena, drop_cancelled_terms(arena, propagate_all(arena, nest->body)));
    if (!nest->is_cooperative)
        find_domain(arena, nest);
    if (!suits_its_shape(arena, nest, remarks) || !settle_races(arena, nest, remarks))
        return NULL;
    find_overlaps(arena, nest);
    guess_arguments(arena, nest);
    return nest;
}
