#include "tool/system/scratch.h"

#include "tool/system/files.h"
#include "tool/system/process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool needs_quoting(const char *path) {
    for (const char *c = path; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("/._-+", *c))
            return true;
    return false;
}

static const char *make_plain_folder(Arena *arena) {
    const char *path = make_unique_folder(arena, NULL);
    if (path && !needs_quoting(path))
        return path;
    if (path)
        rmdir(path);
    return make_unique_folder(arena, "/tmp");
}

// The pipe closes when its owner dies, even of SIGKILL, which no signal handler would see.
static _Noreturn void sweep_after_owner(const char *path, const int lifeline[2]) {
    setsid(); // out of reach of the terminal's Ctrl-C
    close(lifeline[1]);
    char byte = 0;
    while (read(lifeline[0], &byte, 1) < 0 && errno == EINTR)
        continue;
    remove_tree(path);
    _exit(0);
}

Scratch open_scratch(Arena *arena) {
    Scratch scratch = {.path = make_plain_folder(arena), .janitor = -1, .lifeline = -1};
    int lifeline[2];
    if (!scratch.path || pipe2(lifeline, O_CLOEXEC) != 0)
        return scratch;
    scratch.janitor = fork();
    if (scratch.janitor == 0)
        sweep_after_owner(scratch.path, lifeline);
    close(lifeline[0]);
    scratch.lifeline = lifeline[1];
    return scratch;
}

void close_scratch(Scratch scratch) {
    if (scratch.path)
        remove_tree(scratch.path);
    if (scratch.lifeline >= 0)
        close(scratch.lifeline);
    if (scratch.janitor > 0)
        wait_for_child(scratch.janitor);
}
