// Streams a file or a socket through the GPU, with every step overlapping the others:
//
//     input -> pinned ring -> copy -> your kernels -> copy back -> sink
//
// The ring is as deep as the measured times of the steps call for, within a bound on its memory.
#pragma once
#include "cuhone/base.h"

#include <stddef.h>
#include <stdint.h>

typedef struct CuhoneStream CuhoneStream;

// A piece of the input, on the GPU. Later versions may add fields.
typedef struct {
    uint64_t index, offset;     // the chunks and the bytes before it, in this run
    void *input;                // device memory, which kernels may overwrite
    size_t input_bytes;         // whole records, and never 0
    void *output;               // device memory, of the options' `output_bytes`
    size_t output_bytes;        // how much of it to copy back: 0 until `launch` sets it
    struct CUstream_st *stream; // a cudaStream_t; the same for every chunk, so kernels run in order
} CuhoneChunk;

// Zero it, then set `size` and `launch`. A field that stays 0 gets its default.
// A callback that returns false ends the run, and may say why in `error`, which is never NULL.
typedef struct {
    size_t size; // sizeof(CuhoneStreamOptions)

    // Queues the chunk's kernels on `chunk->stream`, without waiting. It is called on the thread of the run.
    bool (*launch)(void *context, CuhoneChunk *chunk, CuhoneError *error);
    // Optional. Takes each chunk's `output_bytes` bytes, in order. It is called on a thread of the library's,
    // while later chunks are launched. `output` is host memory, valid until it returns.
    bool (*sink)(void *context, const CuhoneChunk *chunk, const void *output, CuhoneError *error);
    void *context;

    size_t chunk_bytes;     // rounded down to whole records; 4 MiB
    size_t record_bytes;    // no record is split between chunks; 1
    size_t output_bytes;    // the most that one chunk gives; nothing
    size_t ring_bytes;      // the most pinned memory, and the most device memory; 256 MiB
    double flush_seconds;   // a pipe or socket: the longest wait for a chunk to fill; for ever
    double timeout_seconds; // a pipe or socket: fails after this much silence; never
    size_t readers;         // a file: how many chunks are read at once; 4
} CuhoneStreamOptions;

// What a run did. Later versions may add fields.
typedef struct {
    uint64_t chunks, input_bytes, output_bytes; // that went all the way
    double seconds;
    // The time that each step was busy. The largest is the one that limits the stream.
    double read_seconds, upload_seconds, kernel_seconds, download_seconds, sink_seconds;
    size_t depth;      // chunks in flight, as last chosen
    size_t ring_bytes; // pinned
    int system_error;  // errno, if reading or writing failed
} CuhoneStreamTotals;

// On the thread's current device. One stream serves any number of runs, one at a time.
CUHONE_API CuhoneStream *cuhone_open_stream(const CuhoneStreamOptions *options, CuhoneError *error);

// Streams the descriptor `input` from its position to its end. Output goes to the descriptor `output`, unless
// that is -1, and then to the sink. After a failure, everything before it has reached the sink and nothing
// behind it has. A file is left just past the last chunk that did. Input that ends inside a record fails.
CUHONE_API bool cuhone_run_stream(CuhoneStream *stream, int input, int output, CuhoneError *error);

// Of the last run, also if it failed. Valid until the next.
CUHONE_API const CuhoneStreamTotals *cuhone_stream_totals(const CuhoneStream *stream);

CUHONE_API void cuhone_close_stream(CuhoneStream *stream);
