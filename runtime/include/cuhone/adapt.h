// Holds a program to limits of power, temperature and performance. It changes nothing but the program's own
// parallelism, duty cycle and choice of twin, so it needs no privileges.
//
//     while (...) {
//         const int blocks = cuhone_begin_work(controller);
//         ... launch that many blocks, and wait for them ...
//         cuhone_end_work(controller, items);
//     }
//
// Set each struct's `size` to its sizeof, and zero the rest: later versions may add fields.
#pragma once
#include "cuhone/base.h"

#include <stddef.h>

// 0 is no limit. Where a maximum and a minimum conflict, the maximum is held.
typedef struct {
    size_t size;
    double max_watts;
    double max_celsius;
    double min_performance_share; // of the unhindered speed, up to 1: 0.6 is --min-performance 60
    double min_work_per_second;   // in the units of cuhone_end_work()
} CuhoneLimits;

// What a sensor of your own reads. Fields start as NAN, which means unknown.
typedef struct {
    double watts;         // the mean of the last tenths of a second
    double average_watts; // the mean of the last second
    double celsius;
} CuhoneFeedback;

typedef struct {
    size_t size;
    const CuhoneLimits *limits; // or NULL; for a GPU, those of `cuhone run` and `cuhone meter` apply too
    int max_parallelism;        // the most threads or blocks that the program can use; 0 if it has no choice
    int ordinal;                // CUDA's number of the GPU to watch, unless there is a `sense`
    void (*sense)(void *context, CuhoneFeedback *feedback); // called on the controller's thread
    void *context;
} CuhoneControllerOptions;

typedef enum {
    CUHONE_VERDICT_FREE,                // no limit slows the program
    CUHONE_VERDICT_HOLDING_POWER,       // it is slowed to hold max_watts
    CUHONE_VERDICT_HOLDING_TEMPERATURE, // or max_celsius
    CUHONE_VERDICT_CONFLICT,            // the limits cannot all be held
} CuhoneVerdict;

typedef struct {
    size_t size;
    CuhoneVerdict verdict;
    char explanation[256]; // of a conflict

    // What the controller chose.
    int parallelism;
    double duty; // the share of the time in which the program may work
    bool saves_energy;

    // What it measured, or NAN.
    double watts, celsius, work_per_second;

    // Its model. At full parallelism and duty the device draws idle_watts + dynamic_watts, and does
    // ideal_work_per_second * (1 - overhead).
    double idle_watts, dynamic_watts;
    double ideal_work_per_second, overhead;
    double celsius_per_watt;
} CuhoneControllerState;

typedef struct CuhoneController CuhoneController;

// Fails if a limit makes no sense, or no sensor can tell whether it is held.
CUHONE_API CuhoneController *cuhone_open_controller(const CuhoneControllerOptions *options,
                                                    CuhoneError *error);
CUHONE_API void cuhone_close_controller(CuhoneController *controller);

// Rests for as long as the duty cycle asks, and returns the parallelism for the next piece of work. Time
// between pieces counts as rest. Pieces of a few milliseconds give the smoothest power.
CUHONE_API int cuhone_begin_work(CuhoneController *controller);
// Call it once the device has finished the piece. `work` is its size, in any one unit.
CUHONE_API void cuhone_end_work(CuhoneController *controller, double work);

CUHONE_API void cuhone_controller_state(CuhoneController *controller, CuhoneControllerState *state);
