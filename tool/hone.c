// The way of a file: parse and lift, pin roundings, normalise, plan, try the twins, splice.
#include "tool/hone.h"

#include "passes/plan/pipeline.h"
#include "tool/account.h"
#include "tool/emit/twins.h"
#include "tool/rounding/rounding.h"
#include "tool/tune/choose.h"
#include "tool/tune/profile_file.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>

static void dump(Arena *arena, const Settings *settings, const char *stage, const Kernel *kernel,
                 Block body) {
    if (!strings_contain(settings->dumps, stage))
        return;
    Text text = {.arena = arena};
    emit_dump(&text, body);
    fprintf(stderr, "// %s after %s%s\n\n", kernel->name, stage, text_string(&text));
}

static void dump_after_pass(const Twin *twin, PassId pass) {
    dump(twin->arena, twin->settings, pass_name(pass), twin->nest->kernel, twin->body);
}

static void dump_plan(const Contender *contender) {
    const Settings *settings = contender->problem.settings;
    const Nest *nest = contender->problem.nest;
    FOR_EACH (choice, contender->choices) {
        if (choice->chooser == CHOSEN_FOR_TUNING)
            continue;
        build_twin(contender->problem.arena, nest, settings, choice->twin->recipe, dump_after_pass);
        if (strings_contain(settings->dumps, "plan"))
            fprintf(stderr, "// %s: %s\n", nest->kernel->name, describe_choice(choice->problem, choice));
    }
}

static bool asks_for_approximations(const Toolchain *toolchain) {
    static const char *const options[] = {"use_fast_math", "prec-div", "prec-sqrt", "ftz"};
    FOR_EACH (flag, toolchain->device_flags)
        for (int i = 0; i < COUNT_OF(options); i++)
            if (**flag == '-' && strstr(*flag, options[i]))
                return true;
    return false;
}

// Pinning takes a compile and many runs of ptxas, which a kernel that has no normal form is spared.
static void screen_instance(Arena *arena, Instance *instance) {
    const Arena mark = *arena;
    RemarkList why_not = {0};
    if (normalise(arena, instance->kernel, instance->launches, &why_not)) {
        arena_rewind(arena, mark);
        return;
    }
    FOR_EACH (remark, why_not)
        APPEND(arena, instance->remarks, *remark);
    instance->kernel = NULL;
}

static void plan_instance(Arena *arena, const Request *request, Instance *instance, Profile profile,
                          ContenderList *contenders) {
    const Settings *settings = request->settings;
    const Toolchain *toolchain = request->toolchain;
    Kernel *kernel = NEW(arena, Kernel);
    *kernel = *instance->kernel;
    kernel->approximates = asks_for_approximations(toolchain);
    const Nest *nest = normalise(arena, kernel, instance->launches, &instance->remarks);
    if (!nest)
        return;
    dump(arena, settings, "normal", instance->kernel, nest_as_loops(arena, nest));
    const Contender contender = choose_twins(arena, request, instance, nest, profile);
    if (settings->dumps.count)
        dump_plan(&contender);
    APPEND(arena, *contenders, contender);
}

// Without a profile that can be read, the model plans alone.
static Profile load_profile(Arena *arena, const Settings *settings, RemarkList *remarks) {
    Profile profile = {0};
    const char *mistake = settings->profile ? read_profile(arena, settings->profile, &profile) : NULL;
    if (mistake)
        add_remark(arena, remarks, (Remark){.kind = REMARK_FAULT, .pass = "profile"}, "%s", mistake);
    return profile;
}

// Each twin is accounted for on the GPU that it was planned for. A tuning build's candidates are left out.
static void account_for_choices(const Contender *contender, KernelReport *report) {
    Arena *arena = contender->problem.arena;
    for (int first = 0, end = 0; first < contender->choices.count; first = end) {
        const Choice *lead = &contender->choices.items[first];
        for (end = first; end < contender->choices.count; end++)
            if (contender->choices.items[end].problem->device != lead->problem->device ||
                (contender->choices.items[end].chooser == CHOSEN_FOR_TUNING) !=
                    (lead->chooser == CHOSEN_FOR_TUNING))
                break;
        if (lead->chooser == CHOSEN_FOR_TUNING)
            continue;
        Contender part = {contender->instance,
                          *lead->problem,
                          {contender->choices.items + first, end - first},
                          .resources = {contender->resources.items + first, end - first}};
        part.problem.settings = contender->problem.settings;
        KernelReport account = {0};
        account_for_twins(&part, &account);
        for (int i = 0; i < account.twins.count; i++) {
            TwinReport twin = account.twins.items[i];
            if (lead[i].chooser == CHOSEN_BY_PROFILE) {
                twin.measured_before = (Measurement){lead[i].before->seconds, lead[i].before->joules};
                twin.measured_after = (Measurement){lead[i].after->seconds, lead[i].after->joules};
            }
            APPEND(arena, report->twins, twin);
        }
        FOR_EACH (remark, account.remarks)
            add_remark(arena, &report->remarks, *remark, "%s", remark->message);
    }
}

static const char *all_helpers(Arena *arena, const Settings *settings) {
    const char *helpers = arena_format(arena, "%s\n%s", emit_helpers(), emit_guard_helpers());
    return settings->candidates ? arena_format(arena, "%s\n%s", helpers, emit_tuning_helpers(arena))
                                : helpers;
}

Outcome hone(Arena *arena, const Request *request) {
    // The search frees and takes back megabytes for each candidate. Keep them from going back to the system.
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    Outcome outcome = {0};
    Source *source = parse_source(arena, request, &outcome.remarks);
    if (!source)
        return outcome;
    const InstanceList instances = source_instances(source);
    FOR_EACH (instance, instances)
        if (instance->kernel)
            dump(arena, request->settings, "lift", instance->kernel, instance->kernel->body);
    FOR_EACH (instance, instances)
        if (instance->kernel)
            screen_instance(arena, instance);
    pin_roundings(arena, request, source, instances);

    const Profile profile = load_profile(arena, request->settings, &outcome.remarks);
    ContenderList contenders = {0};
    FOR_EACH (instance, instances)
        if (instance->kernel)
            plan_instance(arena, request, instance, profile, &contenders);
    try_twins(arena, request, source, contenders);

    FOR_EACH (instance, instances) {
        KernelReport report = {.name = instance->name,
                               .at = instance->at,
                               .lacks = instance->lacks,
                               .remarks = instance->remarks};
        FOR_EACH (contender, contenders) {
            if (contender->instance != instance)
                continue;
            if (contender->choices.count)
                instance->code = contender_code(contender, "static", request->toolchain->line_info);
            account_for_original(&contender->problem, &report, &outcome.peaks);
            account_for_choices(contender, &report);
        }
        APPEND(arena, outcome.kernels, report);
    }
    outcome.files = splice(arena, source, instances, all_helpers(arena, request->settings));
    outcome.user_files = source_user_files(source);
    close_source(source);
    return outcome;
}
