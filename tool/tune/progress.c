#include "tool/tune/progress.h"

#include "passes/tuning/overrule.h"

#include <math.h>
#include <stdio.h>

#define SAY(format, ...) fprintf(stderr, "cuhone: " format "\n", __VA_ARGS__)

static const char *in_units(Arena *arena, double value, const char *unit) {
    return value < 1e-3 ? arena_format(arena, "%.4g u%s", value * 1e6, unit)
           : value < 1  ? arena_format(arena, "%.4g m%s", value * 1e3, unit)
                        : arena_format(arena, "%.4g %s", value, unit);
}

static void show_timing(Arena *arena, const char *role, const Timing *timing, const Timing *original) {
    const char *energy = timing->joules > 0 ? in_units(arena, timing->joules, "J") : "";
    SAY("  %-13s %9s %9s %6.2fx  %s", role, in_units(arena, timing->seconds, "s"), energy,
        original->seconds / timing->seconds, timing->twin ? timing->recipe : "the original");
}

static const Timing *best_by(const ProfileEntry *entry, Objective objective) {
    const Timing *best = &entry->original;
    FOR_EACH (timing, entry->candidates)
        if (measured_score(timing, objective) < measured_score(best, objective))
            best = timing;
    return best;
}

static void show_results(Arena *arena, const ProfileEntry *entry) {
    const Timing *original = &entry->original, *picked = original, *fastest = best_by(entry, OBJECTIVE_TIME),
                 *thriftiest = best_by(entry, OBJECTIVE_ENERGY);
    FOR_EACH (timing, entry->candidates)
        picked = timing->is_picked ? timing : picked;
    show_timing(arena, "as written", original, original);
    if (picked->seconds > 0)
        show_timing(arena, "model's pick", picked, original);
    show_timing(arena, "fastest", fastest, original);
    if (thriftiest != fastest && thriftiest->joules > 0)
        show_timing(arena, "least energy", thriftiest, original);
}

static void show_bits(Progress *progress, const ProfileEntry *entry) {
    int untried = 0, unordered = 0;
    FOR_EACH (timing, entry->candidates) {
        untried += timing->bits == CUHONE_BITS_UNTRIED;
        unordered += timing->bits == CUHONE_BITS_UNORDERED;
        if (!is_at_fault(timing))
            continue;
        progress->rejected++;
        SAY("error: %s: REJECTED a twin that %s: %s (%s)", entry->kernel,
            timing->bits == CUHONE_BITS_DIFFER ? "gives OTHER BITS than the original" : "FAILED to run",
            timing->twin, timing->recipe);
    }
    if (entry->original.bits == CUHONE_BITS_UNORDERED)
        SAY("  the original differs from itself, through floating-point atomics or a race: %d of %d "
            "candidates could not be checked in full",
            unordered, entry->candidates.count);
    else if (unordered)
        SAY("  %d of %d candidates differ where floating-point atomics or --reorder-sums leave the order "
            "open",
            unordered, entry->candidates.count);
    if (untried)
        SAY("  %d of %d candidates were not tried", untried, entry->candidates.count);
}

static bool is_unsaid(Arena *arena, Progress *progress, const char *line) {
    const bool is_new = !strings_contain(progress->said, line);
    if (is_new)
        APPEND(arena, progress->said, line);
    return is_new;
}

void show_note(Arena *arena, Progress *progress, const Note *note, double seconds_left) {
    const ProfileEntry *entry = &note->entry;
    switch (note->kind) {
    case CUHONE_NOTE_BEGUN:
        SAY("%s, %s%s: %d candidates on %s; %.0f s of the budget left", entry->kernel,
            describe_ranges(arena, entry), entry->is_aligned ? "" : ", unaligned", entry->candidates.count,
            entry->card, fmax(seconds_left, 0));
        break;
    case CUHONE_NOTE_TIMED:
        progress->measured++;
        show_bits(progress, entry);
        break;
    case CUHONE_NOTE_DONE:
        show_results(arena, entry);
        if (*note->reason && is_unsaid(arena, progress, note->reason))
            SAY("  %s", note->reason);
        break;
    case CUHONE_NOTE_SKIPPED: {
        const char *line = arena_format(arena, "%s: skipped a launch: %s", entry->kernel, note->reason);
        progress->skipped++;
        if (is_unsaid(arena, progress, line))
            SAY("%s", line);
        break;
    }
    }
}

void show_summary(const Progress *progress, const char *profile) {
    if (progress->measured)
        SAY("kinds of launch measured: %d, skipped: %d; build with --profile %s", progress->measured,
            progress->skipped, profile);
    else if (progress->skipped)
        SAY("error: %s", "every launch was skipped, so nothing was measured");
    else
        SAY("error: %s", "the program launched no kernel that has candidates; build it with `cuhone "
                         "--candidates 16 nvcc`");
    if (progress->rejected)
        SAY("error: twins rejected: %d. No build with this profile uses them. Unless the kernel has a race, "
            "this is a bug in cuhone",
            progress->rejected);
}
