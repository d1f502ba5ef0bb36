// Streams a file that is larger than the ring, beside each step alone and the plain loop.
// Usage: stream FOLDER [MIB]
#include "workload.cuh"

#include <cuhone/stream.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>

constexpr int READERS = 4, BUFFERS = 12;
constexpr size_t RING = 128 << 20;
constexpr double LEAST_SECONDS = 0.6; // the energy counter moves every 0.1 s

struct Buffers {
    char *pinned, *device; // input, then output; `pinned` has room for more
    std::vector<char> pageable = std::vector<char>(2 * CHUNK);

    Buffers() {
        check(cudaMallocHost(&pinned, BUFFERS * CHUNK));
        check(cudaMalloc(&device, 2 * CHUNK));
    }
};

struct Cost {
    double seconds, joules; // of one pass: the median time, at the mean power
};

static CuhoneEnergyMeter *meter;

static Cost measure(Workload &work, const std::function<void()> &pass, double least_seconds) {
    std::vector<double> times;
    const double first = cuhone_seconds();
    do {
        work.rewind();
        const double start = cuhone_seconds();
        pass();
        check(cudaDeviceSynchronize());
        times.push_back(cuhone_seconds() - start);
    } while (cuhone_seconds() - first < least_seconds);
    const double last = cuhone_seconds();
    std::sort(times.begin(), times.end());
    const double median = times[(times.size() - 1) / 2];
    if (least_seconds < LEAST_SECONDS)
        return {median, NAN};
    return {median, cuhone_energy_between(meter, first, last).joules / (last - first) * median};
}

static double time_chunks(Workload &work, const std::function<void()> &step) {
    const auto pass = [&] {
        for (size_t chunk = 0; chunk < work.chunks; chunk++)
            step();
    };
    return measure(work, pass, 0).seconds;
}

static void read_alone(const Workload &work, Buffers &buffers) {
    std::atomic<size_t> next{0};
    std::vector<std::thread> readers;
    for (int reader = 0; reader < READERS; reader++)
        readers.emplace_back([&, reader] {
            for (size_t chunk; (chunk = next++) < work.chunks;)
                work.read(chunk, buffers.pinned + reader * CHUNK);
        });
    for (std::thread &reader : readers)
        reader.join();
}

// The copies are not timed. With one buffer the output can stay in the CPU's caches, which is the sink's best
// case. With several it waits its turn, as it does in a ring.
static double time_sink_alone(Workload &work, Buffers &buffers, size_t rotation) {
    double seconds = 0;
    for (size_t chunk = 0; chunk < work.chunks; chunk++) {
        char *const newest = buffers.pinned + (chunk + rotation - 1) % rotation * CHUNK;
        check(cudaMemcpy(newest, buffers.device, work.output_bytes, cudaMemcpyDeviceToHost));
        const double start = cuhone_seconds();
        work.sink(buffers.pinned + chunk % rotation * CHUNK);
        seconds += cuhone_seconds() - start;
    }
    return seconds;
}

static double time_kernel_alone(Workload &work, Buffers &buffers) {
    return time_chunks(work, [&] { work.launch(buffers.device + CHUNK, buffers.device, 0); });
}

static double time_slowest_step(Workload &work, Buffers &buffers) {
    const auto copy = [&](void *to, const void *from, size_t bytes) {
        return time_chunks(work, [&] { check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault)); });
    };
    const double read = measure(work, [&] { read_alone(work, buffers); }, LEAST_SECONDS / 2).seconds;
    const double upload = copy(buffers.device, buffers.pinned, CHUNK);
    const double kernel = time_kernel_alone(work, buffers);
    const double download = copy(buffers.pinned, buffers.device, work.output_bytes);
    const double sink = time_sink_alone(work, buffers, 1);
    printf(
        "  alone:  read %.3f s, copy %.3f, kernel %.3f, copy back %.3f, sink %.3f (%.3f over %d buffers)\n",
        read, upload, kernel, download, sink, time_sink_alone(work, buffers, BUFFERS), BUFFERS);
    return std::max({read, upload, kernel, download, sink});
}

static void plain_loop(Workload &work, char *host, char *device) {
    for (size_t chunk = 0; chunk < work.chunks; chunk++) {
        work.read(chunk, host);
        check(cudaMemcpy(device, host, CHUNK, cudaMemcpyHostToDevice));
        work.launch(device + CHUNK, device, 0);
        check(cudaMemcpy(host + CHUNK, device + CHUNK, work.output_bytes, cudaMemcpyDeviceToHost));
        work.sink(host + CHUNK);
    }
}

static CuhoneStream *open_stream(Workload &work) {
    CuhoneStreamOptions options = {sizeof options};
    options.launch = [](void *context, CuhoneChunk *chunk, CuhoneError *) {
        const Workload &workload = *static_cast<Workload *>(context);
        workload.launch(chunk->output, chunk->input, chunk->stream);
        chunk->output_bytes = workload.output_bytes;
        return true;
    };
    options.sink = [](void *context, const CuhoneChunk *, const void *output, CuhoneError *) {
        static_cast<Workload *>(context)->sink(output);
        return true;
    };
    options.context = &work;
    options.output_bytes = work.output_bytes;
    options.ring_bytes = RING;
    CuhoneError error;
    CuhoneStream *stream = cuhone_open_stream(&options, &error);
    require(stream, error.message);
    return stream;
}

static void compare(const char *name, Workload &work, Buffers &buffers) {
    printf("%s (%d rounds, %zu KiB back from each chunk)\n", name, work.rounds, work.output_bytes >> 10);
    const double slowest = time_slowest_step(work, buffers);
    const Cost plain =
        measure(work, [&] { plain_loop(work, buffers.pageable.data(), buffers.device); }, LEAST_SECONDS);
    const uint64_t expected = work.checksum;
    printf("  plain loop          %.3f s  %6.1f J\n", plain.seconds, plain.joules);
    if (!work.is_cold) {
        const Cost pinned =
            measure(work, [&] { plain_loop(work, buffers.pinned, buffers.device); }, LEAST_SECONDS);
        printf("  plain loop, pinned  %.3f s  %6.1f J\n", pinned.seconds, pinned.joules);
    }

    CuhoneStream *stream = nullptr;
    double first = 0;
    const auto pass = [&] {
        const double start = cuhone_seconds();
        CuhoneError error;
        stream = stream ? stream : open_stream(work);
        require(cuhone_run_stream(stream, work.file, -1, &error), error.message);
        require(work.checksum == expected, "the stream's output differs from the plain loop's");
        first = first ? first : cuhone_seconds() - start;
    };
    const Cost streamed = measure(work, pass, LEAST_SECONDS);
    const CuhoneStreamTotals *totals = cuhone_stream_totals(stream);
    printf("  stream              %.3f s  %6.1f J  %+.1f %% over the slowest step; first pass with set-up "
           "%.3f s\n",
           streamed.seconds, streamed.joules, (streamed.seconds / slowest - 1) * 100, first);
    printf(
        "  within: read %.3f s, copy %.3f, kernel %.3f, copy back %.3f, sink %.3f; depth %zu, ring %zu MiB\n",
        totals->read_seconds, totals->upload_seconds, totals->kernel_seconds, totals->download_seconds,
        totals->sink_seconds, totals->depth, totals->ring_bytes >> 20);
    cuhone_close_stream(stream);
}

int main(int count, char **arguments) {
    require(count == 2 || count == 3, "usage: stream FOLDER [MIB]");
    setbuf(stdout, nullptr);
    Buffers buffers;
    Workload work(arguments[1], size_t(std::max(count == 3 ? atoi(arguments[2]) : 1024, 256)) << 20);
    const CuhoneGpu *gpu = cuhone_gpu_by_ordinal(0, nullptr);
    meter = cuhone_start_energy_meter(gpu, nullptr);
    printf("%s, %zu chunks of %zu MiB\n", gpu ? gpu->name : "unknown GPU", work.chunks, CHUNK >> 20);

    time_kernel_alone(work, buffers); // loads it
    work.output_bytes = CHUNK / 64;
    compare("reading is slowest", work, buffers);

    const double read = measure(work, [&] { read_alone(work, buffers); }, 0).seconds;
    work.output_bytes = CHUNK;
    compare("everything comes back", work, buffers);

    work.output_bytes = CHUNK / 64;
    work.rounds = 1000;
    work.rounds = std::max(1, int(work.rounds * read / time_kernel_alone(work, buffers)));
    compare("the kernel takes as long as the reading", work, buffers);
    work.rounds *= 2;
    compare("the kernel is slowest", work, buffers);
    work.rounds /= 2;
    work.stop_caching();
    compare("the file is not cached", work, buffers);
    cuhone_stop_energy_meter(meter);
}
