#include "tool/system/time_limit.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void end_own_group(int signal_number) {
    (void)signal_number;
    kill(-getpid(), SIGKILL);
}

static void handle_signal(int signal_number, void (*handler)(int)) {
    signal(signal_number, handler);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
}

pid_t fork_with_limit(int seconds, const char *scratch) {
    fflush(NULL);
    const pid_t child = fork();
    if (child != 0)
        return child;
    // A group of its own is out of reach of the terminal's Ctrl-C, so the parent's death has to end it.
    setpgid(0, 0);
    handle_signal(SIGUSR1, end_own_group);
    prctl(PR_SET_PDEATHSIG, SIGUSR1);
    setenv("TMPDIR", scratch, 1);
    handle_signal(SIGALRM, SIG_DFL);
    alarm((unsigned)seconds);
    return 0;
}

// Until the child is reaped, its id cannot name anybody else's process group.
int wait_for_limited_child(pid_t child) {
    if (child < 0)
        return EXIT_NOT_STARTED;
    siginfo_t ending;
    while (waitid(P_PID, (id_t)child, &ending, WEXITED | WNOWAIT) < 0 && errno == EINTR)
        continue;
    kill(-child, SIGKILL);
    return wait_for_child(child);
}

Finished run_with_limit(Arena *arena, StringList arguments, int seconds, const char *scratch) {
    if (seconds <= 0)
        return (Finished){.status = EXIT_OUT_OF_TIME, .output = "", .errors = ""};
    const int output = open_capture(), errors = open_capture();
    const pid_t child = fork_with_limit(seconds, scratch);
    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        _exit(run_attached(arena, arguments));
    }
    Finished finished = {.status = wait_for_limited_child(child)};
    finished.output = close_capture(arena, output, &finished.output_size);
    finished.errors = close_capture(arena, errors, NULL);
    return finished;
}
