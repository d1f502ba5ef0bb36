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

static int run(Arena *arena, StringList arguments, const posix_spawn_file_actions_t *streams, int errors) {
    const char *program = arguments.items[0];
    APPEND(arena, arguments, NULL);
    pid_t child = 0;
    const int error = posix_spawnp(&child, program, streams, NULL, (char *const *)arguments.items, environ);
    if (!error)
        return wait_for_child(child);
    dprintf(errors, "cuhone: cannot run %s: %s\n", program, strerror(error));
    return EXIT_NOT_STARTED;
}

int run_attached(Arena *arena, StringList arguments) {
    fflush(NULL);
    return run(arena, arguments, NULL, STDERR_FILENO);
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

Finished run_captured(Arena *arena, StringList arguments) {
    const int output = open_capture();
    const int errors = open_capture();
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, errors, STDERR_FILENO);
    Finished finished = {.status = run(arena, arguments, &streams, errors)};
    posix_spawn_file_actions_destroy(&streams);
    finished.output = close_capture(arena, output, &finished.output_size);
    finished.errors = close_capture(arena, errors, NULL);
    return finished;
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
