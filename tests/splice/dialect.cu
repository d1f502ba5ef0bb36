// What nvcc accepts and defines, and clang by itself does not.
// RUN: show $source -Iinclude -gencode arch=compute_90a,code=sm_90a | check
// CHECK-NOT: {{.*(remark|fault).*}}
// CHECK: reads dialect.cu
// CHECK-NEXT: reads cuda.h
// CHECK-NEXT: kernel fill {{.*}}
// CHECK-NEXT: launch dialect.cu:{{.*}} grid=1,1,1 block=32,1,1
// CHECK-NEXT: 1 edited
#include <cuda.h> // the project's own
#include <curand_kernel.h>
#include <device_launch_parameters.h>
#include <vector>

#if defined(__clang__) || defined(__CUDA__) || defined(__CUDACC_RDC__) || !defined(__CUDACC__)
#error "these are not nvcc's macros"
#endif
#if __CUDACC_VER_MAJOR__ < 11 || __GNUC__ < 6 || __CUDA_ARCH_LIST__ != 900
#error "these are not nvcc's versions"
#endif
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ != 900 || !defined(__CUDA_ARCH_FEAT_SM90_ALL))
#error "this is not the target"
#endif

__managed__ int total;

__device__ unsigned device_library(float *a) {
    __stcs(a, __ldcs(a + 1));
    const auto shape = blockDim;
    const uint3 thread = threadIdx;
    return shape.x * thread.y;
}

template <typename T> struct Box;
template <typename T> int operator<<(Box<T>, int);
template <typename T> struct Box {
    friend int operator<< <T>(Box<T>, int);
    std::vector<std::vector<std::vector<T>> > nested;
};

__global__ void fill(int *a) { a[threadIdx.x] = 1; }

int main(int argc, char **) {
    register int narrowed[] = {clock() + time(0), isfinite(1.0), min(argc, 1u)};
    const char *raw = R"(" fill << <1, 1>> >(0); )";
    fill << <1, max(THREADS, 1) >> > (narrowed);
}
