// Stands in for clang's __clang_cuda_builtin_vars.h. There `threadIdx.x` is a property, whose name libclang
// hides and whose owner cannot be copied. Here the built-in variables have the types that nvcc gives them.
#pragma once

struct uint3;
struct dim3;

extern const __attribute__((device)) uint3 threadIdx;
extern const __attribute__((device)) uint3 blockIdx;
extern const __attribute__((device)) dim3 blockDim;
extern const __attribute__((device)) dim3 gridDim;
__attribute__((device)) const int warpSize = 32;

// clang's runtime wrapper defines the conversions of these types, so they have to exist.
#define CUHONE_UNUSED_TYPE(name)                                                                             \
    struct name {                                                                                            \
        unsigned x, y, z;                                                                                    \
        __attribute__((device)) operator dim3() const;                                                       \
        __attribute__((device)) operator uint3() const;                                                      \
    }
CUHONE_UNUSED_TYPE(__cuda_builtin_threadIdx_t);
CUHONE_UNUSED_TYPE(__cuda_builtin_blockIdx_t);
CUHONE_UNUSED_TYPE(__cuda_builtin_blockDim_t);
CUHONE_UNUSED_TYPE(__cuda_builtin_gridDim_t);
#undef CUHONE_UNUSED_TYPE
