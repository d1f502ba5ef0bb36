// The cheap checks come first, so that a small launch pays next to nothing.
#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "tool/emit/host.h"
#include "tool/emit/twins.h"

#include <string.h>

enum { LINE_WIDTH = 110 };

static const char *joined(const Printer *printer, StringList items, const char *separator, int column) {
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

static void check_needs(Printer *printer, Needs needs) {
    leave_if_any(printer, conditions(printer, needs, "shape", "!"), "shape");
    leave_if_any(printer, conditions(printer, needs, "range", "!"), "range");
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

static Needs beyond(Arena *arena, Needs needs, Needs checked) {
    Needs rest = {0};
    FOR_EACH (need, needs)
        if (!needs_imply(checked, *need))
            APPEND(arena, rest, *need);
    return rest;
}

static void check_size(Printer *printer, const Guard *guard) {
    Arena *arena = printer->out->arena;
    Needs common = {0};
    FOR_EACH (axis, guard->nest->axes)
        add_need(arena, &common,
                 (Need){.kind = NEED_AT_LEAST, .value = minus(arena, axis->end, axis->begin), .number = 1});
    StringList too_small = conditions(printer, common, NULL, "!"), for_each_twin = {0};
    FOR_EACH (choice, guard->choices) {
        const char *is_worth = joined(printer, conditions(printer, choice->worth, NULL, ""), " &&",
                                      condition_column(printer) + 3);
        const char *is_not = arena_format(arena, "!(%s)", is_worth);
        if (choice->worth.count && !strings_contain(for_each_twin, is_not))
            APPEND(arena, for_each_twin, is_not);
    }
    leave_if_any(printer, too_small, "small");
    if (!for_each_twin.count)
        return;
    print_line(printer, "if (%s)", joined(printer, for_each_twin, " &&", condition_column(printer)));
    print_line(printer, "    return \"small\";");
}

static const char *reach_name(Printer *printer, const Reach *reach, VarList *declared) {
    Arena *arena = printer->out->arena;
    const Var *root = reach->root;
    FOR_EACH (var, *declared)
        if ((*var)->spelling == root->spelling)
            return name_of(printer, *var);
    const char *offsets = NULL;
    FOR_EACH (span, reach->spans) {
        const char *value = root->symbol ? "" : host_value(printer, *span);
        offsets = offsets ? arena_format(arena, "cuhone::hull(%s, %s)", offsets, value) : value;
    }
    Var *var = copy_var(arena, root);
    var->name = arena_format(arena, "%s_reach", root->name);
    APPEND(arena, *declared, var);
    const char *name = bind_var(printer, var);
    if (root->symbol)
        print_line(printer, "const cuhone::Reach %s = cuhone::reach_of_symbol(%s);", name, root->symbol);
    else
        print_line(printer, "const cuhone::Reach %s = {%s, %s};", name, root->spelling,
                   offsets ? offsets : "cuhone::Span::unknown()");
    return name;
}

static void check_overlaps(Printer *printer, const Nest *nest) {
    Arena *arena = printer->out->arena;
    VarList declared = {0};
    StringList overlaps = {0};
    FOR_EACH (pair, nest->separations) {
        const char *first = reach_name(printer, pair->first, &declared),
                   *second = reach_name(printer, pair->second, &declared);
        const char *apart = arena_format(arena, "cuhone::apart(%s, %s)", first, second);
        APPEND(arena, overlaps,
               pair->may_coincide
                   ? arena_format(arena, "!(%s.pointer == %s.pointer || %s)", first, second, apart)
                   : arena_format(arena, "!%s", apart));
    }
    leave_if_any(printer, overlaps, "overlap");
}

static bool is_dynamic_shared(const Expr *expr, void *context) {
    (void)context;
    return expr->var && expr->var->storage == STORAGE_SHARED && !expr->var->type->length;
}

static void launch(Printer *printer, const Twin *twin, const char *name, Needs needs) {
    Arena *arena = printer->out->arena;
    check_needs(printer, needs);
    const char *sides[3];
    for (int d = 0; d < 3; d++) {
        const char *value = host_value(printer, twin->grid[d]);
        sides[d] = bind_var(printer, new_index(arena, arena_format(arena, "blocks_%c", "xyz"[d]), 0));
        print_line(printer, "const cuhone::Span %s = %s;", sides[d], value);
    }
    print_line(printer, "if (!cuhone::is_grid(%s, %s, %s))", sides[0], sides[1], sides[2]);
    print_line(printer, "    return \"shape\";");

    StringList arguments = {0};
    const VarList params = twin_parameters(twin);
    FOR_EACH (param, params)
        APPEND(arena, arguments,
               (*param)->definition
                   ? arena_format(arena, "%s.value()", host_value(printer, use(arena, *param)))
                   : (*param)->spelling);
    const char *shared = find_in_block(twin->body, is_dynamic_shared, NULL) ? "shared" : "0";
    print_line(printer, "cuhone::inherit((const void *)%s, cuhone_original, %s);", name, shared);
    print_line(printer, "%s<<<dim3(%s.value(), %s.value(), %s.value()), dim3(%d, %d, %d), %s, stream>>>(",
               name, sides[0], sides[1], sides[2], twin->block[0], twin->block[1], twin->block[2], shared);
    print_line(printer, "    %s);", joined(printer, arguments, ",", 4 * printer->indent + 4));
    print_line(printer, "return cuhone::launched();");
}

static void choose_twin(Printer *printer, const Guard *guard, Needs checked) {
    Arena *arena = printer->out->arena;
    for (int i = 0; i < guard->choices.count; i++) {
        const Choice *choice = &guard->choices.items[i];
        const Twin *twin = choice->twin;
        const Needs needs =
            beyond(arena, complete_needs(arena, twin->nest, twin->needs, twin_parameters(twin)), checked);
        StringList suits =
            conditions(printer, guard->choices.count > 1 ? choice->worth : (Needs){0}, NULL, "");
        const StringList aligned = conditions(printer, needs, "alignment", "");
        FOR_EACH (condition, aligned)
            APPEND(arena, suits, *condition);
        if (!suits.count) {
            launch(printer, twin, guard->twin_names.items[i], needs);
            return;
        }
        print_line(printer, "if (%s) {", joined(printer, suits, " &&", condition_column(printer)));
        Printer inner = *printer;
        inner.indent++;
        launch(&inner, twin, guard->twin_names.items[i], needs);
        print_line(printer, "}");
    }
    print_line(printer, "return \"alignment\";");
}

static StringList after_shape(Arena *arena, const char *const shape[4], StringList items) {
    StringList list = {0};
    for (int i = 0; i < 4; i++)
        APPEND(arena, list, shape[i]);
    FOR_EACH (item, items)
        APPEND(arena, list, *item);
    return list;
}

static void print_checks(Printer *printer, const Guard *guard, const char *name) {
    Arena *arena = printer->out->arena;
    VarList used = {0};
    collect_vars(arena, guard->nest->body, &used);
    const Needs common = complete_needs(arena, guard->nest, guard->nest->needs, used);
    print_line(printer, "static const bool cuhone_off = cuhone::is_switched_off(%s);", name);
    print_line(printer, "if (cuhone_off)\n        return \"off\";");
    print_line(printer, "if (!cuhone::is_launch(grid, block))\n        return \"shape\";");
    check_size(printer, guard);
    check_needs(printer, common);
    print_line(printer, "static thread_local cuhone::Original cuhone_original;");
    print_line(printer, "if (const char *cuhone_objection =");
    print_line(printer,
               "        cuhone::objection_to((const void *)%s, block, shared, stream, &cuhone_original))",
               guard->address);
    print_line(printer, "    return cuhone_objection;");
    check_overlaps(printer, guard->nest);
    choose_twin(printer, guard, common);
}

void emit_guard(Text *out, const Guard *guard) {
    static const char *const shape[] = {"dim3 grid", "dim3 block", "size_t shared", "cudaStream_t stream"};
    static const char *const shape_names[] = {"grid", "block", "shared", "stream"};
    Arena *arena = out->arena;
    Printer printer = new_printer(out, (Block){0});
    const StringList names = after_shape(arena, shape_names, guard->parameter_names);
    FOR_EACH (name, names)
        APPEND(arena, printer.reserved, *name);
    printer.on_host = true;
    printer.indent = 1;
    Text name = {.arena = arena};
    text_add_literal(&name, guard->name);

    const char *parameters = joined(&printer, after_shape(arena, shape, guard->parameters), ",", 4);
    text_format(out, "static const char *%s_guard(\n    %s) {", guard->attempt, parameters);
    FOR_EACH (parameter, guard->parameter_names)
        text_format(out, "%s(void)%s;", parameter == guard->parameter_names.items ? "\n    " : " ",
                    *parameter);
    print_checks(&printer, guard, text_string(&name));
    text_format(out, "\n}\n\nstatic bool %s(\n    %s) {", guard->attempt, parameters);
    print_line(&printer, "return cuhone::ran_twin(%s, %s_guard(\n        %s));\n}\n", text_string(&name),
               guard->attempt, joined(&printer, names, ",", 8));
}
