#include "tests/stream/rig.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static int system_error(const Rig *rig) {
    return cuhone_stream_totals(rig->stream)->system_error;
}

static bool refuse_fifth(Rig *rig, CuhoneChunk *chunk, CuhoneError *error) {
    (void)rig;
    snprintf(error->message, sizeof error->message, "the fifth is bad");
    return chunk->index != 4;
}

static bool overflow_fifth(Rig *rig, CuhoneChunk *chunk, CuhoneError *error) {
    (void)rig, (void)error;
    chunk->output_bytes += chunk->index == 4;
    return true;
}

static bool fault_in_fifth(Rig *rig, CuhoneChunk *chunk, CuhoneError *error) {
    (void)error;
    if (chunk->index == 4) {
        AWAIT(rig->sunk == 4);
        cuda_double.fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    }
    return true;
}

// The input is also cut short, further on. That failure may happen first, and must not be the one reported.
static void first_failure_is_reported(Rig rig, const char *message) {
    const int file = pattern_file(5UL * CHUNK + 3);
    rig.options.record_bytes = 4;
    open_rig(&rig);
    CHECK(!run_rig(&rig, file, -1) && rig.sunk == 4 && strstr(rig.error.message, message));

    // The next run goes on where this one failed.
    rig.at_launch = rig.in_kernel = rig.at_sink = NULL;
    cuda_double.fault = CUDA_SUCCESS;
    rig.start = 4UL * CHUNK;
    CHECK(!run_rig(&rig, file, -1) && rig.sunk_bytes == CHUNK);
    CHECK(strstr(rig.error.message, "the input ends 3 bytes into a record of 4, which starts at byte 1024"));
    close_rig(&rig);
}

// Closing a socket with unread data resets the connection.
static void read_error_comes_after_the_data(void) {
    Rig rig = {.options.record_bytes = 8};
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    write_pattern(ends[0], 0, 1);
    write_pattern(ends[1], 0, 2UL * CHUNK + 20);
    close(ends[1]);
    open_rig(&rig);
    CHECK(!run_rig(&rig, ends[0], -1) && rig.sunk_bytes == 2 * CHUNK + 16 &&
          system_error(&rig) == ECONNRESET);
    close_rig(&rig);
}

static void silent_sender_does_not_hang_it(Rig rig, uint64_t chunks, int reason) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    write_pattern(ends[1], 0, 5UL * CHUNK + 1);
    open_rig(&rig);
    CHECK(!run_rig(&rig, ends[0], -1) && rig.sunk == chunks && system_error(&rig) == reason);
    close_rig(&rig);
}

static void bad_descriptors_are_errors(void) {
    Rig rig = {0};
    int ends[2], datagrams[2];
    CHECK(pipe(ends) == 0 && socketpair(AF_UNIX, SOCK_DGRAM, 0, datagrams) == 0);
    open_rig(&rig);
    CHECK(!run_rig(&rig, -1, -1) && system_error(&rig) == EBADF);
    CHECK(!run_rig(&rig, ends[1], -1) && system_error(&rig) == EBADF);
    CHECK(!run_rig(&rig, open(".", O_RDONLY), -1) && system_error(&rig) == EISDIR);
    CHECK(!run_rig(&rig, datagrams[0], -1) && strstr(rig.error.message, "SOCK_STREAM"));
    close(ends[0]);
    CHECK(!run_rig(&rig, pattern_file(9UL * CHUNK), ends[1]) && system_error(&rig) == EPIPE);
    close_rig(&rig);
}

static bool run_again(Rig *rig, CuhoneChunk *chunk, CuhoneError *error) {
    (void)chunk;
    return cuhone_run_stream(rig->stream, STDIN_FILENO, -1, error);
}

static bool is_refused(const CuhoneStreamOptions *options, const char *message) {
    CuhoneError error;
    return !cuhone_open_stream(options, NULL) && !cuhone_open_stream(options, &error) &&
           strstr(error.message, message);
}

#define REFUSED(field, value, message)                                                                       \
    ({                                                                                                       \
        CuhoneStreamOptions options = rig.options;                                                           \
        options.field = value;                                                                               \
        is_refused(&options, message);                                                                       \
    })

static void misuse_is_refused(void) {
    Rig rig = {.at_launch = run_again};
    open_rig(&rig);
    CHECK(!run_rig(&rig, pattern_file(1), -1) && strstr(rig.error.message, "running already"));
    CHECK(REFUSED(size, 0, "sizeof") && REFUSED(launch, NULL, "launch") && REFUSED(readers, 65, "readers"));
    CHECK(REFUSED(record_bytes, CHUNK + 1, "raise chunk_bytes") && REFUSED(flush_seconds, -1, "0 or more"));
    CHECK(REFUSED(ring_bytes, CHUNK, "raise ring_bytes") && REFUSED(output_bytes, SIZE_MAX, "ring_bytes"));

    struct {
        CuhoneStreamOptions options;
        size_t added;
    } later = {rig.options, 1};
    later.options.size = sizeof later;
    CHECK(is_refused(&later.options, "newer libcuhone"));

    cuda_double.device_capacity = 1;
    CHECK(is_refused(&rig.options, "cannot allocate device memory for a chunk: out of memory"));
    close_rig(&rig);
}

void test_failures(void) {
    first_failure_is_reported((Rig){.at_launch = refuse_fifth}, "the fifth is bad");
    first_failure_is_reported((Rig){.at_sink = refuse_fifth}, "the fifth is bad");
    first_failure_is_reported((Rig){.at_launch = overflow_fifth}, "raise output_bytes");
    first_failure_is_reported((Rig){.in_kernel = fault_in_fifth}, "illegal memory access");
    read_error_comes_after_the_data();
    silent_sender_does_not_hang_it((Rig){.at_sink = refuse_fifth}, 4, 0);
    silent_sender_does_not_hang_it((Rig){.options.timeout_seconds = 0.02}, 6, ETIMEDOUT);
    bad_descriptors_are_errors();
    misuse_is_refused();
}
