#include "runtime/adapt/governor.h"

#include "runtime/error.h"

#include <math.h>
#include <stdio.h>

// The program always advances, so that it ends and the model keeps learning.
static const double LEAST_LEVEL = 0.02;
// The frugal twin makes room by itself. Going back needs more room than that, or the two would alternate.
static const double ROOM_FOR_FASTEST_TWIN = 1.3;
// Sensors give whole degrees, and a reading only changes half way between two.
static const double CELSIUS_MARGIN = 0.5;
// Seconds that trouble must last to be a conflict. Cooling takes longer to show than a fall in power.
static const double PATIENCE = 3, THERMAL_PATIENCE = 10;

static bool is_missing_power(const CuhoneGovernor *governor) {
    return governor->limits.max_watts > 0 && isnan(governor->state.watts);
}

static bool is_missing_temperature(const CuhoneGovernor *governor) {
    return governor->limits.max_celsius > 0 && isnan(governor->state.celsius);
}

bool cuhone_start_governor(CuhoneGovernor *governor, const CuhoneLimits *limits, int max_parallelism,
                           const CuhoneObservation *first, CuhoneError *error) {
    *governor = (CuhoneGovernor){
        .limits = *limits,
        .max_parallelism = max_parallelism,
        .trouble_since = NAN,
        .state = {.size = sizeof governor->state, .parallelism = max_parallelism, .duty = 1},
    };
    cuhone_start_model(&governor->model, first, limits->max_watts, max_parallelism > 1);
    cuhone_describe_model(&governor->model, &governor->state);
    if (is_missing_power(governor))
        return cuhone_fail(error, "cannot hold %g W: no sensor gives the power", limits->max_watts);
    if (is_missing_temperature(governor))
        return cuhone_fail(error, "cannot hold %g C: no sensor gives the temperature", limits->max_celsius);
    return true;
}

double cuhone_chosen_parallelism(const CuhoneGovernor *governor) {
    return (double)governor->state.parallelism / governor->max_parallelism;
}

static double chosen_level(const CuhoneGovernor *governor) {
    return cuhone_chosen_parallelism(governor) * governor->state.duty;
}

// Less parallelism lowers the power evenly, so it comes first. The duty cycle trims between its steps.
static void choose(CuhoneGovernor *governor) {
    const CuhoneLimits *limits = &governor->limits;
    const CuhoneModel *model = &governor->model;
    const double by_power =
        limits->max_watts > 0 ? cuhone_level_for_watts(model, limits->max_watts) : INFINITY;
    const double by_heat = limits->max_celsius > 0
                               ? cuhone_level_for_celsius(model, limits->max_celsius - CELSIUS_MARGIN)
                               : INFINITY;
    const double allowed = fmin(by_power, by_heat);
    const double level = fmax(LEAST_LEVEL, fmin(allowed, 1));

    CuhoneControllerState *state = &governor->state;
    state->parallelism = (int)ceil(level * governor->max_parallelism);
    state->duty = level / cuhone_chosen_parallelism(governor);
    state->saves_energy = allowed < (state->saves_energy ? ROOM_FOR_FASTEST_TWIN : 1);
    state->verdict = allowed >= 1         ? CUHONE_VERDICT_FREE
                     : by_power < by_heat ? CUHONE_VERDICT_HOLDING_POWER
                                          : CUHONE_VERDICT_HOLDING_TEMPERATURE;
}

// Each of these four returns whether it found trouble, and then explains it in `words`.

static bool is_blind(const CuhoneGovernor *governor, CuhoneError *words) {
    if (!is_missing_power(governor) && !is_missing_temperature(governor))
        return false;
    cuhone_fail(words, "the %s sensor has stopped answering, so its limit is held only by prediction",
                is_missing_power(governor) ? "power" : "temperature");
    return true;
}

static bool is_stalled(const CuhoneGovernor *governor) {
    return chosen_level(governor) < LEAST_LEVEL * 1.01;
}

static bool idles_too_high(const CuhoneGovernor *governor, CuhoneError *words) {
    const CuhoneControllerState *state = &governor->state;
    if (!is_stalled(governor) || state->verdict != CUHONE_VERDICT_HOLDING_POWER ||
        !(state->watts > governor->limits.max_watts))
        return false;
    cuhone_fail(words, "cannot hold %g W: the device draws %.0f W with the program all but stopped",
                governor->limits.max_watts, state->watts);
    return true;
}

static bool idles_too_hot(const CuhoneGovernor *governor, CuhoneError *words) {
    const CuhoneControllerState *state = &governor->state;
    if (!is_stalled(governor) || state->verdict != CUHONE_VERDICT_HOLDING_TEMPERATURE ||
        !(state->celsius >= governor->limits.max_celsius))
        return false;
    cuhone_fail(words, "cannot hold %g C: the device stays at %.0f C with the program all but stopped",
                governor->limits.max_celsius, state->celsius);
    return true;
}

static bool is_too_slow(const CuhoneGovernor *governor, CuhoneError *words) {
    const CuhoneLimits *limits = &governor->limits;
    const double level = chosen_level(governor);
    const double rate = cuhone_performance_at(&governor->model, level, cuhone_chosen_parallelism(governor));
    const double share = isnan(rate) ? level : rate / cuhone_performance_at(&governor->model, 1, 1);
    if (!(share < limits->min_performance_share) && !(rate < limits->min_work_per_second))
        return false;

    char cause[64] = "running freely";
    if (governor->state.verdict == CUHONE_VERDICT_HOLDING_POWER)
        snprintf(cause, sizeof cause, "holding %g W", limits->max_watts);
    if (governor->state.verdict == CUHONE_VERDICT_HOLDING_TEMPERATURE)
        snprintf(cause, sizeof cause, "holding %g C", limits->max_celsius);
    if (share < limits->min_performance_share)
        cuhone_fail(words, "%s leaves %.0f %% of full speed, and the minimum is %g %%", cause, 100 * share,
                    100 * limits->min_performance_share);
    else
        cuhone_fail(words, "%s gives %.3g units of work a second, and the minimum is %g", cause, rate,
                    limits->min_work_per_second);
    return true;
}

static void judge(CuhoneGovernor *governor, double now) {
    CuhoneControllerState *state = &governor->state;
    CuhoneError words;
    const bool is_hot = idles_too_hot(governor, &words);
    const bool has_trouble = is_hot || is_blind(governor, &words) || idles_too_high(governor, &words) ||
                             is_too_slow(governor, &words);
    const bool is_cooling = is_hot && state->celsius < governor->coolest;
    if (!has_trouble || is_cooling || isnan(governor->trouble_since)) {
        governor->trouble_since = has_trouble ? now : NAN;
        governor->coolest = state->celsius;
    }
    const bool is_conflict = now - governor->trouble_since >= (is_hot ? THERMAL_PATIENCE : PATIENCE);
    snprintf(state->explanation, sizeof state->explanation, "%s", is_conflict ? words.message : "");
    if (is_conflict)
        state->verdict = CUHONE_VERDICT_CONFLICT;
}

void cuhone_govern(CuhoneGovernor *governor, const CuhoneObservation *observation) {
    cuhone_update_model(&governor->model, observation);
    cuhone_describe_model(&governor->model, &governor->state);
    choose(governor);
    judge(governor, observation->time);
}
