#include "tool/cluster/monitor.h"

#include "tool/cli/flags.h"
#include "tool/system/files.h"
#include "tool/system/host.h"
#include "tool/system/process.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Readings are a second apart. One hot reading is not yet overheating.
enum { HOT_READINGS = 3, SECONDS_BETWEEN_NOTES = 60, SECONDS_TO_STOP = 30 };

typedef struct {
    Arena *arena;
    Vigil *vigil;
    CuhoneXidWatch *xids;
    pid_t child; // 0 once it has ended
    int status;
    bool is_interrupted;
    double noted_at, stopped_at;
} Watch;

static sigset_t held_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

void hold_signals(void) {
    const sigset_t signals = held_signals();
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

bool pause_unless_interrupted(double seconds) {
    sigset_t signals = held_signals();
    sigdelset(&signals, SIGCHLD);
    return sigtimedwait(&signals, NULL, &(struct timespec){.tv_sec = (time_t)ceil(seconds)}) < 0;
}

StringList run_command_for(Arena *arena, const char *job_file) {
    StringList command = {0};
    ADD_WORDS(arena, &command, own_executable(arena), "run", job_file);
    return command;
}

static double or_zero(double reading) {
    return isnan(reading) ? 0 : reading;
}

static void start_monitor(GpuMonitor *monitor) {
    const CuhoneGpu *gpu = monitor->gpu;
    const Card card = gpu ? card_of_gpu(gpu) : (Card){.name = ""};
    AttemptNote *note = &monitor->note;
    note->started = note->ended = unix_time();
    note->fault = note->fault ? note->fault : "";
    note->gpu = card.name;
    note->architecture = card.architecture;
    note->memory_mib = card.memory_mib;
    note->first_celsius = or_zero(cuhone_read_sensor(gpu, CUHONE_SENSOR_CELSIUS));
    note->first_watts = or_zero(cuhone_read_sensor(gpu, CUHONE_SENSOR_WATTS));
    monitor->first_errors = cuhone_read_sensor(gpu, CUHONE_SENSOR_UNCORRECTED_ECC_ERRORS);
    monitor->last_counter = cuhone_read_sensor(gpu, CUHONE_SENSOR_JOULES);
}

// By the counter, or by the power where there is none or it was reset.
static void count_energy(GpuMonitor *monitor, double seconds) {
    const double counter = cuhone_read_sensor(monitor->gpu, CUHONE_SENSOR_JOULES);
    monitor->note.joules +=
        counter >= monitor->last_counter
            ? counter - monitor->last_counter
            : seconds * or_zero(cuhone_read_sensor(monitor->gpu, CUHONE_SENSOR_MEAN_WATTS));
    monitor->last_counter = counter;
}

static void read_monitor(const Watch *watch, GpuMonitor *monitor) {
    AttemptNote *note = &monitor->note;
    const double now = unix_time(), overheat_celsius = watch->vigil->overheat_celsius;
    count_energy(monitor, fmax(0, now - note->ended));
    note->ended = now;

    Symptoms symptoms = examine_gpu(monitor->gpu);
    note->last_celsius = or_zero(symptoms.celsius);
    monitor->hot_readings = symptoms.celsius >= overheat_celsius ? monitor->hot_readings + 1 : 0;
    if (monitor->hot_readings < HOT_READINGS && !watch->status)
        symptoms.celsius = NAN;
    symptoms.xid = monitor->xid;
    symptoms.uncorrected_errors -= monitor->first_errors;
    const char *fault = *note->fault ? NULL : diagnose_node(watch->arena, symptoms, overheat_celsius);
    if (fault)
        note->fault = fault;
}

static void deliver_notes(Watch *watch) {
    const Arena mark = *watch->arena;
    FOR_EACH (monitor, watch->vigil->monitors)
        deliver_note(watch->arena, watch->vigil->history_folder, &monitor->note); // a job runs without it too
    arena_rewind(watch->arena, mark);
    watch->noted_at = unix_time();
}

// Returns whether a fault should stop the command.
static bool read_monitors(Watch *watch) {
    const CuhoneGpu *gpu = NULL;
    for (int xid; (xid = cuhone_next_xid(watch->xids, 0, &gpu)) > 0;)
        FOR_EACH (monitor, watch->vigil->monitors)
            if (gpu && monitor->gpu == gpu && !monitor->xid && xid_blames_node(xid))
                monitor->xid = xid;
    bool has_fault = false;
    FOR_EACH (monitor, watch->vigil->monitors) {
        read_monitor(watch, monitor);
        has_fault |= *monitor->note.fault != '\0';
    }
    if (unix_time() - watch->noted_at >= SECONDS_BETWEEN_NOTES)
        deliver_notes(watch);
    return has_fault && watch->vigil->stops_at_fault;
}

static void start_child(Watch *watch, StringList command) {
    sigset_t none;
    sigemptyset(&none);
    watch->child = start_with_mask(watch->arena, command, &none);
    if (watch->child < 0) {
        watch->child = 0;
        watch->status = print_error("cannot run %s: %s", command.items[0], strerror(errno));
    }
}

// For a second at most.
static void await_signal(Watch *watch) {
    const sigset_t signals = held_signals();
    siginfo_t about = {0};
    const int received = sigtimedwait(&signals, &about, &(struct timespec){.tv_sec = 1});
    watch->is_interrupted |= received == SIGINT || received == SIGTERM;
    if (!watch->child)
        return;
    if (received > 0 && received != SIGCHLD &&
        about.si_code != SI_KERNEL) // a terminal tells the child itself
        kill(watch->child, received);
    about.si_pid = 0;
    if (waitid(P_PID, (id_t)watch->child, &about, WEXITED | WNOHANG | WNOWAIT) == 0 && about.si_pid) {
        watch->status = wait_for_child(watch->child);
        watch->child = 0;
    }
}

// A process that hangs on a broken GPU may outlast even SIGKILL, so the last step does not wait for it.
static void stop_child(Watch *watch) {
    if (!watch->stopped_at) {
        watch->stopped_at = unix_time();
        kill(watch->child, SIGTERM);
    } else if (unix_time() - watch->stopped_at > SECONDS_TO_STOP) {
        kill(watch->child, SIGKILL);
        watch->child = 0;
        watch->status = EXIT_SIGNAL_BASE + SIGKILL;
    }
}

static Verdict verdict_on(const Watch *watch, const AttemptNote *note) {
    if (!watch->status)
        return VERDICT_DONE;
    if (watch->is_interrupted)
        return VERDICT_INTERRUPTED;
    return *note->fault ? VERDICT_NODE_FAULT : VERDICT_FAILED;
}

int run_monitored(Arena *arena, Vigil *vigil, StringList command) {
    Watch watch = {.arena = arena, .vigil = vigil, .xids = cuhone_watch_xids(NULL)};
    FOR_EACH (monitor, vigil->monitors)
        start_monitor(monitor);
    if (read_monitors(&watch))
        watch.status = EXIT_FAILURE;
    else
        start_child(&watch, command);
    while (watch.child) {
        await_signal(&watch);
        if (read_monitors(&watch) && watch.child)
            stop_child(&watch);
    }
    if (watch.status && !watch.is_interrupted) { // the cause may reach us a moment after its effect
        await_signal(&watch);
        read_monitors(&watch);
    }
    cuhone_close_xid_watch(watch.xids);
    FOR_EACH (monitor, vigil->monitors)
        monitor->note.verdict = verdict_on(&watch, &monitor->note);
    return watch.status;
}
