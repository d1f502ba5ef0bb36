// The bench's energy meter, on a card that passes its power limit at first and then runs slower.
#include "energy.cuh"
#include "../check.h"

#include <thread>

int main() {
    constexpr double short_batch_ms = 0.1;
    const Launch throttled = [] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); };
    const Draw draw = EnergyMeter({}).measure(throttled, short_batch_ms);
    CHECK(draw.watts > 0 && draw.watts <= 700);
    CHECK(draw.joules >= draw.watts * 1e-3);
}
