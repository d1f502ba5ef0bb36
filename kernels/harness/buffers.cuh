// The buffers of one workload: allocated once, filled and hashed on the GPU.
#pragma once
#include "device.cuh"
#include "workload.h"

using Hash = unsigned long long;

// The finaliser of SplitMix64.
__host__ __device__ inline Hash mix(Hash bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

__device__ inline Hash random_word(Scalar scalar, Hash bits) {
    const auto real = [](Hash part) { return Hash(__float_as_uint(float(part & 0xffffff) * 0x1p-24f)); };
    switch (scalar) {
    case Scalar::Int: return bits & 0x000000ff000000ff;
    case Scalar::Half: return (bits & 0x0bff0bff0bff0bff) | 0x3000300030003000; // four of [0.125, 1)
    case Scalar::Float: return real(bits) | real(bits >> 32) << 32;
    case Scalar::Double: return Hash(__double_as_longlong(double(bits >> 11) * 0x1p-53));
    default: return bits;
    }
}

__global__ void fill_words(Hash *words, size_t count, Scalar scalar, Hash seed) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        words[i] = random_word(scalar, mix(seed + i));
}

// Each word is mixed with its position, so the sum may be taken in any order.
__global__ void hash_words(Hash *total, const Hash *words, size_t count, Hash seed) {
    Hash sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += mix(words[i] ^ mix(seed + i));
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}

class Buffers {
  public:
    explicit Buffers(Hash seed) : seed(seed) { check(cudaMalloc(&total, sizeof(Hash))); }
    Buffers(const Buffers &) = delete;
    ~Buffers() {
        cudaDeviceSynchronize();
        for (const Buffer &buffer : buffers)
            cudaFree(buffer.words);
        cudaFree(total);
    }

    // The `index`th buffer, which is made on the first request.
    void *get(size_t index, Role role, Scalar scalar, size_t size, bool stream_ordered) {
        if (index == buffers.size()) {
            Buffer buffer = {nullptr, (size + sizeof(Hash) - 1) / sizeof(Hash), role, scalar,
                             mix(seed + index)};
            check(stream_ordered ? cudaMallocAsync(&buffer.words, buffer.size(), nullptr)
                                 : cudaMalloc(&buffer.words, buffer.size()));
            buffers.push_back(buffer);
            fill(buffer);
        }
        return buffers[index].words;
    }

    void refill() const {
        for (const Buffer &buffer : buffers)
            fill(buffer);
    }

    // Of every buffer, inputs included, since a wrong twin may write anywhere.
    Hash hash() const {
        check(cudaMemset(total, 0, sizeof(Hash)));
        for (const Buffer &buffer : buffers)
            hash_words<<<BLOCKS, THREADS>>>(total, buffer.words, buffer.count, buffer.seed);
        check(cudaGetLastError());
        Hash result = 0;
        check(cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost));
        return result;
    }

    double least_traffic() const {
        double bytes = 0;
        for (const Buffer &buffer : buffers)
            bytes += double(buffer.size()) * (buffer.role == Role::Updated ? 2 : 1);
        return bytes;
    }

  private:
    static constexpr int BLOCKS = 2048, THREADS = 256;
    static constexpr int POISON = 0xff; // a NaN in every real type

    struct Buffer {
        Hash *words;
        size_t count;
        Role role;
        Scalar scalar;
        Hash seed;

        size_t size() const { return count * sizeof(Hash); }
    };

    static void fill(const Buffer &buffer) {
        if (buffer.role == Role::Output || buffer.role == Role::Counters)
            check(cudaMemset(buffer.words, buffer.role == Role::Output ? POISON : 0, buffer.size()));
        else
            fill_words<<<BLOCKS, THREADS>>>(buffer.words, buffer.count, buffer.scalar, buffer.seed);
        check(cudaGetLastError());
    }

    const Hash seed;
    Hash *total = nullptr;
    std::vector<Buffer> buffers;
};
