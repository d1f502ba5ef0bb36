#include "tool/tune/follow.h"

#include "passes/tuning/recipe.h"
#include "tool/emit/emit.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#define REMARK(contender, remark_kind, ...)                                                                  \
    add_remark((contender)->problem.arena, &(contender)->instance->remarks,                                  \
               (Remark){.kind = (remark_kind), .pass = "profile", .at = (contender)->instance->at},          \
               __VA_ARGS__)

const char *kernel_content(Arena *arena, const Kernel *kernel) {
    Text text = {.arena = arena};
    emit_kernel(&text, kernel, kernel->approximates ? "approximate" : "exact", false);
    return arena_format(arena, "%016" PRIx64, hash_bytes(text.bytes, text.length));
}

Profile current_entries(const Contender *contender, Profile profile) {
    Arena *arena = contender->problem.arena;
    const char *content = profile.count ? kernel_content(arena, contender->problem.nest->kernel) : "";
    Profile current = {0};
    bool has_stale = false;
    FOR_EACH (entry, profile) {
        if (strcmp(entry->kernel, contender->instance->name) != 0)
            continue;
        if (!strcmp(entry->content, content))
            APPEND(arena, current, *entry);
        else
            has_stale = true;
    }
    if (has_stale && !current.count)
        REMARK(contender, REMARK_MISSED,
               "the profile is stale, and was ignored: the kernel or its flags have changed; run `cuhone "
               "tune` again");
    FOR_EACH (entry, current)
        FOR_EACH (timing, entry->candidates)
            if (is_at_fault(timing))
                REMARK(contender, REMARK_WARNING, "on %s, the twin with %s %s, and is not used", entry->card,
                       timing->recipe,
                       timing->bits == CUHONE_BITS_FAILED ? "failed" : "gave other bits than the original");
    return current;
}

// The name is a hash of the code, so it shows whether this is the twin that was measured.
static Twin *rebuild(const Contender *contender, const Problem *problem, const Timing *timing) {
    Twin *twin = build_spelled_twin(problem->arena, problem->nest, problem->settings, timing->spelled);
    return twin && !strcmp(twin_name(contender, twin), timing->twin) ? twin : NULL;
}

static Twin *make_twin(const Problem *problem, const Timing *timing, const void *context) {
    const Contender *contender = context;
    Twin *twin = rebuild(contender, problem, timing);
    if (!twin)
        REMARK(contender, REMARK_MISSED,
               "a stale measurement was ignored: with this cuhone and these options, %s does not give the "
               "twin that was measured; run `cuhone tune` again",
               timing->recipe);
    return twin;
}

static json_t *figure(double value) {
    return value > 0 && isfinite(value) ? json_real(value) : json_null();
}

static void dump_timing(const ProfileEntry *entry, const Timing *timing, Prediction prediction) {
    json_t *line = json_pack(
        "{ss ss sI sI sI sb ss ss si sb so so so so ss?}", "kernel", entry->kernel, "device", entry->card,
        "points", (json_int_t)entry->measures[MEASURE_POINTS], "width",
        (json_int_t)entry->measures[MEASURE_WIDTH], "trips", (json_int_t)entry->measures[MEASURE_TRIPS],
        "aligned", entry->is_aligned, "twin", timing->twin ? timing->twin : "original", "recipe",
        timing->twin ? timing->recipe : "", "registers", timing->registers, "picked", timing->is_picked,
        "seconds", figure(timing->seconds), "joules", figure(timing->joules), "predicted_seconds",
        figure(prediction.seconds), "predicted_joules", figure(prediction.joules), "limit", prediction.limit);
    fputs("// measured: ", stderr);
    json_dumpf(line, stderr, JSON_REAL_PRECISION(4));
    fputc('\n', stderr);
    json_decref(line);
}

static void dump_entry(const Contender *contender, const Problem *planned, const ProfileEntry *entry) {
    Size size;
    const Problem problem = measured_problem(planned, entry, &size);
    dump_timing(entry, &entry->original, predict_original(problem.plain, problem.device, size));
    FOR_EACH (timing, entry->candidates) {
        const Arena mark = *problem.arena;
        Twin *twin = rebuild(contender, planned, timing);
        Nest nest = twin ? *twin->nest : (Nest){0};
        nest.hints = problem.nest->hints;
        if (twin)
            twin->nest = &nest;
        dump_timing(entry, timing,
                    twin ? predict(twin, problem.device, size, timing->registers) : (Prediction){0});
        arena_rewind(problem.arena, mark);
    }
}

ChoiceList measured_choices(const Contender *contender, const Problem *problem, Profile entries) {
    FOR_EACH (entry, entries) {
        if (strings_contain(problem->settings->dumps, "plan"))
            dump_entry(contender, problem, entry);
        if (problem->settings->objective != OBJECTIVE_TIME && !is_metered(entry))
            REMARK(contender, REMARK_MISSED,
                   "the profile has no energy for some launches, so their time decides; "
                   "run `cuhone tune --energy best`");
    }
    const ChoiceList choices = follow_profile(problem, entries, make_twin, contender);
    FOR_EACH (choice, choices)
        if (!choice->twin)
            REMARK(contender, REMARK_MISSED, "no candidate beat the original, which keeps these launches: %s",
                   choice->when);
    return choices;
}
