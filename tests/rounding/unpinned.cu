// Twins that are right in real arithmetic and round differently. The comparison must notice each.

// Once c[i] lives in a register, its product is fused.
// CHECK-DAG: promoted, sm_90: only the original has the unfused sum
__global__ void promoted(float *c, const float *a, float beta) {
    c[threadIdx.x] *= beta;
    c[threadIdx.x] += a[threadIdx.x];
}

extern "C" __global__ void promoted_honed_0(float *__restrict__ c, const float *__restrict__ a, float beta) {
    c[threadIdx.x] = c[threadIdx.x] * beta + a[threadIdx.x];
}

// CHECK-DAG: other_product, sm_90: only the original has the fused sum
__global__ void other_product(float *out, const float *a, const float *b, float s, float t) {
    out[threadIdx.x] = a[threadIdx.x] * s - b[threadIdx.x] * t;
}

extern "C" __global__ void other_product_honed_0(float *out, const float *a, const float *b, float s, float t) {
    out[threadIdx.x] = __fmaf_rn(-b[threadIdx.x], t, __fmul_rn(a[threadIdx.x], s));
}

namespace cuhone {
template <class T> __device__ __forceinline__ T add_fusing(T x, T y) {
    return x + y;
}
} // namespace cuhone

// The twin gives the hidden product a second use.
// CHECK-DAG: hidden, sm_90: an add_fusing is not fused
__global__ void hidden(float *out, const float *x, float s) {
    out[threadIdx.x] = s - expf(x[threadIdx.x]);
}

extern "C" __global__ void hidden_honed_0(float *out, const float *x, float s) {
    const float power = expf(x[threadIdx.x]);
    out[threadIdx.x] = cuhone::add_fusing(-power, s);
    out[threadIdx.x + 32] = power;
}
