// Times several builds of one workload in turns, so that whatever drifts in the host or the GPU meets them
// all alike.
#pragma once
#include "device.cuh"
#include <cmath>

// Times batches of launches, each from an idle GPU. If batches were queued behind each other, the host would
// run ahead during a slow one, and what the next one's launches cost the host would not show.
class Stopwatch {
  public:
    struct Batch {
        int launches;
        bool has_lead_in; // an untimed launch, which hides the wait for the first and warms the caches
    };

    Stopwatch() {
        check(cudaEventCreate(&start));
        check(cudaEventCreate(&stop));
    }
    Stopwatch(const Stopwatch &) = delete;
    ~Stopwatch() {
        cudaEventDestroy(start);
        cudaEventDestroy(stop);
    }

    // Of one launch. The GPU must be idle, and is so afterwards.
    double ms(const Launch &launch, Batch batch) const {
        if (batch.has_lead_in)
            launch();
        check(cudaEventRecord(start));
        for (int repeat = 0; repeat < batch.launches; repeat++)
            launch();
        check(cudaEventRecord(stop));
        check(cudaDeviceSynchronize());
        float elapsed = 0;
        check(cudaEventElapsedTime(&elapsed, start, stop));
        return double(elapsed) / batch.launches;
    }

  private:
    cudaEvent_t start = nullptr, stop = nullptr;
};

// Builds of about the first one's speed get its batch, so that the events' own time weighs the same on both.
inline std::vector<Stopwatch::Batch> plan_batches(const std::vector<Launch> &builds) {
    constexpr double estimate_budget_ms = 4, batch_ms = 0.5, longest_lead_in_ms = 4;
    std::vector<Stopwatch::Batch> batches;
    double first_ms = 0;
    for (const Launch &launch : builds) {
        launch();
        double ms = std::max(median_ms(launch, estimate_budget_ms), 1e-3);
        if (batches.empty())
            first_ms = ms;
        else if (ms > first_ms / 2 && ms < first_ms * 2)
            ms = first_ms;
        batches.push_back({int(std::ceil(batch_ms / ms)), ms < longest_lead_in_ms});
    }
    return batches;
}

// The milliseconds of a launch, for each round and build. A round runs the builds forwards and then
// backwards, A B C C B A, which cancels a steady drift. The next starts one further on, so that each build
// has each place equally often.
inline std::vector<std::vector<double>> time_rounds(const std::vector<Launch> &builds) {
    constexpr double budget_ms = 240;
    constexpr size_t least_rounds = 3, most_rounds = 128;
    const std::vector<Stopwatch::Batch> batches = plan_batches(builds);
    const Stopwatch stopwatch;
    const size_t count = builds.size();
    std::vector<std::vector<double>> rounds;
    double spent_ms = 0;
    while (rounds.size() < least_rounds || (rounds.size() < most_rounds && spent_ms < budget_ms)) {
        std::vector<double> &round = rounds.emplace_back(count);
        for (size_t turn = 0; turn < 2 * count; turn++) {
            const size_t build = (rounds.size() + std::min(turn, 2 * count - 1 - turn)) % count;
            const Stopwatch::Batch batch = batches[build];
            const double ms = stopwatch.ms(builds[build], batch);
            round[build] += ms / 2;
            spent_ms += ms * (batch.launches + batch.has_lead_in);
        }
    }
    return rounds;
}
