// One run of a stream. Readers fill slots, the caller's thread launches them, the fetcher queues the copy
// back, the watcher waits for the GPU, and the drain empties them. A failure travels in the slot where it
// happened, so it reaches the drain after everything before it.
#include "runtime/clock.h"
#include "runtime/error.h"
#include "runtime/stream/ends.h"
#include "runtime/stream/state.h"
#include "runtime/thread.h"

enum { FIRST_READER = 3 }; // among the threads

typedef struct {
    CuhoneStream *stream;
    Source source;
    int output;
    int readers, most_depth;
    Failure failure; // the drain's, once that has started
} Run;

static void *read_chunks(void *argument) {
    Run *run = argument;
    CuhoneStream *stream = run->stream;
    CALL_DRIVER(cuCtxSetCurrent, stream->context); // readers grow the ring
    for (Slot *slot; (slot = cuhone_ring_claim(&stream->ring));) {
        const double start = cuhone_now();
        cuhone_source_read(&run->source, &stream->options, slot);
        slot->seconds[STEP_READ] = cuhone_now() - start;
        cuhone_ring_pass(&stream->ring, slot, TURN_LAUNCHER);
    }
    return NULL;
}

typedef bool Work(CuhoneStream *stream, Slot *slot, CuhoneError *error);

static bool queue_on(Engine engine, CuhoneStream *stream, Slot *slot, CuhoneError *error) {
    return cuhone_slot_queue(slot, &stream->options, engine, stream->engines[engine], error);
}

static bool launch_chunk(CuhoneStream *stream, Slot *slot, CuhoneError *error) {
    const double start = cuhone_now();
    const bool launched =
        queue_on(ENGINE_UPLOAD, stream, slot, error) && queue_on(ENGINE_KERNEL, stream, slot, error);
    slot->seconds[STEP_ISSUE] = cuhone_now() - start;
    return launched;
}

static bool fetch_chunk(CuhoneStream *stream, Slot *slot, CuhoneError *error) {
    return queue_on(ENGINE_DOWNLOAD, stream, slot, error);
}

static bool watch_chunk(CuhoneStream *stream, Slot *slot, CuhoneError *error) {
    (void)stream;
    return cuhone_slot_await(slot, error);
}

static void take_turns(CuhoneStream *stream, Turn turn, Work *work) {
    CALL_DRIVER(cuCtxSetCurrent, stream->context);
    bool was_last = false;
    Slot *slot = NULL;
    for (uint64_t i = 0; !was_last && (slot = cuhone_ring_await(&stream->ring, i, turn)); i++) {
        Failure failure = {.happened = true};
        if (slot->chunk.input_bytes && !work(stream, slot, &failure.error)) {
            slot->chunk.input_bytes = 0;
            slot->failure = failure;
            slot->is_last = true;
        }
        was_last = slot->is_last;
        cuhone_ring_pass(&stream->ring, slot, turn + 1);
    }
}

static void *fetch_chunks(void *argument) {
    take_turns(((Run *)argument)->stream, TURN_FETCHER, fetch_chunk);
    return NULL;
}

static void *watch_chunks(void *argument) {
    take_turns(((Run *)argument)->stream, TURN_WATCHER, watch_chunk);
    return NULL;
}

static bool deliver(Run *run, Slot *slot) {
    const CuhoneStreamOptions *options = &run->stream->options;
    const char *output = slot->landing;
    if (run->output >= 0 && !cuhone_write_all(run->output, output, slot->chunk.output_bytes, &run->failure))
        return false;
    cuhone_fail(&run->failure.error, "the sink failed at chunk %llu", (unsigned long long)slot->chunk.index);
    return !options->sink || options->sink(options->context, &slot->chunk, output, &run->failure.error);
}

static void count_chunk(Run *run, const Slot *slot) {
    CuhoneStreamTotals *totals = &run->stream->totals;
    totals->chunks++;
    totals->input_bytes += slot->chunk.input_bytes;
    totals->output_bytes += slot->chunk.output_bytes;
    totals->read_seconds += slot->seconds[STEP_READ] / run->readers;
    totals->upload_seconds += slot->seconds[STEP_UPLOAD];
    totals->kernel_seconds += slot->seconds[STEP_KERNEL];
    totals->download_seconds += slot->seconds[STEP_DOWNLOAD];
    totals->sink_seconds += slot->seconds[STEP_SINK];
    totals->depth =
        (size_t)cuhone_pace_depth(&run->stream->pace, slot->seconds, run->readers, run->most_depth);
}

static bool drain_chunk(Run *run, Slot *slot) {
    const double start = cuhone_now();
    if (!deliver(run, slot))
        return false;
    slot->seconds[STEP_SINK] = cuhone_now() - start;
    count_chunk(run, slot);
    return true;
}

static void stop(Run *run) {
    cuhone_ring_stop(&run->stream->ring);
    cuhone_source_interrupt(&run->source);
}

static void *drain_chunks(void *argument) {
    Run *run = argument;
    CuhoneStream *stream = run->stream;
    CALL_DRIVER(cuCtxSetCurrent, stream->context); // for the sink
    Slot *slot = NULL;
    for (uint64_t i = 0; (slot = cuhone_ring_await(&stream->ring, i, TURN_DRAIN)); i++) {
        if (slot->chunk.input_bytes && !drain_chunk(run, slot)) {
            run->failure.happened = true;
            break;
        }
        if (slot->is_last) {
            run->failure = slot->failure;
            break;
        }
        cuhone_ring_return(&stream->ring, slot, (int)stream->totals.depth);
    }
    stop(run);
    return NULL;
}

// They take no signals, so a closed pipe at the output gives EPIPE instead of one.
static int start_threads(Run *run, pthread_t *threads) {
    void *(*const roles[])(void *) = {drain_chunks, watch_chunks, fetch_chunks, read_chunks};
    int count = 0;
    while (
        count < FIRST_READER + run->readers &&
        cuhone_start_quiet_thread(&threads[count], roles[count < FIRST_READER ? count : FIRST_READER], run))
        count++;
    return count;
}

static void flow(Run *run) {
    CuhoneStream *stream = run->stream;
    pthread_t threads[FIRST_READER + MOST_READERS];
    cuhone_ring_reset(&stream->ring);
    run->readers = run->source.is_file ? (int)stream->options.readers : 1;
    run->most_depth = stream->ring.most;
    const int count = start_threads(run, threads);
    const bool has_reader = count > FIRST_READER;
    if (has_reader)
        take_turns(stream, TURN_LAUNCHER, launch_chunk);
    else
        stop(run);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    if (!has_reader)
        run->failure.happened = !cuhone_fail(&run->failure.error, "cannot start the stream's threads");
    for (Engine engine = 0; run->failure.happened && engine < ENGINE_COUNT; engine++)
        CALL_DRIVER(cuStreamSynchronize, stream->engines[engine]); // later chunks may still be on the GPU
}

bool cuhone_run_stream(CuhoneStream *stream, int input, int output, CuhoneError *error) {
    if (atomic_exchange(&stream->is_running, true))
        return cuhone_fail(error, "the stream is running already; open one for each thread");
    const double start = cuhone_now();
    Run run = {.stream = stream, .output = output};
    stream->totals = (CuhoneStreamTotals){0};
    if (cuhone_source_open(&run.source, input, &run.failure)) {
        CALL_DRIVER(cuCtxPushCurrent, stream->context);
        flow(&run);
        CALL_DRIVER(cuCtxPopCurrent, &(CUcontext){0});
        cuhone_source_close(&run.source, stream->totals.input_bytes);
    }
    stream->totals.seconds = cuhone_now() - start;
    stream->totals.ring_bytes = cuhone_ring_pinned_bytes(&stream->ring);
    stream->totals.system_error = run.failure.system_error;
    stream->is_running = false;
    return !run.failure.happened || cuhone_fail(error, "%s", run.failure.error.message);
}
