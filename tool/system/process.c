#include "tool/system/process.h"

#include "tool/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int wait_for_child(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return EXIT_NOT_STARTED;
    return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

// Returns the child, or -1 once the reason is written to `errors`.
static pid_t start(Arena *arena, StringList arguments, const posix_spawn_file_actions_t *streams,
                   int errors) {
    const char *program = arguments.items[0];
    APPEND(arena, arguments, NULL);
    pid_t child = 0;
    const int error = posix_spawnp(&child, program, streams, NULL, (char *const *)arguments.items, environ);
    if (!error)
        return child;
    dprintf(errors, "cuhone: cannot run %s: %s\n", program, strerror(error));
    return -1;
}

static int finish(pid_t child) {
    return child < 0 ? EXIT_NOT_STARTED : wait_for_child(child);
}

int run_attached(Arena *arena, StringList arguments) {
    fflush(NULL);
    return finish(start(arena, arguments, NULL, STDERR_FILENO));
}

pid_t start_with_mask(Arena *arena, StringList arguments, const sigset_t *mask) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    APPEND(arena, arguments, NULL);
    fflush(NULL);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, arguments.items[0], NULL, &attributes, (char *const *)arguments.items, environ);
    posix_spawnattr_destroy(&attributes);
    errno = error;
    return error ? -1 : child;
}

bool is_signal_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

// It appends because a parallel compiler's children share it.
int open_capture(void) {
    const int capture = memfd_create("capture", MFD_CLOEXEC);
    if (capture < 0 || fcntl(capture, F_SETFL, O_APPEND) < 0)
        internal_fault("cannot capture a program's output: %s", strerror(errno));
    return capture;
}

const char *close_capture(Arena *arena, int capture, size_t *size) {
    lseek(capture, 0, SEEK_SET);
    const char *bytes = read_descriptor(arena, capture, size);
    close(capture);
    return bytes ? bytes : "";
}

Running start_captured(Arena *arena, StringList arguments) {
    Running running = {.output = open_capture(), .errors = open_capture()};
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, running.output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, running.errors, STDERR_FILENO);
    running.child = start(arena, arguments, &streams, running.errors);
    posix_spawn_file_actions_destroy(&streams);
    return running;
}

Finished finish_captured(Arena *arena, Running running) {
    Finished finished = {.status = finish(running.child)};
    finished.output = close_capture(arena, running.output, &finished.output_size);
    finished.errors = close_capture(arena, running.errors, NULL);
    return finished;
}

Finished run_captured(Arena *arena, StringList arguments) {
    return finish_captured(arena, start_captured(arena, arguments));
}

static bool is_program(const char *path) {
    return is_file(path) && access(path, X_OK) == 0;
}

const char *find_program(Arena *arena, const char *name, const char *folders) {
    if (strchr(name, '/'))
        return is_program(name) ? absolute_path(arena, name) : NULL;
    while (folders && *folders) {
        const size_t length = strcspn(folders, ":");
        const char *path = path_join(arena, length ? arena_string(arena, folders, length) : ".", name);
        if (is_program(path))
            return absolute_path(arena, path);
        folders += length + (folders[length] == ':');
    }
    return NULL;
}

void add_words(Arena *arena, StringList *command, const char *const *null_terminated) {
    for (const char *const *word = null_terminated; *word; word++)
        APPEND(arena, *command, *word);
}

void add_word_list(Arena *arena, StringList *command, StringList words) {
    FOR_EACH (word, words)
        APPEND(arena, *command, *word);
}
