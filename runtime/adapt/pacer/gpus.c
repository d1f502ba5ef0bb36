#include "runtime/adapt/pacer/gpus.h"

#include "cuhone/adapt.h"
#include "runtime/adapt/handover.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

typedef enum { UNDECIDED, PACED, LEFT_ALONE } Mode;

typedef struct {
    _Atomic Mode mode;
    pthread_mutex_t lock;
    CuhoneController *controller;
    int others; // controllers of the program's own
    bool has_warned;
} Gpu;

static Gpu gpus[CUHONE_MOST_PACED_GPUS] = {[0 ... CUHONE_MOST_PACED_GPUS - 1].lock =
                                               PTHREAD_MUTEX_INITIALIZER};

// Set while the controller that opens or closes on this thread is ours.
static _Thread_local bool is_own_controller;

// The user asked for limits, and must learn that they are not held. Nobody else in this process would say so.
static void warn_once(Gpu *gpu, const char *message) {
    if (!gpu->has_warned)
        dprintf(STDERR_FILENO, "cuhone: warning: GPU %d: %s\n", (int)(gpu - gpus), message);
    gpu->has_warned = true;
}

static void open_controller(Gpu *gpu) {
    const CuhoneControllerOptions options = {.size = sizeof options, .ordinal = (int)(gpu - gpus)};
    CuhoneError error;
    is_own_controller = true;
    gpu->controller = cuhone_open_controller(&options, &error);
    is_own_controller = false;
    if (gpu->controller) {
        cuhone_begin_work(gpu->controller);
    } else {
        char message[sizeof error.message * 2];
        snprintf(message, sizeof message, "running without limits: %s", error.message);
        warn_once(gpu, message);
    }
    gpu->mode = gpu->controller ? PACED : LEFT_ALONE;
}

static void close_controller(Gpu *gpu) {
    is_own_controller = true;
    cuhone_close_controller(gpu->controller);
    is_own_controller = false;
    gpu->controller = NULL;
}

static Gpu *find_gpu(int ordinal) {
    return ordinal >= 0 && ordinal < CUHONE_MOST_PACED_GPUS ? &gpus[ordinal] : NULL;
}

bool cuhone_is_paced(int ordinal) {
    Gpu *gpu = find_gpu(ordinal);
    if (gpu && gpu->mode == UNDECIDED) {
        pthread_mutex_lock(&gpu->lock);
        if (gpu->mode == UNDECIDED)
            open_controller(gpu);
        pthread_mutex_unlock(&gpu->lock);
    }
    return gpu && gpu->mode == PACED;
}

// Nobody tells us when the GPU runs out of work, so all the time outside gates counts as work.
bool cuhone_pause_gpu(int ordinal) {
    Gpu *gpu = &gpus[ordinal];
    CuhoneControllerState state = {.size = sizeof state};
    pthread_mutex_lock(&gpu->lock);
    if (gpu->controller) {
        cuhone_end_work(gpu->controller, 0);
        cuhone_begin_work(gpu->controller);
        cuhone_controller_state(gpu->controller, &state);
    }
    if (state.verdict == CUHONE_VERDICT_CONFLICT)
        warn_once(gpu, state.explanation);
    pthread_mutex_unlock(&gpu->lock);
    return state.verdict != CUHONE_VERDICT_FREE;
}

void cuhone_hand_over_gpu(int ordinal, int change) {
    Gpu *gpu = find_gpu(ordinal);
    if (!gpu || is_own_controller)
        return;
    pthread_mutex_lock(&gpu->lock);
    close_controller(gpu);
    gpu->others += change;
    gpu->mode = gpu->others > 0 ? LEFT_ALONE : UNDECIDED;
    pthread_mutex_unlock(&gpu->lock);
}
