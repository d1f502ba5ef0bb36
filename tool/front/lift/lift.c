#include "tool/front/lift/lift.h"

#include "tool/front/lift/bounds.h"
#include "tool/front/lift/parameters.h"
#include "tool/front/lift/statement.h"
#include "tool/front/lift/unused.h"
#include "tool/front/lift/written.h"

static Lifted lift_definition(Lifter *lifter, CXCursor definition) {
    Arena *const arena = lifter->arena;
    const int first_id = arena->serial;
    Kernel *const kernel = NEW(arena, Kernel);
    *kernel = (Kernel){.name = cursor_name(arena, definition), .at = lifter->at};
    if (!clang_Cursor_isNull(find_attribute(arena, definition, "cluster_dims")))
        cannot_lift(lifter, "the kernel runs in clusters, which fix the shape of its launches");
    kernel->launch_bounds = read_launch_bounds(lifter, definition);

    const Signature signature = lift_parameters(lifter, definition);
    lift_body(lifter);
    kernel->body = drop_unused(arena, lifter->out, first_id);
    kernel->params = finish_parameters(lifter, &signature, kernel->body);
    const char *const problem = verify_block(arena, kernel->body);
    if (problem)
        cannot_lift(lifter,
                    "the kernel has no structured form (%s); declare each variable in the block that uses it",
                    problem);
    return (Lifted){kernel, signature.declarations, signature.names};
}

static AttemptState attempt(Lifter *lifter, CXCursor definition, Lifted *lifted) {
    switch (setjmp(lifter->abandon)) {
    case ATTEMPT_REFUSED: return ATTEMPT_REFUSED;
    case ATTEMPT_OUTDATED: return ATTEMPT_OUTDATED;
    default: *lifted = lift_definition(lifter, definition); return ATTEMPT_FINISHED;
    }
}

Lifted lift_kernel(Arena *arena, CXCursor definition, RemarkList *remarks) {
    const Location at = cursor_location(arena, definition);
    Knowledge knowledge = {0};
    Lifted lifted = {0};
    for (AttemptState state = ATTEMPT_OUTDATED; state == ATTEMPT_OUTDATED;) {
        const Arena mark = *arena;
        Frame frame = {.function = definition};
        Lifter lifter = {
            .arena = arena, .knowledge = &knowledge, .cursor = definition, .at = at, .frame = &frame};
        state = attempt(&lifter, definition, &lifted);
        if (state == ATTEMPT_REFUSED)
            add_remark(arena, remarks, lifter.refusal, "%s", lifter.refusal.message);
        else if (state == ATTEMPT_OUTDATED)
            arena_rewind(arena, mark);
    }
    arena_free(&knowledge.arena);
    return lifted;
}
