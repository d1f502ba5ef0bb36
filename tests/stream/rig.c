#include "tests/stream/rig.h"

#include "runtime/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool pause_briefly(int tries) {
    cuhone_sleep(0.001);
    return tries < 60000;
}

unsigned char pattern(size_t offset) {
    return (unsigned char)(offset * 2654435761U >> 13);
}

void write_pattern(int descriptor, size_t from, size_t to) {
    unsigned char block[CHUNK];
    while (from < to) {
        size_t size = 0;
        while (size < sizeof block && from < to)
            block[size++] = pattern(from++);
        CHECK(write(descriptor, block, size) == (ssize_t)size);
    }
}

int pattern_file(size_t bytes) {
    const int file = memfd_create("pattern", 0);
    write_pattern(file, 0, bytes);
    CHECK(lseek(file, 0, SEEK_SET) == 0);
    return file;
}

typedef struct {
    Rig *rig;
    CuhoneChunk chunk;
} Kernel;

static void invert(void *argument) {
    Kernel *kernel = argument;
    if (kernel->rig->in_kernel)
        kernel->rig->in_kernel(kernel->rig, &kernel->chunk, NULL);
    for (size_t i = 0; i < kernel->chunk.input_bytes; i++)
        ((char *)kernel->chunk.output)[i] = (char)~((char *)kernel->chunk.input)[i];
    kernel->rig->computed++;
    free(kernel);
}

static bool launch(void *context, CuhoneChunk *chunk, CuhoneError *error) {
    Rig *rig = context;
    CHECK(chunk->index == rig->launched++ && chunk->input_bytes && (uintptr_t)chunk->output % 256 == 0);
    CHECK(chunk->input_bytes % (rig->options.record_bytes ?: 1) == 0);
    chunk->output_bytes = chunk->input_bytes;
    if (rig->at_launch && !rig->at_launch(rig, chunk, error))
        return false;
    Kernel *kernel = malloc(sizeof *kernel);
    *kernel = (Kernel){rig, *chunk};
    return cuLaunchHostFunc(chunk->stream, invert, kernel) == CUDA_SUCCESS;
}

static bool sink(void *context, const CuhoneChunk *chunk, const void *output, CuhoneError *error) {
    Rig *rig = context;
    CHECK(chunk->index == rig->sunk && chunk->offset == rig->sunk_bytes);
    CuhoneChunk copy = *chunk;
    if (rig->at_sink && !rig->at_sink(rig, &copy, error))
        return false;
    for (size_t i = 0; i < chunk->output_bytes; i++)
        CHECK((((const unsigned char *)output)[i] ^ pattern(rig->start + chunk->offset + i)) == 0xFF);
    rig->sunk_bytes += chunk->input_bytes;
    rig->sunk++;
    return true;
}

void open_rig(Rig *rig) {
    CuhoneStreamOptions *options = &rig->options;
    options->size = sizeof *options;
    options->launch = launch;
    options->sink = sink;
    options->context = rig;
    options->chunk_bytes = CHUNK;
    options->output_bytes = options->output_bytes ?: CHUNK;
    rig->stream = cuhone_open_stream(options, &rig->error);
    CHECK(rig->stream);
}

bool run_rig(Rig *rig, int input, int output) {
    rig->launched = rig->computed = rig->sunk = rig->sunk_bytes = 0;
    const bool succeeded = cuhone_run_stream(rig->stream, input, output, &rig->error);
    const CuhoneStreamTotals *totals = cuhone_stream_totals(rig->stream);
    CHECK(totals->chunks == rig->sunk && totals->input_bytes == rig->sunk_bytes);
    CHECK(succeeded || !cuda_double.queued);
    CHECK(!cuda_double_has_context());
    return succeeded;
}

void close_rig(Rig *rig) {
    cuhone_close_stream(rig->stream);
    CHECK(!cuda_double.pinned_bytes && !cuda_double.device_bytes && !cuda_double.objects);
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    if (!strcmp(arguments[1], "depth"))
        test_depth();
    else if (!strcmp(arguments[1], "flow"))
        test_flow();
    else
        test_failures();
    return EXIT_SUCCESS;
}
