#include "tool/meter/child.h"

#include "runtime/meter/agent/agent.h"
#include "runtime/meter/channel.h"
#include "tool/cli/flags.h"
#include "tool/system/files.h"
#include "tool/system/host.h"
#include "tool/system/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static void extend_variable(Arena *arena, const char *name, const char *item) {
    const char *old = getenv(name);
    setenv(name, old && *old ? arena_format(arena, "%s:%s", old, item) : item, true);
}

// Returns the link, or NULL.
static const char *link_into(Arena *arena, const char *folder, const char *file) {
    const char *link = path_join(arena, folder, path_name(file));
    return is_file(file) && symlink(file, link) == 0 ? link : NULL;
}

// Launchers find the library if it is preloaded, although the program did not link it.
static void preload_library(Arena *arena, const char *folder, const char *library) {
    const char *link = link_into(arena, folder, library);
    if (!link)
        return;
    // The list has no way to quote. The link is second best, since processes may outlive the folder.
    extend_variable(arena, "LD_PRELOAD", strpbrk(library, " :$") ? link : library);
    extend_variable(arena, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

// A toolkit's CUPTI is seldom on the loader's path.
static void suggest_cupti(Arena *arena) {
    static const char *const places[] = {"lib64/libcupti.so", "lib/libcupti.so",
                                         "extras/CUPTI/lib64/libcupti.so"};
    const char *const toolkits[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda",
                                    path_folder(arena, path_folder(arena, CUHONE_BUILD_NVCC))};
    for (int toolkit = 0; toolkit < COUNT_OF(toolkits); toolkit++)
        for (int place = 0; toolkits[toolkit] && place < COUNT_OF(places); place++) {
            const char *path = path_join(arena, toolkits[toolkit], places[place]);
            if (is_file(path)) {
                setenv(CUHONE_CUPTI, path, false);
                return;
            }
        }
}

void invite_reports(Ledger *ledger, const char *folder, bool reads_counters) {
    Arena *arena = ledger->arena;
    const char *agent = installed_path(arena, "lib/cuhone/" CUHONE_METER_AGENT);
    setenv(CUHONE_METER_FOLDER, folder, true);
    preload_library(arena, folder, installed_path(arena, "lib/libcuhone.so.0"));
    const char *other_tool = environment_value("CUDA_INJECTION64_PATH");
    if (other_tool && !is_same_file(other_tool, agent))
        add_note(ledger, "kernels are not listed, because CUDA_INJECTION64_PATH names another tool");
    else if (!link_into(arena, folder, agent))
        add_note(ledger, "kernels are not listed, because %s is missing", agent);
    else
        setenv("CUDA_INJECTION64_PATH", agent, true);
    if (reads_counters)
        setenv(CUHONE_METER_COUNTERS, "1", true);
    suggest_cupti(arena);
}

Child start_metered_child(Arena *arena, StringList program) {
    static const int taken[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    Child child = {.status = -1};
    sigset_t mask;
    sigemptyset(&mask);
    for (int i = 0; i < COUNT_OF(taken); i++)
        sigaddset(&mask, taken[i]);
    pthread_sigmask(SIG_BLOCK, &mask, &child.original_mask);
    child.signals = signalfd(-1, &mask, SFD_CLOEXEC | SFD_NONBLOCK);

    child.pid = start_with_mask(arena, program, &child.original_mask);
    const int reason = errno;
    // A closed pipe or a limit on files must not cost us the program's status. It would inherit this if it
    // came earlier.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (child.pid < 0) {
        print_error("cannot run %s: %s", program.items[0], strerror(reason));
        child.status = EXIT_NOT_STARTED;
    }
    return child;
}

void check_child(Child *child) {
    // What the terminal sends, it sends to the program too.
    for (struct signalfd_siginfo signal; read(child->signals, &signal, sizeof signal) > 0;)
        if (signal.ssi_signo != SIGCHLD && signal.ssi_code != SI_KERNEL)
            kill(child->pid, (int)signal.ssi_signo);
    siginfo_t ended = {0};
    if (waitid(P_PID, (id_t)child->pid, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid)
        child->status = wait_for_child(child->pid);
}

void release_child(Child *child) {
    for (struct signalfd_siginfo signal; read(child->signals, &signal, sizeof signal) > 0;)
        continue;
    close(child->signals);
    pthread_sigmask(SIG_SETMASK, &child->original_mask, NULL);
}
