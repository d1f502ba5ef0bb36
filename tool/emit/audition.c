// Prints the functions through which the tuner sees a launch and runs its candidates, as
// runtime/tune/audition.h describes.
#include "runtime/tune/audition.h"
#include "passes/plan/pipeline.h"
#include "passes/tuning/measure.h"
#include "passes/tuning/recipe.h"
#include "passes/tuning/replay.h"
#include "tool/emit/checks.h"

_Static_assert((int)MEASURE_COUNT == (int)CUHONE_MEASURES, "the tuner passes every measure on");

const char *emit_tuning_helpers(Arena *arena) {
    static const char interface[] = {
#include "audition.inc"
    };
    static const char helpers[] = {
#include "tuning.inc"
    };
    return arena_format(arena, "%s\n%s", interface, helpers);
}

static void print_case(const Printer *outer, const Guard *guard, int index, Needs checked) {
    const Choice *choice = &guard->choices.items[index];
    Printer printer = *outer;
    print_line(&printer, "if (cuhone_which == %d) {", index);
    printer.indent++;
    const char *suits = suits_condition(&printer, choice, "cuhone::saves_energy()");
    if (suits) {
        print_line(&printer, "if (cuhone_ask == CUHONE_ASK_SUITS && !(%s))", suits);
        print_line(&printer, "    return \"small\";");
    }
    const char *sides[3];
    Printer fitting = open_twin_branch(&printer, choice->twin, checked, sides);
    check_lookaheads(&fitting, choice->twin);
    print_line(&fitting, "if (cuhone_ask != CUHONE_ASK_LAUNCH)");
    print_line(&fitting, "    return \"twin\";");
    launch_twin(&fitting, choice->twin, guard->twin_names.items[index],
                arena_format(printer.out->arena, "dim3(%s.value(), %s.value(), %s.value())", sides[0],
                             sides[1], sides[2]),
                derived_arguments(&fitting, choice->twin));
    print_line(&printer, "}");
    printer.indent--;
    print_line(&printer, "}");
}

// The pointers of a launch lead to the tuner's copies, so overlaps are checked only when it asks beforehand.
static void emit_ask(Text *out, const Guard *guard) {
    Printer printer =
        open_function(out, guard, "const char *", "_ask", "int cuhone_which, CuhoneAsk cuhone_ask,");
    check_launch(&printer, guard);
    check_points(&printer, guard->nest);
    const Needs checked = common_needs(out->arena, guard->nest);
    check_needs(&printer, checked);
    check_with_cuda(&printer, guard);
    print_line(&printer, "if (cuhone_which == CUHONE_ORIGINAL && cuhone_ask == CUHONE_ASK_LAUNCH) {");
    print_line(&printer, "    const auto cuhone_kernel = %s;", guard->address);
    print_line(&printer, "    cuhone_kernel<<<grid, block, shared, stream>>>(%s);",
               joined(&printer, guard->parameter_names, ",", 12));
    print_line(&printer, "    return cuhone::launched();");
    print_line(&printer, "}");
    print_line(&printer, "if (cuhone_which == CUHONE_ORIGINAL) {");
    Printer inner = printer;
    inner.indent++;
    check_overlaps(&inner, guard->nest, NULL);
    print_line(&printer, "}");
    print_line(&printer, "const char *cuhone_outcome = \"twin\";");
    for (int i = 0; i < guard->choices.count; i++)
        print_case(&printer, guard, i, checked);
    print_line(&printer, "return cuhone_outcome;");
    close_function(&printer);
}

static void print_list(Printer *printer, const char *declarator, StringList items) {
    print_line(printer, "%s[] = {", declarator);
    FOR_EACH (item, items)
        print_line(printer, "    %s,", *item);
    print_line(printer, "    {}};");
}

static void print_candidates(Printer *printer, const Guard *guard) {
    Arena *arena = printer->out->arena;
    StringList items = {0};
    for (int i = 0; i < guard->choices.count; i++) {
        const Choice *choice = &guard->choices.items[i];
        APPEND(arena, items,
               arena_format(arena, "{%s, %s,\n         %s, %d, %d, %d}",
                            quoted(printer, guard->twin_names.items[i]),
                            quoted(printer, describe_recipe(choice->twin)),
                            quoted(printer, spell_recipe(choice->twin)), guard->registers[i],
                            choice->chooser == CHOSEN_BY_MODEL, reorders_sums(choice->twin)));
    }
    print_list(printer, "static const CuhoneCandidate cuhone_candidates", items);
}

// The size of one number, and the bits of its infinity.
static const char *real_format(const Type *type) {
    return type == &type_double                                ? "8, 0x7ff0000000000000"
           : type == &type_float                               ? "4, 0x7f800000"
           : type == &type_half || type == &type_half2         ? "2, 0x7c00"
           : type == &type_bfloat16 || type == &type_bfloat162 ? "2, 0x7f80"
                                                               : "0, 0";
}

static void print_buffers(Printer *printer, const Nest *nest) {
    Arena *arena = printer->out->arena;
    StringList items = {0};
    FOR_EACH (reach, nest->reaches) {
        const BufferUse use = use_of_buffer(arena, nest, reach->root);
        StringList traits = {0};
        if (use.is_read)
            APPEND(arena, traits, "CUHONE_IS_READ");
        if (reach->is_written)
            APPEND(arena, traits, "CUHONE_IS_WRITTEN");
        if (use.is_unordered)
            APPEND(arena, traits, "CUHONE_IS_UNORDERED");
        if (reach->root->symbol)
            APPEND(arena, traits, "CUHONE_IS_SYMBOL");
        APPEND(arena, items,
               arena_format(arena, "cuhone::buffer_of(%s, %s, %s,\n            %s)",
                            quoted(printer, reach->root->name), joined(printer, traits, " |", 12),
                            real_format(use.real), reach_value(printer, reach)));
    }
    print_list(printer, "const CuhoneBuffer cuhone_buffers", items);
}

static void print_arguments(Printer *printer, const Kernel *kernel) {
    Arena *arena = printer->out->arena;
    StringList items = {0};
    FOR_EACH (param, kernel->params)
        if (is_integer((*param)->type))
            APPEND(arena, items,
                   arena_format(arena, "{%s, (long long)%s}", quoted(printer, (*param)->spelling),
                                (*param)->spelling));
    print_list(printer, "const CuhoneArgument cuhone_arguments", items);
}

static const char *measures_value(Printer *printer, const Nest *nest) {
    Arena *arena = printer->out->arena;
    StringList values = {0};
    for (int id = 0; id < MEASURE_COUNT; id++) {
        const Expr *measure = measure_of(arena, nest, id);
        APPEND(arena, values,
               measure ? arena_format(arena, "cuhone::larger(%s.least, 0)", host_value(printer, measure))
                       : "-1");
    }
    return joined(printer, values, ",", 8);
}

void emit_audition(Text *out, const Guard *guard) {
    Arena *arena = out->arena;
    emit_ask(out, guard);
    Printer printer = open_function(out, guard, "void ", "_audition", "");
    print_candidates(&printer, guard);
    print_buffers(&printer, guard->nest);
    print_arguments(&printer, guard->nest->kernel);
    const char *measures = measures_value(&printer, guard->nest);
    print_line(&printer, "const CuhoneAudition cuhone_launch = {");
    print_line(&printer,
               "    CUHONE_AUDITION_VERSION, %s, %s, cuhone_candidates, cuhone_buffers, cuhone_arguments,",
               quoted(&printer, guard->full_name), quoted(&printer, guard->content));
    print_line(&printer, "    {%s}, %d, {}, {}, 0, 0, 0, 0};", measures, is_repeatable(arena, guard->nest));

    StringList arguments = {0};
    APPEND(arena, arguments, "cuhone_which, cuhone_ask, grid, block, shared, cuhone_stream");
    FOR_EACH (name, guard->parameter_names)
        APPEND(arena, arguments, arena_format(arena, "cuhone::moved(%s, cuhone_moves)", *name));
    print_line(&printer, "cuhone::audition(cuhone_launch, grid, block, stream,");
    print_line(&printer, "    [&](int cuhone_which, CuhoneAsk cuhone_ask, const CuhoneMove *cuhone_moves, "
                         "cudaStream_t cuhone_stream) {");
    print_line(&printer, "        (void)cuhone_moves;");
    print_line(&printer, "        return %s_ask(\n                %s);", guard->attempt,
               joined(&printer, arguments, ",", 16));
    print_line(&printer, "    });");
    close_function(&printer);
}
