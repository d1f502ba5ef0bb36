// Runs a governor on real sensors, in real time.
#include "cuhone/hook.h"
#include "cuhone/sensors.h"
#include "runtime/adapt/governor.h"
#include "runtime/adapt/handover.h"
#include "runtime/adapt/limits.h"
#include "runtime/adapt/ticker.h"
#include "runtime/clock.h"
#include "runtime/error.h"
#include "runtime/sized.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

static const double TICK = 0.05; // seconds: half of the sensors' step

struct CuhoneController {
    CuhoneControllerOptions options;
    const CuhoneGpu *gpu; // NULL if the program has its own sensor
    CuhoneTicker ticker;

    pthread_mutex_t lock;
    CuhoneThrottle throttle;
    CuhoneGovernor governor;
};

static CuhoneFeedback sense(const CuhoneController *controller) {
    CuhoneFeedback feedback = {
        .watts = cuhone_read_sensor(controller->gpu, CUHONE_SENSOR_WATTS),
        .average_watts = cuhone_read_sensor(controller->gpu, CUHONE_SENSOR_MEAN_WATTS),
        .celsius = cuhone_read_sensor(controller->gpu, CUHONE_SENSOR_CELSIUS),
    };
    // An older GPU has one sensor, of unknown lag. Taking it for the slower one is the stable mistake.
    if (feedback.watts == feedback.average_watts)
        feedback.watts = NAN;
    if (controller->options.sense)
        controller->options.sense(controller->options.context, &feedback);
    return feedback;
}

static void lock_and_advance(CuhoneController *controller) {
    pthread_mutex_lock(&controller->lock);
    cuhone_advance_throttle(&controller->throttle, cuhone_now());
}

// The launchers' flag counts the controllers that want it set.
static void want_frugal_twins(const CuhoneController *controller, int change) {
    if (controller->gpu)
        __atomic_fetch_add(&cuhone_saves_energy, change, __ATOMIC_RELAXED);
}

static void tick(void *context) {
    CuhoneController *controller = context;
    CuhoneGovernor *governor = &controller->governor;
    CuhoneThrottle *throttle = &controller->throttle;
    const CuhoneFeedback feedback = sense(controller);
    lock_and_advance(controller);
    const bool saved_energy = governor->state.saves_energy;
    cuhone_govern(governor, &(CuhoneObservation){throttle->updated_at, throttle->account,
                                                 cuhone_chosen_parallelism(governor), feedback});
    throttle->duty = governor->state.duty;
    want_frugal_twins(controller, governor->state.saves_energy - saved_energy);
    pthread_mutex_unlock(&controller->lock);
}

int cuhone_begin_work(CuhoneController *controller) {
    lock_and_advance(controller);
    // In short sleeps, because the duty may change meanwhile.
    for (double rest = 0; (rest = cuhone_rest_due(&controller->throttle)) > 0;) {
        pthread_mutex_unlock(&controller->lock);
        cuhone_sleep(fmin(rest, TICK));
        lock_and_advance(controller);
    }
    controller->throttle.level = cuhone_chosen_parallelism(&controller->governor);
    const int parallelism = controller->governor.state.parallelism;
    pthread_mutex_unlock(&controller->lock);
    return parallelism;
}

void cuhone_end_work(CuhoneController *controller, double work) {
    lock_and_advance(controller);
    cuhone_end_piece(&controller->throttle, work);
    pthread_mutex_unlock(&controller->lock);
}

void cuhone_controller_state(CuhoneController *controller, CuhoneControllerState *state) {
    pthread_mutex_lock(&controller->lock);
    GIVE_SIZED(state, &controller->governor.state);
    pthread_mutex_unlock(&controller->lock);
}

static void tell_pacer(const CuhoneController *controller, int change) {
    __typeof__(cuhone_hand_over_gpu) *const hand_over = dlsym(RTLD_DEFAULT, "cuhone_hand_over_gpu");
    if (hand_over && controller->gpu)
        hand_over(controller->options.ordinal, change);
}

static bool start(CuhoneController *controller, const CuhoneControllerOptions *given, CuhoneError *error) {
    CuhoneControllerOptions *options = &controller->options;
    CuhoneLimits limits;
    if (!TAKE_SIZED(options, given, error) || !cuhone_take_limits(&limits, options->limits, error))
        return false;
    if (options->max_parallelism < 0)
        return cuhone_fail(error, "max_parallelism must not be negative");
    if (!options->sense) {
        controller->gpu = cuhone_gpu_by_ordinal(options->ordinal, error);
        if (!controller->gpu || !cuhone_tighten_limits(&limits, error))
            return false;
    }
    const CuhoneFeedback feedback = sense(controller);
    const CuhoneObservation first = {.time = cuhone_now(), .parallelism = 1, .feedback = feedback};
    controller->throttle = (CuhoneThrottle){.duty = 1, .updated_at = first.time};
    controller->ticker = (CuhoneTicker){.tick = tick, .context = controller, .interval = TICK, .input = -1};
    return cuhone_start_governor(&controller->governor, &limits, options->max_parallelism ?: 1, &first,
                                 error) &&
           cuhone_start_ticker(&controller->ticker, error);
}

static void destroy(CuhoneController *controller) {
    pthread_mutex_destroy(&controller->lock);
    free(controller);
}

CuhoneController *cuhone_open_controller(const CuhoneControllerOptions *options, CuhoneError *error) {
    CuhoneController *controller = calloc(1, sizeof *controller);
    if (!controller) {
        cuhone_fail(error, "out of memory");
        return NULL;
    }
    pthread_mutex_init(&controller->lock, NULL);
    if (!start(controller, options, error)) {
        destroy(controller);
        return NULL;
    }
    tell_pacer(controller, 1);
    return controller;
}

void cuhone_close_controller(CuhoneController *controller) {
    if (!controller)
        return;
    cuhone_stop_ticker(&controller->ticker);
    want_frugal_twins(controller, -controller->governor.state.saves_energy);
    tell_pacer(controller, -1);
    destroy(controller);
}
