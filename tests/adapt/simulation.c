#include "tests/adapt/simulation.h"

#include <math.h>
#include <stdlib.h>

static const double STEP = 1.0 / STEPS_PER_SECOND;
// The governor's ticks drift against the sensors' updates, as real ones do.
enum { STEPS_PER_READING = STEPS_PER_SECOND / 10, STEPS_PER_TICK = STEPS_PER_SECOND / 20 + 1 };

static double now(const Simulation *simulation) {
    return (double)simulation->step * STEP;
}

static double joules_ago(const Simulation *simulation, double seconds) {
    const long step = simulation->step - lround(seconds / STEP);
    return step < 0 ? (double)step * STEP * simulation->board.idle_watts
                    : simulation->joules[step % REMEMBERED_STEPS];
}

static double watts_between(const Simulation *simulation, double from, double to) {
    return (joules_ago(simulation, to) - joules_ago(simulation, from)) / (from - to);
}

static double celsius(const Simulation *simulation) {
    return simulation->board.ambient_celsius + simulation->die_celsius + simulation->sink_celsius;
}

static double jitter(Simulation *simulation, double share) {
    return 1 + share * (2.0 * rand_r(&simulation->noise) / RAND_MAX - 1);
}

// The fresh sensor sees only a quarter of the time, and late.
static void update_sensors(Simulation *simulation) {
    const Board *board = &simulation->board;
    const double fresh = watts_between(simulation, 0.1, 0.075) * jitter(simulation, 0.02);
    simulation->sensors = (CuhoneFeedback){
        .watts = board->lacks_fresh_sensor ? NAN : fresh,
        .average_watts =
            board->has_no_mean ? fresh : watts_between(simulation, 1, 0) * jitter(simulation, 0.005),
        .celsius = round(celsius(simulation)),
    };
    if (board->is_blind)
        simulation->sensors = (CuhoneFeedback){NAN, NAN, NAN};
}

static CuhoneObservation observe(const Simulation *simulation, double parallelism) {
    return (CuhoneObservation){now(simulation), simulation->throttle.account, parallelism,
                               simulation->sensors};
}

void start_simulation(Simulation *simulation, CuhoneLimits limits) {
    simulation->throttle.duty = 1;
    update_sensors(simulation);
    const CuhoneObservation first = observe(simulation, 1);
    if (!cuhone_start_governor(&simulation->governor, &limits, simulation->program.max_parallelism ?: 1,
                               &first, NULL))
        abort();
}

static void run_program(Simulation *simulation) {
    CuhoneThrottle *throttle = &simulation->throttle;
    if (throttle->level > 0 && simulation->piece_left <= 0) {
        cuhone_end_piece(throttle, simulation->program.piece_seconds);
        simulation->piece_left = 0;
    }
    if (throttle->level == 0 && cuhone_rest_due(throttle) == 0) {
        throttle->level = cuhone_chosen_parallelism(&simulation->governor);
        simulation->piece_left = simulation->program.piece_seconds - 1e-9;
    }
    const double work = STEP * throttle->level * (1 - simulation->program.overhead * throttle->level);
    simulation->piece_left -= work;
    simulation->work += work;
}

// Power bends with parallelism, which the governor's model does not know.
static void run_board(Simulation *simulation) {
    const Board *board = &simulation->board;
    const double saving = simulation->governor.state.saves_energy ? simulation->program.frugal_saving : 0;
    const double watts = simulation->program.watts * (1 - saving) * pow(simulation->throttle.level, 0.8);
    simulation->die_celsius +=
        (watts * board->die_celsius_per_watt - simulation->die_celsius) * STEP / board->die_lag;
    simulation->sink_celsius +=
        (watts * board->sink_celsius_per_watt - simulation->sink_celsius) * STEP / board->sink_lag;
    const double joules = joules_ago(simulation, 0) + (board->idle_watts + watts) * STEP;
    simulation->joules[++simulation->step % REMEMBERED_STEPS] = joules;
}

static void take_step(Simulation *simulation) {
    run_program(simulation);
    run_board(simulation);
    cuhone_advance_throttle(&simulation->throttle, now(simulation));
    if (simulation->step % STEPS_PER_READING == 0)
        update_sensors(simulation);
    if (simulation->step % STEPS_PER_TICK == 0) {
        const CuhoneObservation seen = observe(simulation, cuhone_chosen_parallelism(&simulation->governor));
        cuhone_govern(&simulation->governor, &seen);
        simulation->throttle.duty = simulation->governor.state.duty;
    }
}

Stretch simulate(Simulation *simulation, double seconds) {
    const CuhoneControllerState *state = &simulation->governor.state;
    const double joules = joules_ago(simulation, 0);
    const double work = simulation->work;
    Stretch stretch = {.least_watts = INFINITY};
    for (long steps = lround(seconds / STEP); steps > 0; steps--) {
        const bool saved_energy = state->saves_energy;
        take_step(simulation);
        stretch.least_watts = fmin(stretch.least_watts, watts_between(simulation, 1, 0));
        stretch.most_watts = fmax(stretch.most_watts, watts_between(simulation, 1, 0));
        stretch.celsius += celsius(simulation) * STEP / seconds;
        stretch.most_celsius = fmax(stretch.most_celsius, celsius(simulation));
        stretch.twin_changes += state->saves_energy != saved_energy;
        stretch.had_conflict |= state->verdict == CUHONE_VERDICT_CONFLICT;
    }
    stretch.watts = (joules_ago(simulation, 0) - joules) / seconds;
    stretch.work_per_second = (simulation->work - work) / seconds;
    return stretch;
}
