// Runs other programs, from argument vectors and never through a shell.
#pragma once
#include "passes/support/list.h"

#include <signal.h>
#include <sys/types.h>

enum { EXIT_NOT_STARTED = 127, EXIT_SIGNAL_BASE = 128 };

typedef struct {
    int status; // as a shell gives it: the exit code, EXIT_SIGNAL_BASE plus a signal, or EXIT_NOT_STARTED
    const char *output, *errors;
    size_t output_size;
} Finished;

// Runs `arguments`, of which the first is looked up on PATH, and collects what it prints.
Finished run_captured(Arena *arena, StringList arguments);

// The same in two halves, so that several programs can run at once.
typedef struct {
    pid_t child;
    int output, errors;
} Running;

Running start_captured(Arena *arena, StringList arguments);
Finished finish_captured(Arena *arena, Running running);

// Runs `arguments` on our own streams, and returns the status.
int run_attached(Arena *arena, StringList arguments);

// Starts them on our own streams, for a caller that blocks signals: the child blocks only those in `mask`.
// Returns the child, or -1 with the reason in errno.
pid_t start_with_mask(Arena *arena, StringList arguments, const sigset_t *mask);
// As under nohup. Such a signal would arrive after all if it were blocked.
bool is_signal_ignored(int number);

// A file in memory to catch a child's output. Unlike a pipe it never fills up, so nobody has to read while
// the child runs. Closing it gives its contents; `size` may be NULL.
int open_capture(void);
const char *close_capture(Arena *arena, int capture, size_t *size);

// The status of a child, once it has ended.
int wait_for_child(pid_t child);

// The program that `name` starts when looked up in the colon-separated `folders`, or NULL.
const char *find_program(Arena *arena, const char *name, const char *folders);

// Appends words to a command: ADD_WORDS(arena, &command, "-o", path).
#define ADD_WORDS(arena, command, ...) add_words(arena, command, (const char *const[]){__VA_ARGS__, NULL})
void add_words(Arena *arena, StringList *command, const char *const *null_terminated);
void add_word_list(Arena *arena, StringList *command, StringList words);
