// What a file of workloads needs from the benchmark. It holds no kernels and includes nothing heavy.
//
// A workload is a function that asks for its buffers and launches one kernel once. The runner calls it for
// every launch, and hands out the same buffers each time.
#pragma once
#include <cuda_runtime.h>
#include <stddef.h>

struct __half;

// Reals are drawn from [0, 1), and integers from [0, 256).
enum class Scalar { Byte, Int, Half, Float, Double };
enum class Role { Input, Output, Updated, Counters };

constexpr Scalar scalar_of(const unsigned char *) {
    return Scalar::Byte;
}
constexpr Scalar scalar_of(const int *) {
    return Scalar::Int;
}
constexpr Scalar scalar_of(const unsigned *) {
    return Scalar::Int;
}
constexpr Scalar scalar_of(const __half *) {
    return Scalar::Half;
}
constexpr Scalar scalar_of(const float *) {
    return Scalar::Float;
}
constexpr Scalar scalar_of(const double *) {
    return Scalar::Double;
}

// A row-major product of `rows` by `depth` and `depth` by `columns` matrices, as cuBLAS would be asked for
// it.
struct Product {
    int rows = 0, columns = 0, depth = 0;
    bool transpose_left = false, transpose_right = false;
    int batch = 1;
};

class Bench {
  public:
    // What the workload says of itself, for the roofline and the comparison with cuBLAS.
    double operations = 0;
    double bytes = 0; // by default, every buffer is moved once in each direction that its role implies
    bool double_precision = false;
    Product product;
    bool stream_ordered = false; // buffers come from cudaMallocAsync

    void is_product(const Product &shape) {
        product = shape;
        operations = 2.0 * shape.rows * shape.columns * shape.depth * shape.batch;
    }

    // `Field` is the type of the members when `T` is a struct.
    template <class T, class Field = T> const T *input(size_t count) {
        return get<T, Field>(Role::Input, count);
    }
    template <class T, class Field = T> T *output(size_t count) { return get<T, Field>(Role::Output, count); }
    template <class T, class Field = T> T *updated(size_t count) {
        return get<T, Field>(Role::Updated, count);
    }
    template <class T> T *counters(size_t count) { return get<T, T>(Role::Counters, count); }

    // Returns `extent` in a way that no compiler sees through, as a size read from a file would be.
    virtual int size(int extent) = 0;
    // Returns `written`, or another shape during the search for the best block size.
    virtual dim3 block(dim3 written) = 0;

  protected:
    ~Bench() = default;
    virtual void *buffer(Role role, Scalar scalar, size_t size) = 0;

  private:
    template <class T, class Field> T *get(Role role, size_t count) {
        return static_cast<T *>(buffer(role, scalar_of(static_cast<Field *>(nullptr)), count * sizeof(T)));
    }
};

struct Launched {
    cudaError_t error;
    const char *outcome; // "twin", or why the original ran
};

constexpr unsigned cover(size_t extent, unsigned step) {
    return unsigned((extent + step - 1) / step);
}

// The block shape of a kernel that is right with any. Only the plain build varies it, so cuhone sees the
// constant that a real program would have.
#ifdef BENCH_SEARCH_BLOCKS
#define ANY_BLOCK(...) bench.block(dim3(__VA_ARGS__))
#else
#define ANY_BLOCK(...) dim3(__VA_ARGS__)
#endif

[[maybe_unused]] static const char *last_outcome = "unchanged";
#define CUHONE_OBSERVE(kernel, outcome) (::last_outcome = (outcome))

// Each module has a CUDA runtime of its own, so its last error has to be fetched from inside it.
#define WORKLOAD(name)                                                                                       \
    static void enqueue_##name(Bench &bench);                                                                \
    extern "C" __attribute__((visibility("default"))) Launched workload_##name(Bench &bench) {               \
        last_outcome = "unchanged";                                                                          \
        enqueue_##name(bench);                                                                               \
        return {cudaGetLastError(), last_outcome};                                                           \
    }                                                                                                        \
    static void enqueue_##name(Bench &bench)
