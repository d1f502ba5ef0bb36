#ifndef CUHONE_HELPERS
#define CUHONE_HELPERS
#include <string.h>

namespace cuhone {

template <int bytes> struct Chunk;
template <> struct Chunk<1> { typedef unsigned char type; };
template <> struct Chunk<2> { typedef unsigned short type; };
template <> struct Chunk<4> { typedef unsigned type; };
template <> struct Chunk<8> { typedef uint2 type; };
template <> struct Chunk<16> { typedef uint4 type; };

// One access of `bytes` bytes, to memory that is aligned to as many.
template <int bytes, class T> __device__ __forceinline__ void load(T *registers, const T *memory) {
    const typename Chunk<bytes>::type chunk = *(const typename Chunk<bytes>::type *)memory;
    memcpy((void *)registers, &chunk, bytes);
}

template <int bytes, class T> __device__ __forceinline__ void store(T *memory, const T *registers) {
    typename Chunk<bytes>::type chunk;
    memcpy(&chunk, (const void *)registers, bytes);
    *(typename Chunk<bytes>::type *)memory = chunk;
}

template <int bytes, class T> __device__ __forceinline__ void copy(T *to, const T *from) {
    *(typename Chunk<bytes>::type *)to = *(const typename Chunk<bytes>::type *)from;
}

// Copies into shared memory in the background where the GPU can, and through registers elsewhere.
// L2 fetches the whole line, since the next chunk of an unaligned row starts in it.
template <int bytes, class T> __device__ __forceinline__ void copy_async(T *shared, const T *global) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    const unsigned address = (unsigned)__cvta_generic_to_shared(shared);
    if (bytes == 16)
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(address), "l"(global)
                     : "memory");
    else if (bytes >= 4)
        asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2;" ::"r"(address), "l"(global),
                     "n"(bytes)
                     : "memory");
    else
#endif
        copy<bytes>(shared, global);
}

// Closes a group of copies.
__device__ __forceinline__ void commit_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all of this thread's groups but the latest `pending`.
template <int pending> __device__ __forceinline__ void await_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");
#endif
}

// `x / divisor` and `x % divisor`, with the launcher's multiplier_for(divisor) and shift_for(divisor).
__device__ __forceinline__ int divide(int x, int, int multiplier, int shift) {
    const unsigned high = (unsigned)((long long)x * multiplier >> 32);
    return (int)((unsigned)((int)(high + (unsigned)x) >> shift) + ((unsigned)x >> 31));
}

__device__ __forceinline__ int remainder(int x, int divisor, int multiplier, int shift) {
    return x - divide(x, divisor, multiplier, shift) * divisor;
}

// An addition that nvcc fuses with the last product of a library function, as it does in the original.
template <class T> __device__ __forceinline__ T add_fusing(T x, T y) {
    return x + y;
}

} // namespace cuhone
#endif
