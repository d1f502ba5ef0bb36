// FLAGS: -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// CHECK-LABEL: half_saxpy_honed
// CHECK: __hfma(s, x[i], y[i])
__global__ void half_saxpy(__half *y, const __half *x, __half s) {
    int i = threadIdx.x;
    y[i] = s * x[i] + y[i];
}

// CHECK-LABEL: pair_residual_honed
// CHECK: __hfma2(__hneg2(x[i]), w[i], y[i])
__global__ void pair_residual(__half2 *y, const __half2 *x, const __half2 *w) {
    int i = threadIdx.x;
    y[i] = y[i] - x[i] * w[i];
}

// sm_80 has no bfloat16 product that could be fused; sm_90 has.
// CHECK: bfloat_saxpy:[[@LINE+3]]: rounding (5): nvcc does not round this sum alike
__global__ void bfloat_saxpy(__nv_bfloat16 *y, const __nv_bfloat16 *x, __nv_bfloat16 s) {
    int i = threadIdx.x;
    y[i] = s * x[i] + y[i];
}

void launch(float s) {
    half_saxpy<<<1, 32>>>(nullptr, nullptr, s);
    pair_residual<<<1, 32>>>(nullptr, nullptr, nullptr);
    bfloat_saxpy<<<1, 32>>>(nullptr, nullptr, s);
}
