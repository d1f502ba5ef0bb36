// What device code may call. Threads of a block are fibers on one host thread, and switch only at barriers
// and warp operations, so a plain update is atomic.
#pragma once
#include "vector_types.h"
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

extern uint3 threadIdx, blockIdx;
extern dim3 blockDim, gridDim;
constexpr int warpSize = 32;

namespace emulator {

// What the lanes brought to one warp operation.
struct Meeting {
    unsigned lanes; // those that took part
    uint64_t values[warpSize];
};

int lane();
// Waits for the lanes of `mask` that have not returned. A mask of 0 meets whichever lanes bring the same
// value before the warp comes to a halt.
const Meeting &meet(unsigned mask, uint64_t value);
// Waits for the block, and returns how many threads voted true.
int barrier(bool vote);

template <class To, class From> To convert_bits(const From &from) {
    To to{};
    memcpy((void *)&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
}

// A lane that does not take part yields rubbish, as on a GPU.
template <class T> T shuffle(unsigned mask, T value, int source) {
    const Meeting &meeting = meet(mask, convert_bits<uint64_t>(value));
    return convert_bits<T>(meeting.lanes >> source & 1 ? meeting.values[source] : 0xdeadbeefdeadbeef);
}

inline unsigned lanes_with(const Meeting &meeting, uint64_t value) {
    unsigned lanes = 0;
    for (int other = 0; other < warpSize; other++)
        lanes |= unsigned(meeting.values[other] == value) << other;
    return lanes & meeting.lanes;
}

template <class T, class Combine> T reduce(unsigned mask, T value, Combine combine) {
    const Meeting &meeting = meet(mask, convert_bits<uint64_t>(value));
    for (int other = 0; other < warpSize; other++)
        if (other != lane() && (meeting.lanes >> other & 1))
            value = combine(value, convert_bits<T>(meeting.values[other]));
    return value;
}

// Atomics and warp reductions wrap around, also in signed types.
template <class T> T wrapping_add(T a, T b) {
    if constexpr (__is_integral(T))
        return T(uint64_t(a) + uint64_t(b));
    else
        return a + b;
}

template <class T> T replace(T *address, T value) {
    const T old = *address;
    *address = value;
    return old;
}

} // namespace emulator

// Arithmetic. Nothing is fused, because the tests are compiled with -ffp-contract=off.

template <class A, class B> auto min(A a, B b) {
    return b < a ? b : a;
}
template <class A, class B> auto max(A a, B b) {
    return a < b ? b : a;
}
inline float min(float a, float b) {
    return fminf(a, b);
}
inline float max(float a, float b) {
    return fmaxf(a, b);
}
inline double min(double a, double b) {
    return fmin(a, b);
}
inline double max(double a, double b) {
    return fmax(a, b);
}

inline float __fadd_rn(float a, float b) {
    return a + b;
}
inline float __fsub_rn(float a, float b) {
    return a - b;
}
inline float __fmul_rn(float a, float b) {
    return a * b;
}
inline float __fdiv_rn(float a, float b) {
    return a / b;
}
inline float __fmaf_rn(float a, float b, float c) {
    return fmaf(a, b, c);
}
inline double __dadd_rn(double a, double b) {
    return a + b;
}
inline double __dsub_rn(double a, double b) {
    return a - b;
}
inline double __dmul_rn(double a, double b) {
    return a * b;
}
inline double __ddiv_rn(double a, double b) {
    return a / b;
}
inline double __fma_rn(double a, double b, double c) {
    return fma(a, b, c);
}
inline float __fdividef(float a, float b) {
    return a / b;
}
inline float rsqrtf(float x) {
    return 1 / sqrtf(x);
}
inline double rsqrt(double x) {
    return 1 / sqrt(x);
}
// The C library declares these names and does not define them.
#define __expf expf
#define __logf logf
#define __sinf sinf
#define __cosf cosf

inline unsigned __umulhi(unsigned a, unsigned b) {
    return unsigned(uint64_t(a) * b >> 32);
}
inline int __mulhi(int a, int b) {
    return int(int64_t(a) * b >> 32);
}
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}
inline int __popc(unsigned bits) {
    return __builtin_popcount(bits);
}
inline unsigned __brev(unsigned bits) {
    return __builtin_bitreverse32(bits);
}
inline int __ffs(int bits) {
    return __builtin_ffs(bits);
}
inline int __clz(int bits) {
    return bits ? __builtin_clz(bits) : 32;
}
inline int __float_as_int(float x) {
    return emulator::convert_bits<int>(x);
}
inline unsigned __float_as_uint(float x) {
    return emulator::convert_bits<unsigned>(x);
}
inline float __int_as_float(int bits) {
    return emulator::convert_bits<float>(bits);
}
inline float __uint_as_float(unsigned bits) {
    return emulator::convert_bits<float>(bits);
}
inline double __longlong_as_double(long long bits) {
    return emulator::convert_bits<double>(bits);
}
inline long long __double_as_longlong(double x) {
    return emulator::convert_bits<long long>(x);
}

template <class T> T __ldg(const T *address) {
    return *address;
}

// Barriers and warp operations.

inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __syncthreads() {
    emulator::barrier(false);
}
inline int __syncthreads_count(int vote) {
    return emulator::barrier(vote != 0);
}
inline int __syncthreads_or(int vote) {
    return emulator::barrier(vote != 0) > 0;
}
inline int __syncthreads_and(int vote) {
    return emulator::barrier(vote == 0) == 0;
}
inline void __syncwarp(unsigned mask = ~0u) {
    emulator::meet(mask, 0);
}

__attribute__((noinline)) inline unsigned __activemask() {
    return emulator::meet(0, uintptr_t(__builtin_return_address(0))).lanes;
}

template <class T> T __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
    return emulator::shuffle(mask, value, (emulator::lane() & -width) | (source & (width - 1)));
}

template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned distance, int width = warpSize) {
    const int lane = emulator::lane();
    return emulator::shuffle(mask, value, lane % width + int(distance) < width ? lane + int(distance) : lane);
}

template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned distance, int width = warpSize) {
    const int lane = emulator::lane();
    return emulator::shuffle(mask, value, lane % width >= int(distance) ? lane - int(distance) : lane);
}

template <class T> T __shfl_xor_sync(unsigned mask, T value, int flipped, int width = warpSize) {
    const int lane = emulator::lane(), source = lane ^ flipped;
    return emulator::shuffle(mask, value, source / width <= lane / width ? source : lane);
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
    return emulator::lanes_with(emulator::meet(mask, vote != 0), 1);
}
inline int __any_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, vote) != 0;
}
inline int __all_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, !vote) == 0;
}

template <class T> unsigned __match_any_sync(unsigned mask, T value) {
    const uint64_t bits = emulator::convert_bits<uint64_t>(value);
    return emulator::lanes_with(emulator::meet(mask, bits), bits);
}

// Each operation exists as an atomic and as a reduction over a warp.
#define EMULATOR_COMBINING(atomic, reduction, combined)                                                      \
    template <class T> T atomic(T *address, decltype(T()) b) {                                               \
        const T a = *address;                                                                                \
        return emulator::replace(address, T(combined));                                                      \
    }                                                                                                        \
    template <class T> T reduction(unsigned mask, T value) {                                                 \
        return emulator::reduce(mask, value, [](T a, T b) { return T(combined); });                          \
    }

EMULATOR_COMBINING(atomicAdd, __reduce_add_sync, emulator::wrapping_add(a, b))
EMULATOR_COMBINING(atomicMin, __reduce_min_sync, min(a, b))
EMULATOR_COMBINING(atomicMax, __reduce_max_sync, max(a, b))
EMULATOR_COMBINING(atomicAnd, __reduce_and_sync, a &b)
EMULATOR_COMBINING(atomicOr, __reduce_or_sync, a | b)
EMULATOR_COMBINING(atomicXor, __reduce_xor_sync, a ^ b)
#undef EMULATOR_COMBINING

template <class T> T atomicSub(T *address, decltype(T()) value) {
    return atomicAdd(address, T(0 - uint64_t(value)));
}
template <class T> T atomicExch(T *address, decltype(T()) value) {
    return emulator::replace(address, value);
}
template <class T> T atomicCAS(T *address, decltype(T()) expected, decltype(T()) value) {
    return emulator::replace(address, *address == expected ? value : *address);
}
inline unsigned atomicInc(unsigned *address, unsigned limit) {
    return emulator::replace(address, *address >= limit ? 0 : *address + 1);
}
