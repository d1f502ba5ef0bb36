// Children that end after a time, or when their parent dies, and that take all their descendants with them.
#pragma once
#include "tool/system/process.h"

enum { EXIT_OUT_OF_TIME = EXIT_SIGNAL_BASE + SIGALRM };

// As fork(). A compiler that is killed leaves its temporary files, so the child's go into `scratch`.
pid_t fork_with_limit(int seconds, const char *scratch);
// As wait_for_child(), for what that returned.
int wait_for_limited_child(pid_t child);

// As run_captured(). With no seconds left, nothing is started.
Finished run_with_limit(Arena *arena, StringList arguments, int seconds, const char *scratch);
