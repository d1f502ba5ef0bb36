// What a case is written with. A scenario runs twice, in the plain and in the honed build of its file, and
// consists of trials: each asks for buffers, launches kernels and ends in EXPECT.
//
//     SCENARIO(in_place) {
//         float *values = input<float>(100);
//         scale<<<1, 128>>>(values, values, 100);
//         EXPECT(TWIN);
//     }
#pragma once
#include "harness.h"
#include <initializer_list>

struct __half;

static Harness *harness;

#define CUHONE_OBSERVE(kernel, outcome) ::harness->observe(outcome)

#define SCENARIO(name)                                                                                       \
    static void play_##name();                                                                               \
    extern "C" __attribute__((visibility("default"))) void scenario_##name(Harness *runner) {                \
        harness = runner;                                                                                    \
        play_##name();                                                                                       \
    }                                                                                                        \
    static void play_##name()

// Ends a trial and frees its buffers. All their bytes must be equal in both builds, no error may be
// pending, and each launch must have been served as `expected`.
#define EXPECT(expected) harness->end_trial(expected, __LINE__, cudaGetLastError(), false)
// For launches whose threads race: only the emulator, with its fixed schedule, compares the bytes.
#define EXPECT_DESPITE_RACE(expected) harness->end_trial(expected, __LINE__, cudaGetLastError(), true)

// Reals are drawn from [-1, 1), and integers from [0, 256).
constexpr Fill fill_for(const unsigned char *) {
    return Fill::Bytes;
}
constexpr Fill fill_for(const short *) {
    return Fill::Bytes;
}
constexpr Fill fill_for(const int *) {
    return Fill::Ints;
}
constexpr Fill fill_for(const unsigned *) {
    return Fill::Ints;
}
constexpr Fill fill_for(const __half *) {
    return Fill::Halves;
}
constexpr Fill fill_for(const float *) {
    return Fill::Floats;
}
constexpr Fill fill_for(const double *) {
    return Fill::Doubles;
}

// Random values. `Field` is the type of the members when `T` is a struct.
template <class T, class Field = T> static T *input(size_t count) {
    return static_cast<T *>(harness->allocate(count * sizeof(T), fill_for(static_cast<Field *>(nullptr))));
}

template <class T> static T *output(size_t count) {
    return static_cast<T *>(harness->allocate(count * sizeof(T), Fill::Poison));
}

template <class T> static T *zeros(size_t count) {
    return static_cast<T *>(harness->allocate(count * sizeof(T), Fill::Zeros));
}

// Adds a value of the host's to what the trial compares.
[[maybe_unused]] static void note(long long value) {
    harness->note(value);
}

// The blocks that cover an extent, and at least one.
constexpr unsigned cover(size_t extent, unsigned step) {
    return extent ? unsigned((extent + step - 1) / step) : 1;
}

inline dim3 cover(dim3 extent, dim3 block) {
    return {cover(extent.x, block.x), cover(extent.y, block.y), cover(extent.z, block.z)};
}
