// Half precision, on the compiler's _Float16.
#pragma once
#include "cuda_runtime.h"

struct __half {
    __half() = default;
    __half(float from) : value(_Float16(from)) {}
    __half(double from) : value(_Float16(from)) {}
    __half(int from) : value(_Float16(from)) {}
    operator float() const { return value; }

    _Float16 value;
};

struct alignas(4) __half2 {
    __half x, y;
};

using half = __half;
using half2 = __half2;

inline float __half2float(__half x) {
    return x;
}
inline __half __float2half(float x) {
    return x;
}
inline __half __float2half_rn(float x) {
    return x;
}

// A float holds the result closely enough that rounding it again gives the correctly rounded half.
#define EMULATOR_HALF_OPERATION(symbol, name)                                                                \
    inline __half operator symbol(__half a, __half b) {                                                      \
        return float(a) symbol float(b);                                                                     \
    }                                                                                                        \
    inline __half &operator symbol## = (__half & a, __half b) {                                              \
        return a = a symbol b;                                                                               \
    }                                                                                                        \
    inline __half name(__half a, __half b) {                                                                 \
        return a symbol b;                                                                                   \
    }                                                                                                        \
    inline __half name##_rn(__half a, __half b) {                                                            \
        return a symbol b;                                                                                   \
    }                                                                                                        \
    inline __half2 name##2(__half2 a, __half2 b) {                                                           \
        return {a.x symbol b.x, a.y symbol b.y};                                                             \
    }

EMULATOR_HALF_OPERATION(+, __hadd)
EMULATOR_HALF_OPERATION(-, __hsub)
EMULATOR_HALF_OPERATION(*, __hmul)
EMULATOR_HALF_OPERATION(/, __hdiv)
#undef EMULATOR_HALF_OPERATION

inline __half __hfma(__half a, __half b, __half c) {
    return fma(double(a.value), double(b.value), double(c.value));
}
