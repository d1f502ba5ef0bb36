// CUDA's vector types, with their real sizes and alignments.
#pragma once

namespace emulator {

// UBSan does not check a trivial copy. As a member of no size, this makes a vector's copies calls that it
// does check, and the vector stays an aggregate.
struct CheckedCopy {
    CheckedCopy() = default;
    constexpr CheckedCopy(const CheckedCopy &) {}
    constexpr CheckedCopy &operator=(const CheckedCopy &) { return *this; }
};

} // namespace emulator

#define EMULATOR_VECTORS(name, T)                                                                            \
    struct alignas(2 * sizeof(T)) name##2 {                                                                  \
        T x, y;                                                                                              \
        [[no_unique_address]] emulator::CheckedCopy checked;                                                 \
    };                                                                                                       \
    struct name##3 {                                                                                         \
        T x, y, z;                                                                                           \
    };                                                                                                       \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                                             \
        T x, y, z, w;                                                                                        \
        [[no_unique_address]] emulator::CheckedCopy checked;                                                 \
    };                                                                                                       \
    inline name##2 make_##name##2(T x, T y) {                                                                \
        return {x, y, {}};                                                                                   \
    }                                                                                                        \
    inline name##3 make_##name##3(T x, T y, T z) {                                                           \
        return {x, y, z};                                                                                    \
    }                                                                                                        \
    inline name##4 make_##name##4(T x, T y, T z, T w) {                                                      \
        return {x, y, z, w, {}};                                                                             \
    }

EMULATOR_VECTORS(char, signed char)
EMULATOR_VECTORS(uchar, unsigned char)
EMULATOR_VECTORS(short, short)
EMULATOR_VECTORS(ushort, unsigned short)
EMULATOR_VECTORS(int, int)
EMULATOR_VECTORS(uint, unsigned)
EMULATOR_VECTORS(longlong, long long)
EMULATOR_VECTORS(ulonglong, unsigned long long)
EMULATOR_VECTORS(float, float)
EMULATOR_VECTORS(double, double)
#undef EMULATOR_VECTORS

static_assert(sizeof(float4) == 16 && alignof(float4) == 16 && sizeof(uchar4) == 4 && sizeof(float3) == 12);

struct dim3 {
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    unsigned x, y, z;
};
