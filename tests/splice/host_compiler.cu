// The host compiler preprocesses kernels too, so its options and its own headers count.
// RUN: show $source -O2 -Xcompiler -fopenmp,-ffast-math,-march=native | check
// RUN: show $source | check PLAIN
// CHECK-NOT: {{.*(remark|fault).*}}
// PLAIN-NOT: {{.*(remark|fault).*}}
#include <cuda_fp16.h>
#include <omp.h>
#include <random>

#if defined(_OPENMP) && defined(__OPTIMIZE__) && !defined(__NO_INLINE__) && __FINITE_MATH_ONLY__
#define THREADS 64
#else
#define THREADS 32
#endif

__global__ void fill(int *a) { a[threadIdx.x] = THREADS; }

void run(int *a) {
#pragma omp parallel
    // CHECK: launch {{.*}} grid=0,1,1 block=64,1,1
    // PLAIN: launch {{.*}} grid=0,1,1 block=32,1,1
    fill<<<omp_get_thread_num(), THREADS>>>(a);
}
