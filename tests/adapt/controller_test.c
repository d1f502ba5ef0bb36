// The controller's public face, in real time. governor_test.c has its decisions.
#include "cuhone/adapt.h"
#include "runtime/clock.h"
#include "tests/check.h"

#include <math.h>

static void sense_500_watts(void *context, CuhoneFeedback *feedback) {
    (void)context;
    feedback->watts = 500;
}

static CuhoneController *open_with(CuhoneLimits limits, CuhoneError *error) {
    limits.size = limits.size ?: sizeof limits;
    const CuhoneControllerOptions options = {
        .size = sizeof options, .limits = &limits, .max_parallelism = 8, .sense = sense_500_watts};
    return cuhone_open_controller(&options, error);
}

static void refuses(CuhoneLimits limits, const char *reason) {
    CuhoneError error;
    CHECK(!open_with(limits, &error));
    CHECK_HAS(error.message, reason);
}

static void refuses_what_it_cannot_hold(void) {
    refuses((CuhoneLimits){.max_watts = -1}, "a limit must be a positive number");
    refuses((CuhoneLimits){.max_celsius = NAN}, "a limit must be a positive number");
    refuses((CuhoneLimits){.min_performance_share = 80}, "it is a share");
    refuses((CuhoneLimits){.max_celsius = 70}, "no sensor gives the temperature");
    CuhoneError error;
    CHECK(!cuhone_open_controller(&(CuhoneControllerOptions){0}, &error));
    CHECK_HAS(error.message, "`size` is not set");
}

static void keeps_to_the_sizes_of_structs(void) {
    CuhoneController *controller =
        open_with((CuhoneLimits){.size = offsetof(CuhoneLimits, max_celsius), .max_celsius = -1}, NULL);
    CHECK(controller);
    CuhoneControllerState state = {.size = offsetof(CuhoneControllerState, duty), .duty = -1};
    cuhone_controller_state(controller, &state);
    CHECK(state.parallelism == 8 && state.duty == -1);
    cuhone_close_controller(controller);
}

// The power never falls, so the controller goes as far as it can.
static void slows_work_and_reports_a_conflict(void) {
    CuhoneController *controller = open_with((CuhoneLimits){.max_watts = 300}, NULL);
    CHECK(controller);
    CuhoneControllerState state = {.size = sizeof state};
    int parallelism = 0;
    while (state.verdict != CUHONE_VERDICT_CONFLICT) {
        parallelism = cuhone_begin_work(controller);
        cuhone_sleep(0.005);
        cuhone_end_work(controller, 1);
        cuhone_controller_state(controller, &state);
    }
    CHECK(parallelism == 1 && state.duty < 0.2 && state.work_per_second > 0);
    CHECK_HAS(state.explanation, "cannot hold 300 W: the device draws 500 W");

    cuhone_begin_work(controller);
    const double start = cuhone_now();
    cuhone_sleep(0.05);
    cuhone_end_work(controller, 1);
    cuhone_begin_work(controller);
    CHECK(cuhone_now() - start > 0.2);
    cuhone_close_controller(controller);
}

int main(void) {
    refuses_what_it_cannot_hold();
    keeps_to_the_sizes_of_structs();
    slows_work_and_reports_a_conflict();
    return EXIT_SUCCESS;
}
