#include "tool/jobs/batch.h"
#include "tool/jobs/progress.h"
#include "tool/system/process.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

int catch_signals(void) {
    static const int numbers[] = {SIGCHLD, SIGINT, SIGTERM, SIGQUIT, SIGTSTP, SIGPIPE, SIGXFSZ};
    sigset_t caught;
    sigemptyset(&caught);
    for (int i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&caught, numbers[i]);
    if (!is_signal_ignored(SIGHUP))
        sigaddset(&caught, SIGHUP);
    sigprocmask(SIG_BLOCK, &caught, NULL);
    return signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void take_signal(Batch *batch, int number) {
    if (number == SIGCHLD || number == SIGPIPE || number == SIGXFSZ) // the last two make a write fail
        return;
    leave_gpu_queues(&batch->schedule);
    if (number == SIGTSTP) {
        raise(SIGSTOP);
        return;
    }
    if (!batch->interruption && batch->children.count)
        tell(batch, "stopping the running stages; interrupt again to kill them");
    batch->interruption = number;
    interrupt_children(&batch->children, cuhone_seconds());
}

// What a full journal could not record would be repeated.
static bool is_stopping(const Batch *batch) {
    return batch->interruption || batch->journal.write_error;
}

static bool has_work(const Batch *batch) {
    return batch->children.count ||
           (!is_stopping(batch) && (batch->feed.is_open || batch->counts[TASK_UNFINISHED]));
}

static void wait_for_event(Batch *batch, int signals) {
    const double now = cuhone_seconds();
    double until = fmin(next_deadline(&batch->children, now), tell_of_progress(batch, now));
    if (is_stopping(batch))
        leave_gpu_queues(&batch->schedule);
    else
        until = fmin(until, next_chance(&batch->schedule, now));
    const bool takes_jobs = batch->feed.is_open && !is_stopping(batch);
    struct pollfd watched[] = {{signals, POLLIN, 0}, {takes_jobs ? STDIN_FILENO : -1, POLLIN, 0}};
    poll(watched, COUNT_OF(watched), (int)ceil(fmax(until - now, 0) * 1e3));
    if (watched[1].revents)
        accept_arrivals(batch, read_feed(&batch->feed));
}

// One stage starts at a time, so that signals are heard even while thousands fail to start.
void run_batch(Batch *batch, int signals) {
    for (commit_journal(&batch->journal); has_work(batch); commit_journal(&batch->journal)) {
        Task *task = is_stopping(batch) ? NULL : next_task(&batch->schedule, cuhone_seconds());
        if (task)
            start_stage(batch, task);
        else
            wait_for_event(batch, signals);
        for (struct signalfd_siginfo signal; read(signals, &signal, sizeof signal) > 0;)
            take_signal(batch, (int)signal.ssi_signo);
        for (Child child; take_ended_child(&batch->children, cuhone_seconds(), &child);)
            finish_stage(batch, &child);
    }
    leave_gpu_queues(&batch->schedule);
}
