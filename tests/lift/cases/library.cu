// Library functions stay calls, with their effects.
// FLAGS: --expt-relaxed-constexpr
#include <algorithm>
#include <cmath>
#include <cooperative_groups.h>
#include <limits>

// CHECK-LABEL: lifted mathematics
// CHECK: a[0] = sqrtf((float)n) + exp(a[1]) + rsqrt(a[2]) + fabs(a[3]);
// CHECK-NEXT: a[1] = (float)(pow(a[0], 2.0) + sqrt((double)n));
// CHECK-NEXT: a[2] = (float)min((unsigned)n, 3u) + max(a[0], 0.0f) + (float)abs(n) + (float)__float2int_rn(a[1]);
// CHECK-NEXT: a[3] = isnan(a[0]) ? -__builtin_huge_valf() : 3.4028235e+38f;
__global__ void mathematics(float *a, int n) {
    a[0] = sqrtf(n) + std::exp(a[1]) + rsqrt(a[2]) + fabs(a[3]);
    a[1] = pow(a[0], 2.0) + sqrt(double(n));
    a[2] = min(n, 3u) + max(a[0], 0.0f) + abs(n) + __float2int_rn(a[1]);
    a[3] = std::isnan(a[0]) ? -INFINITY : std::numeric_limits<float>::max();
}

// CHECK-LABEL: lifted integer_power
// CHECK: a[0] = (float)(pow(a[0], 2) * (double)a[1]);
// CHECK-NEXT: a[1] = (float)(pow(a[0], n) * (double)a[1]);
// CHECK-NEXT: a[2] = pow(a[0], 2.0f) * a[1];
// CHECK-NEXT: a[3] = (float)(pow(a[0], (unsigned)n) * pow(a[0], (short)n) * (double)a[1]);
__global__ void integer_power(float *a, int n) {
    a[0] = pow(a[0], 2) * a[1];
    a[1] = std::pow(a[0], n) * a[1];
    a[2] = pow(a[0], 2.0f) * a[1];
    a[3] = pow(a[0], (unsigned)n) * pow(a[0], (short)n) * a[1];
}

// CHECK-LABEL: lifted standard_minimum
// CHECK: a[0] = a[2] < a[1] ? a[2] : a[1];
__global__ void standard_minimum(float *a) {
    a[0] = std::min(a[1], a[2]);
}

// CHECK-LABEL: lifted outputs
// CHECK: float sine;
// CHECK-NEXT: sincosf(a[0], &sine, &a[1]);
// CHECK-NEXT: a[2] = sine;
__global__ void outputs(float *a) {
    float sine;
    sincosf(a[0], &sine, a + 1);
    a[2] = sine;
}

// CHECK-LABEL: lifted effects
// CHECK: atomicAdd(&a[counts[1]], 1.0f);
// CHECK-NEXT: const int result = atomicAdd(&counts[0], 1);
// CHECK-NEXT: const int ticket = result + 1;
// CHECK-NEXT: const float result_2 = __shfl_down_sync(4294967295u, a[0], 1u);
// CHECK-NEXT: a[ticket] += result_2;
// CHECK-NEXT: __threadfence();
__global__ void effects(int *counts, float *a) {
    atomicAdd(&a[counts[1]], 1);
    const int ticket = atomicAdd(counts, 1) + 1;
    a[ticket] += __shfl_down_sync(~0u, a[0], 1);
    __threadfence();
}

namespace cg = cooperative_groups;

// CHECK-LABEL: lifted groups
// CHECK: const unsigned object_x = blockIdx.x;
// CHECK-NEXT: a[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = (int)object_x;
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: __syncthreads();
__global__ void groups(int *a) {
    cg::thread_block block = cg::this_thread_block();
    a[block.thread_rank()] = block.group_index().x;
    block.sync();
    cg::sync(block);
}

namespace mine {
__device__ float sqrtf(float x) {
    return x * x;
}
} // namespace mine

// CHECK-LABEL: lifted namesake
// CHECK: const float x = a[0];
// CHECK-NEXT: a[0] = x * x;
__global__ void namesake(float *a) {
    a[0] = mine::sqrtf(a[0]);
}
