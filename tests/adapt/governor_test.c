// The governor against simulated GPUs. Time is simulated too, so the machine's load does not matter.
#include "tests/adapt/simulation.h"
#include "tests/check.h"

#include <math.h>

static const Board LARGE = {125, 35, 0.025, 0.8, 0.04, 30, false, false, false};
static const Board SMALL = {25, 40, 0.1, 3, 0.7, 60, false, false, false};
static const Program HOT = {.watts = 550, .piece_seconds = 0.005};

static Simulation simulation;
static const CuhoneControllerState *const state = &simulation.governor.state;

static void start(const char *name, Board board, Program program, CuhoneLimits limits) {
    printf("%s (simulated)\n", name);
    simulation = (Simulation){.board = board, .program = program};
    start_simulation(&simulation, limits);
}

// From 3 s on, every second's mean is within 5 %.
static void check_power_settles(double watts) {
    simulate(&simulation, 3);
    const Stretch held = simulate(&simulation, 20);
    printf("    %.1f W, from %.1f to %.1f\n", held.watts, held.least_watts, held.most_watts);
    CHECK_BETWEEN(held.least_watts, 0.95 * watts, watts);
    CHECK_BETWEEN(held.most_watts, 0.99 * watts, 1.05 * watts);
    CHECK(state->verdict == CUHONE_VERDICT_HOLDING_POWER && !held.had_conflict);
}

static void holds_power(const char *name, Board board, Program program, double watts) {
    start(name, board, program, (CuhoneLimits){.max_watts = watts});
    check_power_settles(watts);
}

static void holds_power_with_any_sensor(void) {
    Board board = LARGE;
    holds_power("both power sensors", board, HOT, 400);
    CHECK_BETWEEN(state->idle_watts + state->dynamic_watts * state->duty, 390, 410);
    CHECK_BETWEEN(state->work_per_second, 0.47, 0.53);
    CHECK_BETWEEN(state->ideal_work_per_second, 0.98, 1.02);
    board.lacks_fresh_sensor = true;
    holds_power("only the mean of a second", board, HOT, 400);
    board.has_no_mean = true;
    start("a fresh sensor that is taken for the mean", board, HOT, (CuhoneLimits){.max_watts = 400});
    simulate(&simulation, 3);
    // With no true mean to go by, single seconds stray further.
    const Stretch held = simulate(&simulation, 20);
    CHECK_BETWEEN(held.watts, 392, 408);
    CHECK_BETWEEN(held.most_watts, 400, 432);
}

static void holds_power_of_any_program(void) {
    holds_power("a limit near idle", LARGE, HOT, 170);
    holds_power("a limit near full power", LARGE, HOT, 640);
    holds_power("a small board", SMALL, (Program){.watts = 45, .piece_seconds = 0.005}, 50);
    holds_power("pieces of 25 ms", LARGE, (Program){.watts = 550, .piece_seconds = 0.025}, 400);

    start("pieces of 2 s", LARGE, (Program){.watts = 550, .piece_seconds = 2},
          (CuhoneLimits){.max_watts = 400});
    simulate(&simulation, 4);
    CHECK_BETWEEN(simulate(&simulation, 80).watts, 380, 420);
}

static void follows_phases(void) {
    holds_power("a program with phases", LARGE, (Program){.watts = 350, .piece_seconds = 0.005}, 400);
    simulation.program.watts = 570;
    check_power_settles(400);
    simulation.program.watts = 100;
    simulate(&simulation, 2);
    CHECK_BETWEEN(simulate(&simulation, 30).work_per_second, 0.999, 1.001);
    CHECK(state->verdict == CUHONE_VERDICT_FREE && !state->saves_energy);
    simulation.program.watts = 550;
    check_power_settles(400);
}

static void leaves_a_cool_program_alone(void) {
    start("limits that are not reached", LARGE, HOT, (CuhoneLimits){.max_watts = 750, .max_celsius = 80});
    CHECK_BETWEEN(simulate(&simulation, 5).work_per_second, 0.99, 1.001);
    CHECK_BETWEEN(simulate(&simulation, 120).work_per_second, 0.999, 1.001);
    CHECK_BETWEEN(state->celsius_per_watt, 0.04, 0.09);
}

static void lowers_parallelism_first(void) {
    const Program program = {.watts = 550, .piece_seconds = 0.005, .overhead = 0.3, .max_parallelism = 16};
    holds_power("a choice of parallelism", LARGE, program, 400);
    CHECK_BETWEEN(state->parallelism, 6, 8);
    CHECK_BETWEEN(state->duty, 0.8, 1);
    CHECK_BETWEEN(state->overhead, 0.2, 0.4);
}

static void keeps_to_one_twin(void) {
    const Program program = {.watts = 300, .piece_seconds = 0.005, .frugal_saving = 0.15};
    start("a frugal twin that is enough", LARGE, program, (CuhoneLimits){.max_watts = 400});
    simulate(&simulation, 3);
    const Stretch stretch = simulate(&simulation, 30);
    CHECK(state->saves_energy && stretch.twin_changes == 0);
    CHECK_BETWEEN(stretch.work_per_second, 0.99, 1.001);
}

static void holds_temperature(const char *name, Board board, Program program, double celsius) {
    start(name, board, program, (CuhoneLimits){.max_celsius = celsius});
    const Stretch warming = simulate(&simulation, 120);
    const Stretch held = simulate(&simulation, 120);
    printf("    %.2f C, at most %.2f\n", held.celsius, fmax(warming.most_celsius, held.most_celsius));
    CHECK_BETWEEN(fmax(warming.most_celsius, held.most_celsius), celsius - 1, celsius + 1);
    CHECK_BETWEEN(held.celsius, celsius - 1, celsius);
    CHECK(!warming.had_conflict && !held.had_conflict && state->saves_energy);
}

static void holds_the_stricter_limit(void) {
    start("two maxima", LARGE, HOT, (CuhoneLimits){.max_watts = 500, .max_celsius = 55});
    simulate(&simulation, 6);
    CHECK(state->verdict == CUHONE_VERDICT_HOLDING_POWER);
    const Stretch stretch = simulate(&simulation, 200);
    CHECK(state->verdict == CUHONE_VERDICT_HOLDING_TEMPERATURE);
    CHECK(stretch.most_watts < 525 && stretch.most_celsius < 56);
}

static void conflicts(CuhoneLimits limits, const char *explanation) {
    start(explanation, LARGE, HOT, limits);
    CHECK(!simulate(&simulation, 2).had_conflict);
    simulate(&simulation, 20);
    CHECK(state->verdict == CUHONE_VERDICT_CONFLICT);
    CHECK_HAS(state->explanation, explanation);
}

static void explains_conflicts(void) {
    conflicts((CuhoneLimits){.max_watts = 100}, "cannot hold 100 W: the device draws 13");
    conflicts((CuhoneLimits){.max_celsius = 30}, "cannot hold 30 C: the device stays at 3");
    conflicts((CuhoneLimits){.min_work_per_second = 2}, "running freely gives 1 units of work a second");
    conflicts((CuhoneLimits){.max_celsius = 45, .min_work_per_second = 0.9}, "holding 45 C gives 0.");
    conflicts((CuhoneLimits){.max_watts = 400, .min_performance_share = 0.8},
              "of full speed, and the minimum is 80 %");
    CHECK_BETWEEN(simulate(&simulation, 5).watts, 390, 410);
    simulation.program.watts = 300;
    simulate(&simulation, 3);
    CHECK(state->verdict == CUHONE_VERDICT_HOLDING_POWER && !state->explanation[0]);

    start("a minimum that is met", LARGE, HOT,
          (CuhoneLimits){.max_watts = 400, .min_performance_share = 0.45});
    CHECK(!simulate(&simulation, 30).had_conflict);
}

static void waits_for_a_hot_board(void) {
    start("a board that starts hot", LARGE, HOT, (CuhoneLimits){.max_celsius = 45});
    simulation.sink_celsius = 25;
    CHECK(!simulate(&simulation, 90).had_conflict);
    CHECK_BETWEEN(simulate(&simulation, 30).celsius, 44, 45);
}

static void survives_a_lost_sensor(void) {
    holds_power("a sensor that stops", LARGE, HOT, 400);
    simulation.board.is_blind = true;
    CHECK_BETWEEN(simulate(&simulation, 10).watts, 380, 420);
    CHECK_HAS(state->explanation, "the power sensor has stopped answering");
    simulation.board.is_blind = false;
    check_power_settles(400);
}

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    holds_power_with_any_sensor();
    holds_power_of_any_program();
    follows_phases();
    leaves_a_cool_program_alone();
    lowers_parallelism_first();
    keeps_to_one_twin();
    holds_temperature("a temperature that takes a while to reach", LARGE, HOT, 60);
    holds_temperature("one that is reached at once", LARGE, HOT, 44);
    Board quick = LARGE;
    quick.die_lag = 0.1;
    holds_temperature("a die that follows the power within 0.1 s", quick, HOT, 50);
    holds_temperature("a slow heat sink", SMALL, (Program){.watts = 45, .piece_seconds = 0.005}, 60);
    holds_the_stricter_limit();
    explains_conflicts();
    waits_for_a_hot_board();
    survives_a_lost_sensor();
    return EXIT_SUCCESS;
}
