#include "passes/tuning/overrule.h"

#include "passes/ir/arithmetic.h"
#include "passes/support/text.h"

#include <math.h>
#include <string.h>

// Measurements closer than this are a draw, which goes to the original or to a twin that is there already.
static const double noise = 1.02;
// Energy is measured less exactly.
static const double clear_saving = 1.05;

typedef struct {
    const Problem *problem;
    Profile entries;
    TwinMaker *make;
    const void *context;
    const Expr *measures[MEASURE_COUNT];
    ChoiceList choices;
} Follower;

bool is_at_fault(const Timing *timing) {
    return timing->bits == CUHONE_BITS_DIFFER || timing->bits == CUHONE_BITS_FAILED;
}

bool is_rejected(Profile entries, const char *twin) {
    FOR_EACH (entry, entries)
        FOR_EACH (timing, entry->candidates)
            if (is_at_fault(timing) && !strcmp(timing->twin, twin))
                return true;
    return false;
}

double measured_score(const Timing *timing, Objective objective) {
    const double score =
        score_of((Prediction){.seconds = timing->seconds, .joules = timing->joules}, objective);
    return score > 0 && (timing->bits == CUHONE_BITS_EQUAL || timing->bits == CUHONE_BITS_UNORDERED)
               ? score
               : INFINITY;
}

const char *describe_ranges(Arena *arena, const ProfileEntry *entry) {
    Text text = {.arena = arena};
    for (int id = 0; id < MEASURE_COUNT; id++)
        if (entry->measures[id] >= 0)
            text_format(&text, "%s%s %lld to %lld", text.length ? ", " : "", measure_name(id),
                        (long long)entry->ranges[id].least, (long long)entry->ranges[id].most);
    return text_string(&text);
}

static Size size_of(const ProfileEntry *entry) {
    enum { TYPICAL_ARGUMENT = 1024 };
    const int64_t trips = entry->measures[MEASURE_TRIPS];
    return (Size){(double)most_of(entry->measures[MEASURE_POINTS], 1),
                  trips > 0 ? (double)trips : TYPICAL_ARGUMENT};
}

Problem measured_problem(const Problem *problem, const ProfileEntry *entry, Size *size) {
    Nest *nest = NEW(problem->arena, Nest);
    *nest = *problem->nest;
    nest->hints = (Launch){.at = nest->hints.at};
    memcpy(nest->hints.grid, entry->grid, sizeof entry->grid);
    memcpy(nest->hints.block, entry->block, sizeof entry->block);
    FOR_EACH (argument, entry->arguments)
        FOR_EACH (param, nest->kernel->params)
            if (!strcmp((*param)->spelling, argument->name))
                APPEND(problem->arena, nest->hints.arguments, (KnownValue){*param, argument->value});
    *size = size_of(entry);
    return new_problem(problem->arena, nest, problem->settings, problem->device);
}

static bool is_chosen(const Follower *follower, const Timing *timing) {
    FOR_EACH (choice, follower->choices)
        if (choice->twin && !strcmp(choice->after->twin, timing->twin))
            return true;
    return false;
}

static Needs range_needs(const Follower *follower, const ProfileEntry *entry) {
    Arena *arena = follower->problem->arena;
    Needs needs = {0};
    for (int id = 0; id < MEASURE_COUNT; id++) {
        const Expr *value = follower->measures[id];
        if (!value || entry->measures[id] < 0)
            continue;
        const Bracket range = entry->ranges[id];
        if (range.least > 0)
            add_need(arena, &needs, (Need){.kind = NEED_AT_LEAST, .value = value, .number = range.least});
        add_need(arena, &needs,
                 (Need){.kind = NEED_AT_LEAST,
                        .value = minus(arena, int_of(arena, &type_llong, range.most), value)});
    }
    return needs;
}

static const char *why_it_lost(Arena *arena, const Timing *loser, const Timing *winner, Objective objective) {
    const double excess = measured_score(loser, objective) / measured_score(winner, objective);
    return excess < noise ? "it was measured to do about as well"
                          : arena_format(arena, "it was measured to take %.0f%% more %s", 100 * (excess - 1),
                                         objective_goal(objective));
}

// Those that did clearly better than the winner are stale, which a remark says.
static void name_rivals(const Follower *follower, const ProfileEntry *entry, const Choice *choice,
                        Objective objective) {
    Arena *arena = follower->problem->arena;
    const double least = measured_score(choice->after, objective) / noise;
    StringList named = {0};
    APPEND(arena, named, choice->after->recipe);
    while (choice->twin->rivals.count < RIVALS) {
        const Timing *next = NULL;
        FOR_EACH (timing, entry->candidates) {
            const double score = measured_score(timing, objective);
            if (score >= least && score < (next ? measured_score(next, objective) : INFINITY) &&
                !strings_contain(named, timing->recipe) && !is_rejected(follower->entries, timing->twin))
                next = timing;
        }
        if (!next)
            return;
        APPEND(arena, named, next->recipe);
        APPEND(arena, choice->twin->rivals,
               (Rival){next->recipe, why_it_lost(arena, next, choice->after, objective)});
    }
}

// The host sets the pace of a very short launch, and there a replay's times say little.
static double score_to_beat(const ProfileEntry *entry, Objective objective) {
    static const double least_seconds_saved = 0.5e-6;
    const double score = measured_score(&entry->original, objective);
    return fmin(score / noise, score * (1 - least_seconds_saved / entry->original.seconds));
}

// The best of what this build can make. Only a twin that would lead is made, to see whether it can be.
static Choice best_choice(const Follower *follower, const ProfileEntry *entry, Objective objective) {
    const Problem *problem = follower->problem;
    Choice choice = {.size = size_of(entry),
                     .worth = range_needs(follower, entry),
                     .when = arena_format(problem->arena, "%s; measured on %s",
                                          describe_ranges(problem->arena, entry), entry->card),
                     .problem = problem,
                     .audience.card = entry->card,
                     .chooser = CHOSEN_BY_PROFILE,
                     .before = &entry->original,
                     .after = &entry->original};
    const double to_beat = score_to_beat(entry, objective);
    double best = INFINITY;
    FOR_EACH (timing, entry->candidates) {
        const double score = measured_score(timing, objective);
        const double weighed = is_chosen(follower, timing) ? score / noise : score;
        if (score >= to_beat || weighed >= best || is_rejected(follower->entries, timing->twin))
            continue;
        Twin *twin = follower->make(problem, timing, follower->context);
        if (twin) {
            choice.twin = twin;
            choice.after = timing;
            best = weighed;
        }
    }
    if (choice.twin)
        name_rivals(follower, entry, &choice, objective);
    return choice;
}

// It has not if a candidate beat it and cannot be had, or if the budget ran out before the model's pick.
static bool original_won(const Follower *follower, const ProfileEntry *entry, Objective objective) {
    const double to_beat = score_to_beat(entry, objective);
    bool has_rival = false;
    FOR_EACH (timing, entry->candidates) {
        if ((measured_score(timing, objective) < to_beat && !is_rejected(follower->entries, timing->twin)) ||
            (timing->is_picked && timing->bits == CUHONE_BITS_UNTRIED))
            return false;
        has_rival |= timing->bits != CUHONE_BITS_UNTRIED;
    }
    return has_rival;
}

bool is_metered(const ProfileEntry *entry) {
    FOR_EACH (timing, entry->candidates)
        if (timing->joules > 0)
            return entry->original.joules > 0;
    return false;
}

static void follow_entry(Follower *follower, const ProfileEntry *entry) {
    Arena *arena = follower->problem->arena;
    const bool has_energy = is_metered(entry);
    const Objective objective = has_energy ? follower->problem->settings->objective : OBJECTIVE_TIME;
    const Choice choice = best_choice(follower, entry, objective);
    if (!choice.twin && !original_won(follower, entry, objective))
        return;
    Choice thrifty = has_energy ? best_choice(follower, entry, OBJECTIVE_ENERGY) : choice;
    if (thrifty.twin && choice.after->joules > clear_saving * thrifty.after->joules) {
        thrifty.audience.saves_energy = true;
        thrifty.when = arena_format(arena, "%s; while power is held down", thrifty.when);
        APPEND(arena, follower->choices, thrifty);
    }
    APPEND(arena, follower->choices, choice);
}

// Aligned launches come first, since a twin for the others would take them too.
ChoiceList follow_profile(const Problem *problem, Profile entries, TwinMaker *make, const void *context) {
    Follower follower = {problem, entries, make, context, {0}, {0}};
    for (int id = 0; id < MEASURE_COUNT; id++)
        follower.measures[id] = measure_of(problem->arena, problem->nest, id);
    for (int is_aligned = 1; is_aligned >= 0; is_aligned--)
        for (int i = entries.count - 1; i >= 0; i--) // largest first
            if (entries.items[i].is_aligned == is_aligned)
                follow_entry(&follower, &entries.items[i]);
    return follower.choices;
}
