#include "tool/emit/decide.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"

#include <string.h>

typedef struct {
    Arena *arena;
    VarList vars;      // the launch's own integers and pointers
    int64_t alignment; // the most that a pointer needs
    bool saves_energy; // some choice depends on it
    int derived;       // the most that a twin has
} Inputs;

static bool is_offered(const Choice *choice) {
    return choice->chooser != CHOSEN_FOR_TUNING;
}

bool asks_for_gpu(const Guard *guard) {
    FOR_EACH (choice, guard->choices) {
        const Audience audience = choice->audience;
        if (is_offered(choice) &&
            (audience.card || audience.least_architecture || audience.next_architecture))
            return true;
    }
    return false;
}

int first_with_twin(const Guard *guard, int choice) {
    const char *const *names = guard->twin_names.items;
    for (int i = 0; i < choice && names[choice]; i++)
        if (names[i] && is_offered(&guard->choices.items[i]) && !strcmp(names[i], names[choice]))
            return i;
    return choice;
}

int count_derived(const Twin *twin) {
    const VarList params = twin_parameters(twin);
    int count = twin->dynamic_bytes != NULL;
    FOR_EACH (param, params)
        count += (*param)->definition != NULL;
    return count;
}

static bool add_inputs(const Expr *expr, void *context) {
    Inputs *inputs = context;
    if (expr->var && expr->var->definition)
        find_in_expr(expr->var->definition, add_inputs, inputs);
    else if (expr->var)
        add_var(inputs->arena, &inputs->vars, expr->var);
    return false;
}

static void add_inputs_of_needs(Inputs *inputs, Needs needs) {
    FOR_EACH (need, needs) {
        find_in_expr(need->value, add_inputs, inputs);
        find_in_expr(need->other, add_inputs, inputs);
        if (need->kind == NEED_ALIGNED)
            inputs->alignment = most_of(inputs->alignment, need->number);
    }
}

// Each parameter that the launcher derives has a need, which leads to what it is derived from.
static Inputs find_inputs(Arena *arena, const Guard *guard, Needs common) {
    Inputs inputs = {.arena = arena};
    FOR_EACH (axis, guard->nest->axes) {
        find_in_expr(axis->begin, add_inputs, &inputs);
        find_in_expr(axis->end, add_inputs, &inputs);
    }
    add_inputs_of_needs(&inputs, common);
    FOR_EACH (reach, guard->nest->reaches)
        FOR_EACH (span, reach->spans)
            if (!reach->root->symbol && is_separated(guard->nest, reach))
                find_in_expr(*span, add_inputs, &inputs);
    FOR_EACH (choice, guard->choices) {
        if (!is_offered(choice))
            continue;
        add_inputs_of_needs(&inputs, choice->worth);
        inputs.saves_energy |= choice->audience.saves_energy;
        if (!choice->twin)
            continue;
        add_inputs_of_needs(&inputs, own_needs(choice->twin, common));
        for (int d = 0; d < 3; d++)
            find_in_expr(choice->twin->grid[d], add_inputs, &inputs);
        inputs.derived = (int)most_of(inputs.derived, count_derived(choice->twin));
    }
    return inputs;
}

static StringList key_values(const Guard *guard, const Inputs *inputs) {
    Arena *arena = inputs->arena;
    StringList key = {0};
    FOR_EACH (var, inputs->vars)
        APPEND(arena, key,
               (*var)->type->kind == TYPE_POINTER
                   ? arena_format(arena, "cuhone::key_of((uintptr_t)%s %% %d)", (*var)->spelling,
                                  (int)inputs->alignment)
                   : arena_format(arena, "cuhone::key_of(%s)", (*var)->spelling));
    if (inputs->saves_energy)
        APPEND(arena, key, "cuhone::saves_energy()");
    if (asks_for_gpu(guard) || !key.count)
        APPEND(arena, key, "cuhone_original.device");
    return key;
}

static void take_twin(Printer *printer, const Guard *guard, int index, Needs common) {
    const Twin *twin = guard->choices.items[index].twin;
    const char *sides[3];
    Printer fitting = open_twin_branch(printer, twin, common, sides);
    const StringList derived = derived_arguments(&fitting, twin);
    for (int i = 0; i < derived.count; i++)
        print_line(&fitting, "cuhone_decision->derived[%d] = %s;", i, derived.items[i]);
    print_line(&fitting, "return cuhone_decision->take(%d, %s, %s, %s);", first_with_twin(guard, index),
               sides[0], sides[1], sides[2]);
    print_line(printer, "}");
}

// A twin whose needs fail leaves the launch to the next.
static void print_choices(Printer *printer, const Guard *guard, Needs common, const char *saves_energy) {
    print_line(printer, "const char *cuhone_outcome = \"small\";");
    for (int i = 0; i < guard->choices.count; i++) {
        const Choice *choice = &guard->choices.items[i];
        if (!is_offered(choice))
            continue;
        const char *suits = suits_condition(printer, choice, saves_energy);
        if (suits)
            print_line(printer, "if (%s) {", suits);
        else
            print_line(printer, "{");
        Printer inner = *printer;
        inner.indent++;
        if (choice->twin)
            take_twin(&inner, guard, i, common);
        else
            print_line(&inner, "return \"profile\";");
        print_line(printer, "}");
    }
    print_line(printer, "return cuhone_outcome;");
}

StringList emit_decide(Text *out, const Guard *guard) {
    Arena *arena = out->arena;
    const Nest *nest = guard->nest;
    const Needs common = common_needs(arena, nest);
    const Inputs inputs = find_inputs(arena, guard, common);
    const StringList key = key_values(guard, &inputs);
    text_format(out, "typedef cuhone::Decision<%d, %d, %d> %s_decision;\n\n", key.count,
                (int)most_of(nest->reaches.count, 1), (int)most_of(inputs.derived, 1), guard->attempt);
    text_format(out, "static __attribute__((noinline)) CUHONE_FAST const char *%s_decide(\n", guard->attempt);
    text_format(out, "    %s_decision *cuhone_decision, const cuhone::Original &%s) {", guard->attempt,
                asks_for_gpu(guard) ? "cuhone_original" : "");
    Printer printer = host_printer(out);
    for (int i = 0; i < inputs.vars.count; i++)
        print_line(&printer, "const cuhone::Span %s = cuhone_decision->key[%d];",
                   bind_var(&printer, inputs.vars.items[i]), i);
    check_points(&printer, nest);
    check_size(&printer, guard);
    check_needs(&printer, common);
    for (int i = 0; i < nest->reaches.count; i++)
        if (!nest->reaches.items[i].root->symbol && is_separated(nest, &nest->reaches.items[i]))
            print_line(&printer, "cuhone_decision->offsets[%d] = %s;", i,
                       offsets_value(&printer, &nest->reaches.items[i]));
    print_choices(&printer, guard, common,
                  arena_format(arena, "cuhone_decision->key[%d]", inputs.vars.count));
    close_function(&printer);
    return key;
}
