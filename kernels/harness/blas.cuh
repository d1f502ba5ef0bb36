// Times a product in cuBLAS, which is loaded on first use because it is large and may be missing.
#pragma once
#include "buffers.cuh"

class Blas {
  public:
    // Returns 0 without cuBLAS.
    template <class Real> double product_ms(const Product &shape) {
        if (!load())
            return 0;
        const long long left_count = 1LL * shape.rows * shape.depth,
                        right_count = 1LL * shape.depth * shape.columns,
                        result_count = 1LL * shape.rows * shape.columns;
        Buffers buffers(1);
        const auto matrix = [&](size_t index, long long count) {
            const Scalar scalar = scalar_of(static_cast<Real *>(nullptr));
            return buffers.get(index, Role::Input, scalar, count * shape.batch * sizeof(Real), false);
        };
        void *const left = matrix(0, left_count), *const right = matrix(1, right_count),
                    *const result = matrix(2, result_count);
        const int left_stride = shape.transpose_left ? shape.rows : shape.depth;
        const int right_stride = shape.transpose_right ? shape.depth : shape.columns;
        const std::string prefix = sizeof(Real) == sizeof(float) ? "cublasS" : "cublasD";
        Gemm *const single = find_symbol<Gemm>(library, prefix + "gemm_v2");
        BatchedGemm *const batched = find_symbol<BatchedGemm>(library, prefix + "gemmStridedBatched");
        const Real one = 1, zero = 0;
        // cuBLAS is column-major, so it gets the operands in the other order.
        const Launch launch = [&] {
            const int status =
                shape.batch == 1
                    ? single(handle, shape.transpose_right, shape.transpose_left, shape.columns, shape.rows,
                             shape.depth, &one, right, right_stride, left, left_stride, &zero, result,
                             shape.columns)
                    : batched(handle, shape.transpose_right, shape.transpose_left, shape.columns, shape.rows,
                              shape.depth, &one, right, right_stride, right_count, left, left_stride,
                              left_count, &zero, result, shape.columns, result_count, shape.batch);
            if (status != 0)
                throw std::runtime_error("cuBLAS status " + std::to_string(status));
        };
        launch();
        return median_ms(launch);
    }

  private:
    using Gemm = int(void *, int, int, int, int, int, const void *, const void *, int, const void *, int,
                     const void *, void *, int);
    using BatchedGemm = int(void *, int, int, int, int, int, const void *, const void *, int, long long,
                            const void *, int, long long, const void *, void *, int, long long, int);

    bool load() {
        if (!library) {
            library = dlopen(("libcublas.so." + std::to_string(CUDART_VERSION / 1000)).c_str(), RTLD_LAZY);
            if (library && find_symbol<int(void **)>(library, "cublasCreate_v2")(&handle) != 0)
                handle = nullptr;
        }
        return handle != nullptr;
    }

    void *library = nullptr, *handle = nullptr;
};
