// Power under a steady stream of launches, from NVML's energy counter.
#pragma once
#include "device.cuh"
#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <vector>

struct Draw {
    double watts, joules; // the joules are those of one launch
};

class EnergyMeter {
  public:
    explicit EnergyMeter(const cudaUUID_t &uuid) {
        void *const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
        if (!library)
            throw std::runtime_error("--energy needs NVML");
        read_counter = find_symbol<ReadCounter>(library, "nvmlDeviceGetTotalEnergyConsumption");
        const auto initialise = find_symbol<int()>(library, "nvmlInit_v2");
        const auto find_device =
            find_symbol<int(const char *, void **)>(library, "nvmlDeviceGetHandleByUUID");
        const auto read_limit =
            find_symbol<int(void *, unsigned *)>(library, "nvmlDeviceGetEnforcedPowerLimit");
        if (initialise() != 0 || find_device(uuid_text(uuid).c_str(), &device) != 0)
            throw std::runtime_error("NVML does not know this GPU");
        if (unsigned milliwatts = 0; read_limit(device, &milliwatts) == 0)
            limit_watts = milliwatts * 1e-3;
    }

    // A launch is timed as its power is read, since a card at its limit runs slower than in a short batch.
    Draw measure(const Launch &launch, double launch_ms) const {
        std::future<Window> pending = std::async(std::launch::async, [this] { return steady_window(); });
        const int batch = std::max(1, int(BATCH_MS / launch_ms));
        std::vector<double> starts;
        do {
            starts.push_back(now());
            for (int repeat = 0; repeat < batch; repeat++)
                launch();
            check(cudaDeviceSynchronize());
        } while (pending.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
        const Window window = pending.get();
        const auto first = std::lower_bound(starts.begin(), starts.end() - 1, window.start.seconds);
        const double launch_seconds = (now() - *first) / double((starts.end() - first) * batch);
        return {window.watts(), window.watts() * launch_seconds};
    }

  private:
    using ReadCounter = int(void *, unsigned long long *);
    static constexpr double BATCH_MS = 20, SETTLE_SECONDS = 0.15, WINDOW_SECONDS = 0.25, LIMITER_SECONDS = 1;

    struct Reading {
        double seconds, joules;
    };

    struct Window {
        Reading start, end;
        double watts() const { return (end.joules - start.joules) / (end.seconds - start.seconds); }
    };

    static double now() {
        return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
    }

    static std::string uuid_text(const cudaUUID_t &uuid) {
        std::string text = "GPU";
        for (int i = 0; i < 16; i++) {
            if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10)
                text += '-';
            text += "0123456789abcdef"[uuid.bytes[i] >> 4 & 15];
            text += "0123456789abcdef"[uuid.bytes[i] & 15];
        }
        return text;
    }

    Reading read() const {
        unsigned long long millijoules = 0;
        if (read_counter(device, &millijoules) != 0)
            throw std::runtime_error("this GPU has no energy counter");
        return {now(), double(millijoules) * 1e-3};
    }

    // The counter moves in steps of about 100 ms, so a reading is exact only just after one.
    Reading first_step_after(double seconds) const {
        for (Reading last = read();;) {
            const Reading next = read();
            if (next.joules != last.joules && next.seconds >= seconds)
                return next;
            last = next;
        }
    }

    Window window_after(double seconds) const {
        const Reading start = first_step_after(now() + seconds);
        return {start, first_step_after(start.seconds + WINDOW_SECONDS)};
    }

    // A card lets a hot kernel pass its power limit at first, and then makes up for it.
    Window steady_window() const {
        const Window first = window_after(SETTLE_SECONDS);
        return first.watts() <= limit_watts ? first : window_after(LIMITER_SECONDS);
    }

    ReadCounter *read_counter = nullptr;
    void *device = nullptr;
    double limit_watts = INFINITY;
};
