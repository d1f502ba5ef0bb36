#include "tool/emit/checks.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"

#include <string.h>

enum { LINE_WIDTH = 110 };

const char *joined(const Printer *printer, StringList items, const char *separator, int column) {
    Text text = {.arena = printer->out->arena};
    int width = column;
    FOR_EACH (item, items) {
        const int length = (int)strlen(*item) + (int)strlen(separator) + 1;
        const bool wraps = width + length > LINE_WIDTH;
        if (item != items.items)
            text_format(&text, "%s%s%*s", separator, wraps ? "\n" : " ", wraps ? column : 0, "");
        text_add(&text, *item);
        width = (wraps ? column : width) + length;
    }
    return text_string(&text);
}

const char *quoted(const Printer *printer, const char *string) {
    Text text = {.arena = printer->out->arena};
    text_add_literal(&text, string);
    return text_string(&text);
}

static StringList after_shape(Arena *arena, const char *const shape[4], StringList items) {
    StringList list = {0};
    for (int i = 0; i < 4; i++)
        APPEND(arena, list, shape[i]);
    FOR_EACH (item, items)
        APPEND(arena, list, *item);
    return list;
}

static StringList all_names(Arena *arena, const Guard *guard) {
    static const char *const shape[] = {"grid", "block", "shared", "stream"};
    return after_shape(arena, shape, guard->parameter_names);
}

Printer open_function(Text *out, const Guard *guard, const char *result, const char *suffix,
                      const char *leading) {
    static const char *const shape[] = {"dim3 grid", "dim3 block", "size_t shared", "cudaStream_t stream"};
    Arena *arena = out->arena;
    Printer printer = host_printer(out);
    text_format(out, "static %s%s%s(%s\n    %s) {", result, guard->attempt, suffix, leading,
                joined(&printer, after_shape(arena, shape, guard->parameters), ",", 4));
    const StringList names = all_names(arena, guard);
    FOR_EACH (name, names) {
        APPEND(arena, printer.reserved, *name);
        if (*suffix)
            text_format(out, "%s(void)%s;", name == names.items ? "\n    " : " ", *name);
    }
    return printer;
}

void close_function(const Printer *printer) {
    text_add(printer->out, "\n}\n\n");
}

const char *passed_on(const Printer *printer, const Guard *guard) {
    return joined(printer, all_names(printer->out->arena, guard), ",", 4 * printer->indent + 4);
}

// Inside the parenthesis of an `if`.
static int condition_column(const Printer *printer) {
    return 4 * printer->indent + (int)strlen("if (");
}

static void leave_if_any(Printer *printer, StringList failures, const char *outcome) {
    if (!failures.count)
        return;
    print_line(printer, "if (%s)", joined(printer, failures, " ||", condition_column(printer)));
    print_line(printer, "    return \"%s\";", outcome);
}

static const char *outcome_of(NeedKind kind) {
    return kind == NEED_SHAPE || kind == NEED_DIVISIBLE    ? "shape"
           : kind == NEED_MULTIPLE || kind == NEED_ALIGNED ? "alignment"
                                                           : "range";
}

static StringList conditions(Printer *printer, Needs needs, const char *outcome, const char *prefix) {
    Arena *arena = printer->out->arena;
    StringList list = {0};
    FOR_EACH (need, needs)
        if (!outcome || !strcmp(outcome_of(need->kind), outcome))
            APPEND(arena, list, arena_format(arena, "%s%s", prefix, host_condition(printer, need)));
    return list;
}

// The needs, and that every parameter which they or the launch derive is an int.
static Needs complete_needs(Arena *arena, const Nest *nest, Needs needs, VarList params) {
    VarList derived = {0};
    FOR_EACH (axis, nest->axes) {
        collect_derived(arena, axis->begin, &derived);
        collect_derived(arena, axis->end, &derived);
    }
    FOR_EACH (need, needs)
        collect_derived(arena, need->value, &derived);
    FOR_EACH (param, params)
        collect_derived(arena, use(arena, *param), &derived);
    FOR_EACH (var, derived)
        add_need(arena, &needs, (Need){.kind = NEED_FITS, .value = use(arena, *var), .number = 4});
    return needs;
}

Needs common_needs(Arena *arena, const Nest *nest) {
    VarList used = {0};
    collect_vars(arena, nest->body, &used);
    return complete_needs(arena, nest, nest->needs, used);
}

Needs own_needs(const Twin *twin, Needs common) {
    const Needs all = complete_needs(twin->arena, twin->nest, twin->needs, twin_parameters(twin));
    Needs rest = {0};
    FOR_EACH (need, all)
        if (!needs_imply(common, *need))
            APPEND(twin->arena, rest, *need);
    return rest;
}

void check_launch(Printer *printer, const Guard *guard) {
    print_line(printer, "static const bool cuhone_off = cuhone::is_switched_off(%s);",
               quoted(printer, guard->name));
    print_line(printer, "if (cuhone_off)\n        return \"off\";");
    print_line(printer, "if (!cuhone::is_launch(grid, block))\n        return \"shape\";");
    print_line(printer, "static thread_local cuhone::Original cuhone_original;");
}

void check_points(Printer *printer, const Nest *nest) {
    Arena *arena = printer->out->arena;
    Needs has_points = {0};
    FOR_EACH (axis, nest->axes)
        add_need(arena, &has_points,
                 (Need){.kind = NEED_AT_LEAST, .value = minus(arena, axis->end, axis->begin), .number = 1});
    leave_if_any(printer, conditions(printer, has_points, NULL, "!"), "small");
}

void check_size(Printer *printer, const Guard *guard) {
    Arena *arena = printer->out->arena;
    StringList for_each_twin = {0};
    FOR_EACH (choice, guard->choices) {
        if (!choice->twin || choice->chooser == CHOSEN_FOR_TUNING)
            continue;
        if (!choice->worth.count)
            return;
        const char *is_not = arena_format(arena, "!(%s)",
                                          joined(printer, conditions(printer, choice->worth, NULL, ""), " &&",
                                                 condition_column(printer) + 3));
        if (!strings_contain(for_each_twin, is_not))
            APPEND(arena, for_each_twin, is_not);
    }
    print_line(printer, "if (%s)", joined(printer, for_each_twin, " &&", condition_column(printer)));
    print_line(printer, "    return \"small\";");
}

void check_needs(Printer *printer, Needs needs) {
    leave_if_any(printer, conditions(printer, needs, "shape", "!"), "shape");
    leave_if_any(printer, conditions(printer, needs, "range", "!"), "range");
}

void check_with_cuda(Printer *printer, const Guard *guard) {
    print_line(printer, "if (const char *cuhone_objection =");
    print_line(printer,
               "        cuhone::objection_to((const void *)%s, block, shared, stream, &cuhone_original))",
               guard->address);
    print_line(printer, "    return cuhone_objection;");
}

const char *offsets_value(Printer *printer, const Reach *reach) {
    const char *offsets = NULL;
    FOR_EACH (span, reach->spans) {
        const char *value = host_value(printer, *span);
        offsets = offsets ? arena_format(printer->out->arena, "cuhone::hull(%s, %s)", offsets, value) : value;
    }
    return offsets ? offsets : "cuhone::Span::unknown()";
}

const char *reach_value(Printer *printer, const Reach *reach) {
    Arena *arena = printer->out->arena;
    return reach->root->symbol
               ? arena_format(arena, "cuhone::reach_of_symbol(%s)", reach->root->symbol)
               : arena_format(arena, "{%s, %s}", reach->root->spelling, offsets_value(printer, reach));
}

static const char *new_name(Printer *printer, const Var *root, const char *suffix) {
    Arena *arena = printer->out->arena;
    return bind_var(printer, new_index(arena, arena_format(arena, "%s_%s", root->name, suffix), 0));
}

static const char *declare_reach(Printer *printer, const Reach *reach, const char *offsets, int index) {
    Arena *arena = printer->out->arena;
    const Var *root = reach->root;
    const char *value = NULL;
    if (root->symbol) {
        const char *known = new_name(printer, root, "symbol");
        print_line(printer, "static thread_local cuhone::Symbol %s;", known);
        value = arena_format(arena, "cuhone::reach_of_symbol(%s, cuhone_original, &%s)", root->symbol, known);
    } else {
        value = offsets ? arena_format(arena, "{%s, %s[%d]}", root->spelling, offsets, index)
                        : reach_value(printer, reach);
    }
    const char *name = new_name(printer, root, "reach");
    print_line(printer, "const cuhone::Reach %s = %s;", name, value);
    return name;
}

bool is_separated(const Nest *nest, const Reach *reach) {
    FOR_EACH (pair, nest->separations)
        if (pair->first->root == reach->root || pair->second->root == reach->root)
            return true;
    return false;
}

static int index_of(const Nest *nest, const Reach *reach) {
    for (int i = 0; i < nest->reaches.count; i++)
        if (nest->reaches.items[i].root == reach->root)
            return i;
    internal_fault("`%s` is kept apart, but has no reach", reach->root->name);
}

void check_overlaps(Printer *printer, const Nest *nest, const char *offsets) {
    Arena *arena = printer->out->arena;
    const char **names = NEW_ARRAY(arena, const char *, nest->reaches.count);
    for (int i = 0; i < nest->reaches.count; i++)
        if (is_separated(nest, &nest->reaches.items[i]))
            names[i] = declare_reach(printer, &nest->reaches.items[i], offsets, i);
    StringList overlaps = {0};
    FOR_EACH (pair, nest->separations) {
        const char *first = names[index_of(nest, pair->first)], *second = names[index_of(nest, pair->second)];
        const char *apart = arena_format(arena, "cuhone::apart(%s, %s)", first, second);
        APPEND(arena, overlaps,
               pair->may_coincide
                   ? arena_format(arena, "!(%s.pointer == %s.pointer || %s)", first, second, apart)
                   : arena_format(arena, "!%s", apart));
    }
    leave_if_any(printer, overlaps, "overlap");
}

void check_lookaheads(Printer *printer, const Twin *twin) {
    Arena *arena = printer->out->arena;
    StringList failures = {0};
    FOR_EACH (reach, twin->lookaheads) {
        const char *failure = arena_format(arena, "!cuhone::exists(%s)", reach_value(printer, reach));
        if (!strings_contain(failures, failure))
            APPEND(arena, failures, failure);
    }
    leave_if_any(printer, failures, "range");
}

const char *suits_condition(Printer *printer, const Choice *choice, const char *saves_energy) {
    Arena *arena = printer->out->arena;
    const Audience audience = choice->audience;
    StringList all = conditions(printer, choice->worth, NULL, "");
    if (audience.saves_energy)
        APPEND(arena, all, saves_energy);
    if (audience.least_architecture)
        APPEND(arena, all,
               arena_format(arena, "cuhone_original.architecture() >= %d", audience.least_architecture));
    if (audience.next_architecture)
        APPEND(arena, all,
               arena_format(arena, "cuhone_original.architecture() < %d", audience.next_architecture));
    if (audience.card)
        APPEND(arena, all,
               arena_format(arena, "cuhone::runs_on(%s, cuhone_original)", quoted(printer, audience.card)));
    return all.count ? joined(printer, all, " &&", condition_column(printer)) : NULL;
}

StringList derived_arguments(Printer *printer, const Twin *twin) {
    Arena *arena = printer->out->arena;
    StringList values = {0};
    const VarList params = twin_parameters(twin);
    FOR_EACH (param, params)
        if ((*param)->definition)
            APPEND(arena, values, arena_format(arena, "%s.value()", host_value(printer, use(arena, *param))));
    if (twin->dynamic_bytes)
        APPEND(arena, values, arena_format(arena, "(%s).value()", host_value(printer, twin->dynamic_bytes)));
    return values;
}

void launch_twin(Printer *printer, const Twin *twin, const char *name, const char *grid, StringList derived) {
    StringList arguments = {0};
    const VarList params = twin_parameters(twin);
    int next = 0;
    FOR_EACH (param, params)
        APPEND(printer->out->arena, arguments,
               (*param)->definition ? derived.items[next++] : (*param)->spelling);
    const char *shared = twin->dynamic_bytes                 ? derived.items[next]
                         : is_int(dynamic_bytes_of(twin), 0) ? "0"
                                                             : "shared";
    print_line(printer, "static thread_local cuhone::Heir cuhone_heir;");
    print_line(printer, "return cuhone::launch(%s, &cuhone_heir, cuhone_original,", name);
    print_line(printer, "    %s, dim3(%d, %d, %d), %s, stream%s", grid, twin->block[0], twin->block[1],
               twin->block[2], shared, arguments.count ? "," : "");
    print_line(printer, "    %s);", joined(printer, arguments, ",", 4 * printer->indent + 4));
}

Printer open_twin_branch(Printer *printer, const Twin *twin, Needs common, const char *sides[3]) {
    static const char *const outcomes[] = {"alignment", "range", "shape"};
    Arena *arena = printer->out->arena;
    const Needs needs = own_needs(twin, common);
    StringList failures[COUNT_OF(outcomes)];
    for (int i = 0; i < COUNT_OF(outcomes); i++)
        failures[i] = conditions(printer, needs, outcomes[i], "!");
    for (int d = 0; d < 3; d++) {
        const char *value = host_value(printer, twin->grid[d]);
        sides[d] = bind_var(printer, new_index(arena, arena_format(arena, "blocks_%c", "xyz"[d]), 0));
        print_line(printer, "const cuhone::Span %s = %s;", sides[d], value);
    }
    APPEND(arena, failures[COUNT_OF(outcomes) - 1],
           arena_format(arena, "!cuhone::is_grid(%s, %s, %s)", sides[0], sides[1], sides[2]));

    const char *lead = "";
    for (int i = 0; i < COUNT_OF(outcomes); i++) {
        if (!failures[i].count)
            continue;
        print_line(printer, "%sif (%s) {", lead,
                   joined(printer, failures[i], " ||", condition_column(printer) + (int)strlen(lead)));
        print_line(printer, "    cuhone_outcome = \"%s\";", outcomes[i]);
        lead = "} else ";
    }
    print_line(printer, "} else {");
    Printer inner = *printer;
    inner.indent++;
    return inner;
}
