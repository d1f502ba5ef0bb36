// Lets check-results compile kernels as plain C++, and compares each with its lifted form.
#pragma once
#include <algorithm>
#include <cstdio>
#include <vector>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

using std::max;
using std::min;

inline struct {
    unsigned x, y, z;
} threadIdx;

using Kernel = void(int *out, int *in, int n);

// A lifted kernel takes `const int *` where it only reads.
template <auto lifted> void as_kernel(int *out, int *in, int n) {
    lifted(out, in, n);
}

struct Pair {
    const char *name;
    Kernel *original, *lifted;
};

extern const std::vector<Pair> pairs;

// The output follows the input, which holds numbers from 0 to 15.
inline std::vector<int> memory_after(Kernel *kernel, int n) {
    constexpr int threads = 16, length = 1024;
    std::vector<int> memory(2 * length);
    unsigned state = n;
    for (int i = 0; i < length; i++)
        memory[i] = int((state = state * 1664525 + 1013904223) >> 28);
    for (threadIdx.x = 0; threadIdx.x < threads; threadIdx.x++)
        kernel(&memory[length], memory.data(), n);
    return memory;
}

inline bool agrees(const Pair &pair) {
    bool has_effect = false;
    for (int n = 0; n <= 16; n++) {
        const std::vector<int> expected = memory_after(pair.original, n);
        has_effect |= expected != memory_after([](int *, int *, int) {}, n);
        if (memory_after(pair.lifted, n) != expected) {
            std::printf("%s: the results differ for n = %d\n", pair.name, n);
            return false;
        }
    }
    std::printf("%s: %s\n", pair.name, has_effect ? "agrees" : "does nothing");
    return has_effect;
}

int main() {
    return pairs.empty() || std::count_if(pairs.begin(), pairs.end(), agrees) != long(pairs.size());
}
