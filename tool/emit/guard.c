// The cheap checks come first, so that a small launch pays next to nothing.
#include "tool/emit/decide.h"

static bool has_twin_to_run(const Guard *guard) {
    FOR_EACH (choice, guard->choices)
        if (choice->chooser != CHOSEN_FOR_TUNING)
            return true;
    return false;
}

// Its address is then kept for each context.
static bool separates_symbol(const Nest *nest) {
    FOR_EACH (reach, nest->reaches)
        if (reach->root->symbol && is_separated(nest, reach))
            return true;
    return false;
}

static void launch_decided(Printer *printer, const Guard *guard) {
    Arena *arena = printer->out->arena;
    for (int i = 0; i < guard->choices.count; i++) {
        const Twin *twin = guard->choices.items[i].twin;
        if (!twin || guard->choices.items[i].chooser == CHOSEN_FOR_TUNING || first_with_twin(guard, i) != i)
            continue;
        StringList derived = {0};
        while (derived.count < count_derived(twin))
            APPEND(arena, derived, arena_format(arena, "cuhone_decision.derived[%d]", derived.count));
        print_line(printer, "if (cuhone_decision.twin == %d) {", i);
        Printer inner = *printer;
        inner.indent++;
        check_lookaheads(&inner, twin);
        launch_twin(&inner, twin, guard->twin_names.items[i], "cuhone_decision.grid()", derived);
        print_line(printer, "}");
    }
}

// What depends on sizes alone is decided once for each. Pointers and the state of CUDA are checked every
// time.
static void emit_checks(Text *out, const Guard *guard) {
    const bool has_twin = has_twin_to_run(guard), asks_first = asks_for_gpu(guard);
    const bool asks_for_symbols = separates_symbol(guard->nest);
    const StringList key = has_twin ? emit_decide(out, guard) : (StringList){0};
    Printer printer = open_function(out, guard, "CUHONE_FAST const char *", "_guard", "");
    if (has_twin) {
        check_launch(&printer, guard);
        if (asks_first)
            check_with_cuda(&printer, guard);
        print_line(&printer, "static thread_local cuhone::Decisions<%s_decision> cuhone_decisions;",
                   guard->attempt);
        print_line(&printer, "const long long cuhone_key[] = {\n        %s};", joined(&printer, key, ",", 8));
        print_line(
            &printer,
            "const auto &cuhone_decision = cuhone_decisions.recall(cuhone_key, cuhone_original, %s_decide);",
            guard->attempt);
        print_line(&printer, "if (!cuhone::is_twin(cuhone_decision.outcome))");
        print_line(&printer, "    return cuhone_decision.outcome;");
        if (!asks_first && asks_for_symbols)
            check_with_cuda(&printer, guard);
        check_overlaps(&printer, guard->nest, "cuhone_decision.offsets");
        if (!asks_first && !asks_for_symbols)
            check_with_cuda(&printer, guard);
        launch_decided(&printer, guard);
    }
    print_line(&printer, "return \"small\";");
    close_function(&printer);
}

void emit_guard(Text *out, const Guard *guard) {
    emit_checks(out, guard);
    emit_count(out, guard);
    if (guard->content)
        emit_audition(out, guard);

    Printer printer = open_function(out, guard, "CUHONE_OPTIMISED bool ", "", "");
    const char *arguments = passed_on(&printer, guard);
    print_line(&printer, "static cuhone::Site cuhone_site = {sizeof cuhone_site, %s, (const void *)%s, 0};",
               quoted(&printer, guard->full_name), guard->address);
    if (guard->content) {
        print_line(&printer, "if (cuhone::tuner())");
        print_line(&printer, "    %s_audition(%s);", guard->attempt, arguments);
    }
    print_line(&printer, "if (cuhone::wants_work())");
    print_line(&printer, "    %s_count(&cuhone_site, %s);", guard->attempt, arguments);
    print_line(&printer, "return cuhone::ran_twin(%s, &cuhone_site, %s_guard(\n        %s));\n}\n",
               quoted(&printer, guard->name), guard->attempt, arguments);
}
