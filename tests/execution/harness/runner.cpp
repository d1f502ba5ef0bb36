// Plays scenarios in the plain build of a case and in its honed builds, and compares them.
//
//     runner SCENARIO,... PLAIN [[--planned] HONED]...
//
// The builds are shared libraries. `--planned` marks one for which no twin was forced, so that the original
// may run anywhere. It is compiled both against the emulator and against CUDA.
#include "harness.h"
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <functional>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

#ifdef __NVCC__
constexpr bool SCHEDULE_IS_FIXED = false;
#else
constexpr bool SCHEDULE_IS_FIXED = true;
#endif

using Bytes = std::vector<unsigned char>;

struct Trial {
    int line = 0;
    std::string expected;
    bool racy = false;
    cudaError_t last_error = cudaSuccess;
    std::vector<Bytes> buffers;
    std::vector<long long> notes;
    std::vector<std::string> outcomes;
};

void check(cudaError_t error) {
    if (error != cudaSuccess)
        throw std::runtime_error(cudaGetErrorName(error));
}

template <class T, class Draw> void fill_with(Bytes &bytes, Draw draw) {
    for (size_t offset = 0; offset + sizeof(T) <= bytes.size(); offset += sizeof(T)) {
        const T value = T(draw());
        memcpy(&bytes[offset], &value, sizeof value);
    }
}

Bytes initial_bytes(size_t size, Fill fill, std::mt19937_64 &random) {
    constexpr unsigned char poison = 0x4b; // a number and not a NaN, whose payload might change
    Bytes bytes(size, fill == Fill::Poison ? poison : 0);
    const auto real = [&] { return double(random() >> 11) * 0x1p-52 - 1; };
    switch (fill) {
    case Fill::Bytes: fill_with<uint8_t>(bytes, std::ref(random)); break;
    case Fill::Ints: fill_with<int>(bytes, [&] { return random() % 256; }); break;
    case Fill::Halves: fill_with<uint16_t>(bytes, [&] { return (random() & 0x8bff) | 0x3000; }); break;
    case Fill::Floats: fill_with<float>(bytes, real); break;
    case Fill::Doubles: fill_with<double>(bytes, real); break;
    case Fill::Poison:
    case Fill::Zeros: break;
    }
    return bytes;
}

class Recorder final : public Harness {
  public:
    void *allocate(size_t size, Fill fill) override {
        void *pointer = nullptr;
        trial.buffers.push_back(initial_bytes(size, fill, random));
        check(cudaMalloc(&pointer, size));
        pointers.push_back(pointer);
        if (size > 0)
            check(cudaMemcpy(pointer, trial.buffers.back().data(), size, cudaMemcpyHostToDevice));
        return pointer;
    }

    void observe(const char *outcome) override { trial.outcomes.emplace_back(outcome); }
    void note(long long value) override { trial.notes.push_back(value); }

    void end_trial(const char *expected, int line, cudaError_t last_error, bool racy) override {
        if (const cudaError_t error = cudaDeviceSynchronize())
            throw std::runtime_error("line " + std::to_string(line) + ": " + cudaGetErrorName(error));
        for (size_t i = 0; i < pointers.size(); i++) {
            Bytes &bytes = trial.buffers[i];
            if (!bytes.empty())
                check(cudaMemcpy(bytes.data(), pointers[i], bytes.size(), cudaMemcpyDeviceToHost));
            check(cudaFree(pointers[i]));
        }
        pointers.clear();
        trial.line = line;
        trial.expected = expected;
        trial.racy = racy;
        trial.last_error = last_error;
        trials.push_back(std::exchange(trial, {}));
    }

    std::vector<Trial> trials;

  private:
    std::mt19937_64 random; // the default seed, so that both builds get the same inputs
    std::vector<void *> pointers;
    Trial trial;
};

std::vector<Trial> play(const std::string &module, const std::string &scenario) {
    void *const library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
    void *const entry = library ? dlsym(library, ("scenario_" + scenario).c_str()) : nullptr;
    if (!entry)
        throw std::runtime_error(dlerror());
    Recorder recorder;
    try {
        reinterpret_cast<void (*)(Harness *)>(entry)(&recorder);
    } catch (const std::runtime_error &error) {
        throw std::runtime_error(module + ": " + scenario + ": " + error.what());
    }
    if (recorder.trials.empty())
        throw std::runtime_error(scenario + " has no EXPECT");
    return std::move(recorder.trials);
}

// Each of the following returns what is wrong, or nothing.

std::string compare_results(const Trial &plain, const Trial &honed) {
    if (plain.last_error != cudaSuccess || honed.last_error != cudaSuccess)
        return std::string("the last error is ") + cudaGetErrorName(honed.last_error) +
               ", and without cuhone " + cudaGetErrorName(plain.last_error);
    if (plain.notes != honed.notes)
        return "the noted values differ";
    if (plain.racy && !SCHEDULE_IS_FIXED)
        return "";
    for (size_t i = 0; i < plain.buffers.size(); i++) {
        const Bytes &wanted = plain.buffers[i], &got = honed.buffers.at(i);
        if (wanted != got) {
            const auto first = std::mismatch(wanted.begin(), wanted.end(), got.begin(), got.end()).first;
            return "the bytes differ in buffer " + std::to_string(i) + " from offset " +
                   std::to_string(first - wanted.begin());
        }
    }
    return "";
}

std::string check_outcomes(const Trial &trial, bool planned) {
    if (trial.expected == EITHER)
        return "";
    if (trial.outcomes.empty() && trial.expected != ORIGINAL && !planned)
        return "expected " + trial.expected + ", but no launch was redirected";
    for (const std::string &outcome : trial.outcomes) {
        const bool as_expected = trial.expected == ORIGINAL ? outcome != TWIN : outcome == trial.expected;
        if (!as_expected && !(planned && outcome != TWIN))
            return "expected " + trial.expected + ", but got " + outcome;
    }
    return "";
}

std::string describe(const Trial &trial) {
    std::string text = "line " + std::to_string(trial.line) + ", buffers of";
    for (const Bytes &buffer : trial.buffers)
        text += ' ' + std::to_string(buffer.size());
    return text + " bytes";
}

struct HonedBuild {
    std::string path;
    bool planned;
    size_t trials = 0, twins = 0, failures = 0;

    void compare(const std::string &scenario, const std::vector<Trial> &plain) {
        const std::vector<Trial> honed = play(path, scenario);
        if (honed.size() != plain.size())
            throw std::runtime_error(path + ": " + scenario + " has another number of trials");
        std::string reported;
        for (size_t i = 0; i < honed.size(); i++) {
            trials++;
            twins += std::count(honed[i].outcomes.begin(), honed[i].outcomes.end(), TWIN);
            for (const std::string &problem :
                 {compare_results(plain[i], honed[i]), check_outcomes(honed[i], planned)}) {
                if (problem.empty())
                    continue;
                failures++;
                if (std::exchange(reported, problem) != problem)
                    printf("FAIL %s: %s, trial %zu (%s): %s\n", name(), scenario.c_str(), i,
                           describe(honed[i]).c_str(), problem.c_str());
            }
        }
    }

    const char *name() const { return path.c_str() + (path.rfind('/') + 1); }
};

bool run(const std::vector<std::string> &arguments) {
    std::vector<HonedBuild> builds;
    for (size_t i = 2; i < arguments.size(); i++)
        if (arguments[i] != "--planned")
            builds.push_back({arguments[i], arguments[i - 1] == "--planned"});
    std::istringstream scenarios(arguments[0]);
    for (std::string scenario; std::getline(scenarios, scenario, ',');) {
        const std::vector<Trial> plain = play(arguments[1], scenario);
        for (HonedBuild &build : builds)
            build.compare(scenario, plain);
    }
    for (const HonedBuild &build : builds)
        printf("%s %s: %zu trials, %zu launches of twins, %zu failures\n", build.failures ? "FAIL" : "ok  ",
               build.name(), build.trials, build.twins, build.failures);
    return std::all_of(builds.begin(), builds.end(),
                       [](const HonedBuild &build) { return build.failures == 0; });
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 4) {
        puts("usage: runner SCENARIO,... PLAIN [[--planned] HONED]...");
        return 2;
    }
    setvbuf(stdout, nullptr, _IOLBF, 0); // a sanitizer ends the process without flushing
    try {
        return run({argv + 1, argv + argc}) ? 0 : 1;
    } catch (const std::exception &error) {
        printf("FAIL %s\n", error.what());
        return 1;
    }
}
