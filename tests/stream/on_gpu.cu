// A running sum over a socket and over a file, which is right only if the chunks' kernels run in order.
#include "tests/check.h"

#include <cuhone/stream.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <sys/mman.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>
#include <vector>

__device__ unsigned carry;

__global__ void running_sum(unsigned *sums, const unsigned *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        sums[i] = carry += values[i];
}

struct Test {
    std::vector<unsigned> sums;
    uint64_t faulty_chunk = UINT64_MAX;
};

static bool launch(void *context, CuhoneChunk *chunk, CuhoneError *) {
    void *output = chunk->index == static_cast<Test *>(context)->faulty_chunk ? nullptr : chunk->output;
    running_sum<<<1, 1, 0, chunk->stream>>>(static_cast<unsigned *>(output),
                                            static_cast<unsigned *>(chunk->input),
                                            chunk->input_bytes / sizeof(unsigned));
    chunk->output_bytes = chunk->input_bytes;
    return cudaGetLastError() == cudaSuccess;
}

static bool sink(void *context, const CuhoneChunk *chunk, const void *output, CuhoneError *) {
    std::vector<unsigned> &sums = static_cast<Test *>(context)->sums;
    const unsigned *first = static_cast<const unsigned *>(output);
    sums.insert(sums.end(), first, first + chunk->output_bytes / sizeof(unsigned));
    return true;
}

int main() {
    setbuf(stdout, nullptr);
    std::vector<unsigned> values(100003), expected(values.size());
    std::iota(values.begin(), values.end(), 1);
    std::partial_sum(values.begin(), values.end(), expected.begin());
    const ssize_t bytes = values.size() * sizeof(unsigned);

    Test test;
    CuhoneStreamOptions options = {sizeof options, launch, sink, &test};
    options.chunk_bytes = options.output_bytes = 4096;
    options.record_bytes = sizeof(unsigned);
    CuhoneError error;
    CuhoneStream *stream = cuhone_open_stream(&options, &error); // before anything has made a context
    CHECK(stream);
    const auto run = [&](int input) {
        const unsigned zero = 0;
        CHECK(cudaMemcpyToSymbolAsync(carry, &zero, sizeof zero) == cudaSuccess);
        test.sums.clear();
        return cuhone_run_stream(stream, input, -1, &error);
    };

    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    std::thread sender([&] { CHECK(write(ends[1], values.data(), bytes) == bytes && close(ends[1]) == 0); });
    CHECK(run(ends[0]) && test.sums == expected);
    sender.join();

    const int file = memfd_create("values", 0);
    CHECK(pwrite(file, values.data(), bytes, 0) == bytes);
    CHECK(run(file) && test.sums == expected);

    test.faulty_chunk = 50;
    lseek(file, 0, SEEK_SET);
    CHECK(!run(file) && cuhone_stream_totals(stream)->chunks <= test.faulty_chunk);
    CHECK(std::equal(test.sums.begin(), test.sums.end(), expected.begin()));
    printf("passed; the faulty kernel gave: %s\n", error.message);
    cuhone_close_stream(stream);
}
