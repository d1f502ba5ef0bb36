// With LAUNCH_LOG=FILE, each launch of `scale` by the tuner adds its contestant and its moment to the file.
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline void log_launch(int contestant) {
    const char *path = getenv("LAUNCH_LOG");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (!file)
        return;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    fprintf(file, "%d %ld.%09ld\n", contestant, now.tv_sec, now.tv_nsec);
    fclose(file);
}
