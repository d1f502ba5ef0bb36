#include "tool/trial.h"

#include "passes/ir/walk.h"
#include "passes/plan/pipeline.h"
#include "tool/emit/twins.h"
#include "tool/erratum.h"
#include "tool/rounding/rounding.h"

#include <string.h>

// A few spilled words, mostly at the edge, cost less than the blocks that they make room for.
enum { TOLERATED_SPILL_BYTES = 128 };

static const char *hashed_name(const Contender *contender, const char *role, const char *content) {
    Arena *arena = contender->problem.arena;
    const char *text = arena_format(arena, "%s %s", contender->instance->mangled, content);
    return arena_format(arena, "%s_%s_%08x", contender->problem.nest->kernel->name, role,
                        (unsigned)(hash_bytes(text, strlen(text)) >> 32));
}

const char *twin_name(const Contender *contender, const Twin *twin) {
    Text text = {.arena = twin->arena};
    emit_twin(&text, twin, "", false);
    return hashed_name(contender, "honed", text_string(&text));
}

const char *contender_code(const Contender *contender, const char *linkage, bool line_marks) {
    Arena *arena = contender->problem.arena;
    Instance *instance = contender->instance;
    instance->attempt = hashed_name(contender, "try", "");
    Guard guard = {.name = contender->problem.nest->kernel->name,
                   .address = instance->address,
                   .attempt = instance->attempt,
                   .parameters = instance->parameters,
                   .parameter_names = instance->parameter_names,
                   .nest = contender->problem.nest,
                   .choices = contender->choices};
    Text code = {.arena = arena};
    FOR_EACH (choice, contender->choices) {
        const char *name = twin_name(contender, choice->twin);
        if (!strings_contain(guard.twin_names, name)) {
            text_format(&code, "// cuhone: %s, %s\n%s ", guard.name, describe_recipe(choice->twin), linkage);
            emit_twin(&code, choice->twin, name, line_marks);
            text_add(&code, "\n");
        }
        APPEND(arena, guard.twin_names, name);
    }
    emit_guard(&code, &guard);
    return text_string(&code);
}

typedef struct {
    Arena *arena;
    const Request *request;
    const Source *source;
    Target target;
} Trial;

static bool adds_fusing(const Expr *expr, void *context) {
    (void)context;
    return expr->op == OP_ADD_FUSING;
}

static void drop(Contender *contender, RemarkKind kind, const char *message) {
    add_remark(contender->problem.arena, &contender->instance->remarks,
               (Remark){.kind = kind, .pass = "plan", .at = contender->instance->at}, "%s", message);
}

static Resources resources_of(const Assembly *assembly, const char *entry) {
    FOR_EACH (resources, assembly->resources)
        if (!strcmp(resources->entry, entry))
            return *resources;
    internal_fault("ptxas says nothing of %s", entry);
}

static void keep_faithful(const Trial *trial, Contender *contender, const char *ptx,
                          const Assembly *assembly) {
    const ChoiceList choices = contender->choices;
    contender->choices.count = contender->resources.count = 0;
    FOR_EACH (choice, choices) {
        const char *name = twin_name(contender, choice->twin);
        if (find_in_block(choice->twin->body, adds_fusing, NULL) &&
            !twin_fuses_alike(trial->arena, trial->request->toolchain, trial->target, ptx, name)) {
            drop(contender, REMARK_MISSED,
                 "a twin was dropped: nvcc would round it differently from the original");
            continue;
        }
        if (meets_ptxas_erratum(trial->arena, ptx, name)) {
            drop(contender, REMARK_MISSED,
                 "a twin was dropped: ptxas can lose the sign in its nested min or max of a negated int");
            continue;
        }
        APPEND(trial->arena, contender->choices, *choice);
        APPEND(trial->arena, contender->resources, resources_of(assembly, name));
    }
}

// A failure is narrowed down to one kernel, so that the others keep their twins.
static void compile(const Trial *trial, ContenderList contenders) {
    Arena *arena = trial->arena;
    const Toolchain *toolchain = trial->request->toolchain;
    Text code = {.arena = arena};
    StringList entries = {0}, flags = {0};
    text_format(&code, "%s\n%s\n", emit_helpers(), emit_guard_helpers());
    FOR_EACH (contender, contenders) {
        text_add(&code, contender->choices.count ? contender_code(contender, "extern \"C\"", false) : "");
        FOR_EACH (choice, contender->choices)
            if (!strings_contain(entries, twin_name(contender, choice->twin)))
                APPEND(arena, entries, twin_name(contender, choice->twin));
    }
    if (!entries.count)
        return;
    APPEND(arena, flags, "-lineinfo");
    APPEND(arena, flags, "-w"); // nothing calls the guards here
    const DeviceCompile compiled =
        compile_to_ptx(arena, toolchain, trial->target, trial->request->source,
                       shield_from_macros(arena, trial->source, text_string(&code)), flags);
    const Assembly assembly = compiled.ok
                                  ? assemble_ptx(arena, toolchain, trial->target, compiled.ptx, entries)
                                  : (Assembly){.log = compiled.log};
    const int half = contenders.count / 2;
    if (assembly.ok) {
        FOR_EACH (contender, contenders)
            keep_faithful(trial, contender, compiled.ptx, &assembly);
    } else if (half) {
        compile(trial, (ContenderList){contenders.items, half});
        compile(trial, (ContenderList){contenders.items + half, contenders.count - half});
    } else {
        const char *error = strstr(assembly.log, "error") ? strstr(assembly.log, "error") : assembly.log;
        drop(contenders.items, REMARK_FAULT,
             arena_format(arena, "a twin does not compile for %s: %.*s", trial->target.name,
                          (int)strcspn(error, "\n"), error));
        contenders.items->choices.count = 0;
    }
}

// Lets ptxas have more registers for the twins that spill. Returns whether there was one.
static bool relieve_spills(Contender *contender) {
    bool is_changed = false;
    for (int i = 0; i < contender->choices.count && !contender->problem.settings->is_set[REMAP_RESIDENT];
         i++) {
        int *resident = &contender->choices.items[i].twin->recipe.values[REMAP_RESIDENT];
        if (contender->resources.items[i].spill_bytes > TOLERATED_SPILL_BYTES && *resident > 1) {
            *resident = *resident / 2;
            is_changed = true;
        }
    }
    return is_changed;
}

static void keep_gainful(Contender *contender) {
    const Contender tried = *contender;
    Arena *arena = tried.problem.arena;
    contender->choices.count = contender->resources.count = 0;
    for (int i = 0; i < tried.choices.count; i++) {
        const Resources resources = tried.resources.items[i];
        Choice choice = tried.choices.items[i];
        const bool spills =
            resources.spill_bytes > TOLERATED_SPILL_BYTES && !is_forced(tried.problem.settings);
        if (confirm_choice(&tried.problem, &choice, resources.registers) && !spills) {
            APPEND(arena, contender->choices, choice);
            APPEND(arena, contender->resources, resources);
        } else {
            drop(contender, REMARK_MISSED,
                 arena_format(arena, "a twin was dropped: it needs %d registers and spills %d bytes",
                              resources.registers, resources.spill_bytes));
        }
    }
}

// The newest target comes last, so the resources that stay are those of the device that was planned for.
static void compile_for_all_targets(Trial *trial, ContenderList contenders) {
    FOR_EACH (target, trial->request->toolchain->targets) {
        trial->target = *target;
        compile(trial, contenders);
    }
}

void try_twins(Arena *arena, const Request *request, const Source *source, ContenderList contenders) {
    Trial trial = {arena, request, source, {0}};
    compile_for_all_targets(&trial, contenders);
    FOR_EACH (contender, contenders) {
        if (relieve_spills(contender))
            compile_for_all_targets(&trial, (ContenderList){contender, 1});
        keep_gainful(contender);
    }
}
