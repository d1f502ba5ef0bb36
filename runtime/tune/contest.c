#include "runtime/tune/contest.h"

#include "cuhone/energy.h"
#include "runtime/clock.h"
#include "runtime/error.h"
#include "runtime/tune/stage.h"

#include <math.h>
#include <stdlib.h>

enum {
    FEWEST_SAMPLES = 3,
    MOST_SAMPLES = 9,    // for those that could win
    LONGEST_BATCH = 64,  // launches in a sample
    SECOND_OPINIONS = 3, // more runs of the original, before a candidate is blamed for a difference
    METERED_LEADERS = 3,
    NO_LAUNCH = CUHONE_ORIGINAL - 1,
};

static const double batch_seconds = 0.5e-3, most_seconds_each = 0.15, close_behind = 1.1;
// The energy counter moves every 0.1 s, and power takes longer than that to settle. The load goes on after
// the window, so that the counter's step across its end holds nothing else.
static const double settle_seconds = 0.15, window_seconds = 0.3, trail_seconds = 0.11, between_waits = 0.01;
// A card lets a hot kernel pass its power limit at first, and makes up for it within this time.
static const double limiter_seconds = 1;

typedef struct {
    double seconds[MOST_SAMPLES]; // sorted
    int count;
    double spent;
} Samples;

typedef struct {
    CuhoneContest *contest;
    CuhoneControl *control;
    CuhoneStage stage;
    Samples *samples; // of each contestant
    double charged_until;
} Judge;

// Charges the budget for the time since the last call.
static bool has_time(Judge *judge) {
    const double now = cuhone_now();
    const int64_t spent = (int64_t)((now - judge->charged_until) * 1e6);
    judge->charged_until = now;
    return (judge->control->microseconds_left -= spent) > 0;
}

static bool run_afresh(CuhoneStage *stage, int candidate) {
    return cuhone_reset_stage(stage, true) && cuhone_launch_on_stage(stage, candidate);
}

// Notes where the original's results differ from those of its first run.
static bool check_original(Judge *judge) {
    CuhoneStage *stage = &judge->stage;
    if (!run_afresh(stage, CUHONE_ORIGINAL) || !cuhone_compare_results(stage))
        return false;
    for (int i = 0; i < stage->count; i++) {
        stage->copies[i].is_unstable |= stage->copies[i].differs;
        if (stage->copies[i].differs)
            judge->contest->contestants[0].result.bits = CUHONE_BITS_UNORDERED;
    }
    return true;
}

static CuhoneBits verdict_on(const CuhoneStage *stage, const CuhoneCandidate *candidate) {
    CuhoneBits bits = CUHONE_BITS_EQUAL;
    for (const CuhoneCopy *copy = stage->copies; copy != stage->copies + stage->count; copy++) {
        const bool is_excused = copy->is_unstable || (copy->buffer.traits & CUHONE_IS_UNORDERED) ||
                                (candidate->reorders_sums && copy->buffer.real_bytes);
        if (copy->differs && !is_excused)
            return CUHONE_BITS_DIFFER;
        bits = copy->differs ? CUHONE_BITS_UNORDERED : bits;
    }
    return bits;
}

// False if the GPU can do no more. A candidate that CUDA merely refuses to launch leaves it sound.
static bool check_candidate(Judge *judge, CuhoneContestant *contestant) {
    CuhoneStage *stage = &judge->stage;
    CuhoneBits *bits = &contestant->result.bits;
    if (!run_afresh(stage, contestant->candidate) || !cuhone_compare_results(stage)) {
        *bits = CUHONE_BITS_FAILED;
        return cuhone_await_stage(stage);
    }
    const CuhoneCandidate *candidate = &stage->audition->candidates[contestant->candidate];
    *bits = verdict_on(stage, candidate);
    for (int i = 0; i < SECOND_OPINIONS && *bits == CUHONE_BITS_DIFFER; i++)
        if (!check_original(judge))
            return false;
    if (*bits != CUHONE_BITS_DIFFER || judge->contest->contestants[0].result.bits == CUHONE_BITS_EQUAL)
        return true;
    if (!run_afresh(stage, contestant->candidate) || !cuhone_compare_results(stage))
        return false;
    *bits = verdict_on(stage, candidate) == CUHONE_BITS_DIFFER ? CUHONE_BITS_DIFFER : CUHONE_BITS_UNORDERED;
    return true;
}

static bool is_sound(const CuhoneContestant *contestant) {
    return contestant->result.bits == CUHONE_BITS_EQUAL || contestant->result.bits == CUHONE_BITS_UNORDERED;
}

static bool record(CuhoneStage *stage, CUevent event) {
    return cuhone_driver_did(CALL_DRIVER(cuEventRecord, event, stage->stream), "time it", &stage->error);
}

// A launch ahead of a batch keeps the GPU busy while the host gets going.
static bool time_batch(CuhoneStage *stage, int candidate, int launches, double *seconds) {
    bool is_running = cuhone_reset_stage(stage, false) &&
                      (launches == 1 || cuhone_launch_on_stage(stage, candidate)) &&
                      record(stage, stage->before);
    for (int i = 0; is_running && i < launches; i++)
        is_running = cuhone_launch_on_stage(stage, candidate);
    float milliseconds = 0;
    is_running =
        is_running && record(stage, stage->after) && cuhone_await_stage(stage) &&
        cuhone_driver_did(CALL_DRIVER(cuEventElapsedTime, &milliseconds, stage->before, stage->after),
                          "time it", &stage->error);
    *seconds = milliseconds * 1e-3 / launches;
    return is_running;
}

static int launches_within(double seconds, double each, int most) {
    return (int)fmin(ceil(seconds / fmax(each, 1e-9)), most);
}

// The result is the median so far. A first launch shows how many make a batch.
static bool add_sample(Judge *judge, int index) {
    CuhoneContestant *contestant = &judge->contest->contestants[index];
    Samples *samples = &judge->samples[index];
    double seconds = contestant->result.seconds;
    if (!samples->count && !time_batch(&judge->stage, contestant->candidate, 1, &seconds))
        return false;
    const int launches =
        launches_within(batch_seconds, seconds, judge->contest->audition->is_repeatable ? LONGEST_BATCH : 1);
    if ((samples->count || launches > 1) &&
        !time_batch(&judge->stage, contestant->candidate, launches, &seconds))
        return false;
    int place = samples->count++;
    for (; place && samples->seconds[place - 1] > seconds; place--)
        samples->seconds[place] = samples->seconds[place - 1];
    samples->seconds[place] = seconds;
    samples->spent += seconds * launches;
    contestant->result.seconds = samples->seconds[(samples->count - 1) / 2];
    return true;
}

static bool check_all(Judge *judge) {
    CuhoneContest *contest = judge->contest;
    contest->contestants[0].result.bits = CUHONE_BITS_EQUAL;
    if (!run_afresh(&judge->stage, CUHONE_ORIGINAL) || !cuhone_keep_results(&judge->stage) ||
        !check_original(judge) || !add_sample(judge, 0))
        return false;
    for (int i = 1; i < contest->count && has_time(judge); i++)
        if (!check_candidate(judge, &contest->contestants[i]) ||
            (is_sound(&contest->contestants[i]) && !add_sample(judge, i)))
            return false;
    return true;
}

// How many sound contestants take less than `seconds`.
static int count_faster(const CuhoneContest *contest, double seconds) {
    int count = 0;
    for (int i = 0; i < contest->count; i++)
        count += is_sound(&contest->contestants[i]) && contest->contestants[i].result.seconds < seconds;
    return count;
}

// In turns, so that a drifting clock or a passing neighbour slows all alike.
static bool time_all(Judge *judge) {
    const CuhoneContest *contest = judge->contest;
    for (int round = 1; round < MOST_SAMPLES; round++)
        for (int i = 0; i < contest->count && has_time(judge); i++) {
            const CuhoneContestant *contestant = &contest->contestants[i];
            const bool matters =
                round < FEWEST_SAMPLES || !count_faster(contest, contestant->result.seconds / close_behind);
            if (is_sound(contestant) && matters && judge->samples[i].spent < most_seconds_each &&
                !add_sample(judge, i))
                return false;
        }
    return true;
}

// Launches for at least so long, and returns how often; 0 on a failure.
static long keep_busy(Judge *judge, int candidate, double each, double seconds) {
    CuhoneStage *stage = &judge->stage;
    const bool resets_each = !stage->audition->is_repeatable;
    const int batch = launches_within(between_waits, each, 16 * LONGEST_BATCH);
    long launches = 0;
    for (const double end = cuhone_now() + seconds; !launches || cuhone_now() < end; launches += batch) {
        for (int i = 0; i < batch; i++)
            if ((resets_each && !cuhone_reset_stage(stage, false)) ||
                (candidate != NO_LAUNCH && !cuhone_launch_on_stage(stage, candidate)))
                return 0;
        if (!cuhone_await_stage(stage))
            return 0;
    }
    return launches;
}

typedef struct {
    CuhoneEnergyMeter *meter;
    double limit_watts; // NAN if it is unknown
} Supply;

typedef struct {
    double watts, joules; // the joules are those of one launch; both are NAN if they are unknown
} Draw;

static Draw draw_after(Judge *judge, Supply supply, int candidate, double each, double seconds) {
    if (!cuhone_reset_stage(&judge->stage, false) || !keep_busy(judge, candidate, each, seconds))
        return (Draw){NAN, NAN};
    const double start = cuhone_now();
    const long launches = keep_busy(judge, candidate, each, window_seconds);
    const double end = cuhone_now();
    if (!launches || !keep_busy(judge, candidate, each, trail_seconds))
        return (Draw){NAN, NAN};
    const double joules = cuhone_energy_between(supply.meter, start, end).joules;
    return (Draw){joules / (end - start), joules / (double)launches};
}

static double joules_of_launch(Judge *judge, Supply supply, int candidate, double each) {
    const Draw first = draw_after(judge, supply, candidate, each, settle_seconds);
    if (first.watts > supply.limit_watts)
        return draw_after(judge, supply, candidate, each, limiter_seconds).joules;
    return first.joules;
}

static bool is_finalist(const CuhoneContest *contest, const CuhoneContestant *contestant) {
    return is_sound(contestant) &&
           (contestant->candidate == CUHONE_ORIGINAL || contestant->result.is_picked ||
            count_faster(contest, contestant->result.seconds) < METERED_LEADERS);
}

static bool is_to_be_metered(const Judge *judge, const CuhoneContestant *contestant) {
    return judge->control->metering == CUHONE_METER_ALL ? is_sound(contestant)
                                                        : is_finalist(judge->contest, contestant);
}

// The original is metered first, and would win on energy against those that the budget did not reach.
static bool forget_energy(CuhoneContest *contest, CuhoneError *error) {
    for (int i = 0; i < contest->count; i++)
        contest->contestants[i].result.joules = 0;
    return cuhone_fail(error, "the budget ran out before the best candidates had their turn");
}

// A kernel that cannot run on its own results has them reset before each launch, whose energy is taken off.
static bool meter_all(Judge *judge, CuhoneError *error) {
    CuhoneContest *contest = judge->contest;
    const CuhoneGpu *gpu = cuhone_gpu_by_ordinal(contest->ordinal, error);
    CuhoneEnergyMeter *meter = gpu ? cuhone_start_energy_meter(gpu, error) : NULL;
    if (!meter)
        return false;
    const Supply supply = {meter, cuhone_read_sensor(gpu, CUHONE_SENSOR_LIMIT_WATTS)};
    const double reset_joules =
        contest->audition->is_repeatable
            ? 0
            : joules_of_launch(judge, supply, NO_LAUNCH, contest->contestants[0].result.seconds);
    bool misses_finalist = false;
    for (CuhoneContestant *contestant = contest->contestants;
         contestant != contest->contestants + contest->count; contestant++)
        if (!has_time(judge))
            misses_finalist |= is_finalist(contest, contestant);
        else if (is_to_be_metered(judge, contestant))
            contestant->result.joules =
                fmax(joules_of_launch(judge, supply, contestant->candidate, contestant->result.seconds) -
                         reset_joules,
                     0);
    cuhone_stop_energy_meter(meter);
    return !misses_finalist || forget_energy(contest, error);
}

static void judge_launch(Judge *judge) {
    CuhoneContest *contest = judge->contest;
    cuhone_write_note(contest, CUHONE_NOTE_BEGUN, "");
    const bool is_timed = check_all(judge) && time_all(judge);
    CuhoneError trouble = is_timed ? (CuhoneError){""} : judge->stage.error, why_not;
    if (!judge->samples[0].count) {
        cuhone_write_note(contest, CUHONE_NOTE_SKIPPED, trouble.message);
        return;
    }
    cuhone_write_note(contest, CUHONE_NOTE_TIMED, "");
    if (is_timed && judge->control->metering != CUHONE_METER_NONE && has_time(judge) &&
        !meter_all(judge, &why_not))
        cuhone_fail(&trouble, "no energy was metered: %s", why_not.message);
    cuhone_write_note(contest, CUHONE_NOTE_DONE, trouble.message);
}

void cuhone_hold_contest(CuhoneContest *contest, CuhoneControl *control) {
    Judge judge = {contest, control, .samples = calloc((size_t)contest->count, sizeof(Samples)),
                   .charged_until = cuhone_now()};
    if (!judge.samples)
        return;
    if (cuhone_open_stage(&judge.stage, contest->audition))
        judge_launch(&judge);
    else
        cuhone_write_note(contest, CUHONE_NOTE_SKIPPED, judge.stage.error.message);
    cuhone_close_stage(&judge.stage);
    free(judge.samples);
    has_time(&judge);
}
