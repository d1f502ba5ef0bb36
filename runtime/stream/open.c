#include "runtime/error.h"
#include "runtime/sized.h"
#include "runtime/stream/state.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CHUNK_BYTES = 4 << 20, DEFAULT_RING_BYTES = 256 << 20, DEFAULT_READERS = 4 };

static bool complete_options(CuhoneStreamOptions *options, CuhoneError *error) {
    const size_t record = options->record_bytes = options->record_bytes ?: 1;
    options->chunk_bytes = options->chunk_bytes
                               ?: record > DEFAULT_CHUNK_BYTES ? record
                                                               : DEFAULT_CHUNK_BYTES;
    options->ring_bytes = options->ring_bytes ?: DEFAULT_RING_BYTES;
    options->readers = options->readers ?: DEFAULT_READERS;
    if (!options->launch)
        return cuhone_fail(error, "a stream needs a launch function");
    if (options->chunk_bytes < record)
        return cuhone_fail(error, "a chunk of %zu bytes holds no record of %zu; raise chunk_bytes",
                           options->chunk_bytes, record);
    options->chunk_bytes -= options->chunk_bytes % record;
    if ((options->chunk_bytes | options->output_bytes) > SIZE_MAX / 4 ||
        cuhone_slot_bytes(options) > options->ring_bytes)
        return cuhone_fail(error,
                           "a ring of %zu bytes holds no chunk of %zu with output of %zu; raise ring_bytes",
                           options->ring_bytes, options->chunk_bytes, options->output_bytes);
    if (options->readers > MOST_READERS)
        return cuhone_fail(error, "a stream has at most %d readers", MOST_READERS);
    if (!(options->flush_seconds >= 0 && options->timeout_seconds >= 0))
        return cuhone_fail(error, "flush_seconds and timeout_seconds must be 0 or more");
    return true;
}

// A thread that has chosen no device gets the one that the CUDA runtime would give it.
static bool find_context(CuhoneStream *stream, CuhoneError *error) {
    if (!cuhone_driver_did(CALL_DRIVER(cuInit, 0), "start CUDA", error) ||
        !cuhone_driver_did(CALL_DRIVER(cuCtxGetCurrent, &stream->context), "find the CUDA context", error))
        return false;
    if (stream->context)
        return true;
    stream->retains_context = cuhone_driver_did(CALL_DRIVER(cuDevicePrimaryCtxRetain, &stream->context, 0),
                                                "create a CUDA context", error);
    return stream->retains_context;
}

// The streams wait for the default one, so what the program queued there beforehand comes first.
static bool open_on_device(CuhoneStream *stream, CuhoneError *error) {
    CALL_DRIVER(cuCtxPushCurrent, stream->context);
    bool opened = cuhone_ring_open(&stream->ring, &stream->options, error);
    for (Engine engine = 0; opened && engine < ENGINE_COUNT; engine++)
        opened = cuhone_driver_did(CALL_DRIVER(cuStreamCreate, &stream->engines[engine], CU_STREAM_DEFAULT),
                                   "create a CUDA stream", error);
    CALL_DRIVER(cuCtxPopCurrent, &(CUcontext){0});
    return opened;
}

CuhoneStream *cuhone_open_stream(const CuhoneStreamOptions *options, CuhoneError *error) {
    CuhoneStream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        cuhone_fail(error, "out of memory");
        return NULL;
    }
    if (!TAKE_SIZED(&stream->options, options, error) || !complete_options(&stream->options, error) ||
        !find_context(stream, error)) {
        free(stream);
        return NULL;
    }
    if (open_on_device(stream, error))
        return stream;
    cuhone_close_stream(stream);
    return NULL;
}

const CuhoneStreamTotals *cuhone_stream_totals(const CuhoneStream *stream) {
    return &stream->totals;
}

void cuhone_close_stream(CuhoneStream *stream) {
    if (!stream)
        return;
    CALL_DRIVER(cuCtxPushCurrent, stream->context);
    cuhone_ring_close(&stream->ring);
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++)
        if (stream->engines[engine])
            CALL_DRIVER(cuStreamDestroy, stream->engines[engine]);
    CALL_DRIVER(cuCtxPopCurrent, &(CUcontext){0});
    if (stream->retains_context)
        CALL_DRIVER(cuDevicePrimaryCtxRelease, 0);
    free(stream);
}
