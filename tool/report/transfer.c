// One set of functions both sends and receives, so the two cannot disagree. Each struct travels as its raw
// bytes, followed by what its pointers lead to: only a new pointer in tool/outcome.h needs a new line here.
#include "tool/report/transfer.h"

#include <string.h>

typedef struct {
    FILE *stream;
    Arena *arena; // NULL when sending
    bool failed;
} Channel;

static void transfer_raw(Channel *channel, void *bytes, size_t size) {
    if (!size)
        return;
    if (!channel->arena) {
        channel->failed |= fwrite(bytes, size, 1, channel->stream) != 1;
    } else if (channel->failed || fread(bytes, size, 1, channel->stream) != 1) {
        channel->failed = true;
        memset(bytes, 0, size);
    }
}

static void transfer_bytes(Channel *channel, const char **bytes, size_t size) {
    if (channel->arena)
        *bytes = arena_alloc(channel->arena, size + 1);
    transfer_raw(channel, (char *)*bytes, size);
}

// A received pointer leads nowhere, but still tells whether it was NULL.
static void transfer_string(Channel *channel, const char **string) {
    if (!*string)
        return;
    size_t length = channel->arena ? 0 : strlen(*string);
    transfer_raw(channel, &length, sizeof length);
    transfer_bytes(channel, string, length);
}

#define TRANSFER_LIST(channel, list, transfer_item)                                                          \
    do {                                                                                                     \
        const int count = (list).count;                                                                      \
        if ((channel)->arena)                                                                                \
            (list) = (__typeof__(list)){0};                                                                  \
        for (int i = 0; i < count; i++) {                                                                    \
            if ((channel)->arena)                                                                            \
                APPEND((channel)->arena, list, (__typeof__(*(list).items)){0});                              \
            transfer_raw(channel, (void *)&(list).items[i], sizeof(list).items[i]);                          \
            transfer_item(channel, &(list).items[i]);                                                        \
        }                                                                                                    \
    } while (0)

static void transfer_file(Channel *channel, EditedFile *file) {
    transfer_string(channel, &file->path);
    transfer_bytes(channel, &file->bytes, file->size);
}

static void transfer_remark(Channel *channel, Remark *remark) {
    transfer_string(channel, &remark->pass);
    transfer_string(channel, &remark->at.file);
    transfer_string(channel, &remark->message);
}

static void transfer_forecast(Channel *channel, Forecast *forecast) {
    transfer_string(channel, &forecast->class_name);
    transfer_string(channel, &forecast->bound);
    transfer_string(channel, &forecast->occupancy_limit);
}

static void transfer_runner_up(Channel *channel, RunnerUp *runner_up) {
    transfer_string(channel, &runner_up->recipe);
    transfer_string(channel, &runner_up->reason);
}

static void transfer_twin(Channel *channel, TwinReport *twin) {
    transfer_string(channel, &twin->name);
    transfer_string(channel, &twin->recipe);
    transfer_string(channel, &twin->when);
    transfer_string(channel, &twin->code);
    transfer_string(channel, &twin->launch);
    transfer_forecast(channel, &twin->before);
    transfer_forecast(channel, &twin->after);
    TRANSFER_LIST(channel, twin->runners_up, transfer_runner_up);
}

static void transfer_kernel(Channel *channel, KernelReport *kernel) {
    transfer_string(channel, &kernel->name);
    transfer_string(channel, &kernel->at.file);
    transfer_string(channel, &kernel->lacks);
    TRANSFER_LIST(channel, kernel->twins, transfer_twin);
    TRANSFER_LIST(channel, kernel->remarks, transfer_remark);
    transfer_forecast(channel, &kernel->forecast);
    transfer_string(channel, &kernel->source);
}

static bool transfer_outcome(Channel *channel, Outcome *outcome) {
    transfer_raw(channel, outcome, sizeof *outcome);
    TRANSFER_LIST(channel, outcome->files, transfer_file);
    TRANSFER_LIST(channel, outcome->user_files, transfer_string);
    TRANSFER_LIST(channel, outcome->kernels, transfer_kernel);
    TRANSFER_LIST(channel, outcome->remarks, transfer_remark);
    transfer_string(channel, &outcome->peaks.name);
    return !channel->failed;
}

bool send_outcome(FILE *stream, Outcome *outcome) {
    return transfer_outcome(&(Channel){.stream = stream}, outcome) && fflush(stream) == 0;
}

bool receive_outcome(Arena *arena, FILE *stream, Outcome *outcome) {
    return transfer_outcome(&(Channel){.stream = stream, .arena = arena}, outcome);
}
