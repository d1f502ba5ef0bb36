// Products that hide in library functions and divisions.
// FLAGS: -arch=sm_90

// CHECK-LABEL: exponential_honed
// CHECK: cuhone::add_fusing(expf(x[i]), s)
// CHECK: cuhone::add_fusing(-expf(x[i + 1]), s)
__global__ void exponential(float *out, const float *x, float s) {
    int i = threadIdx.x;
    out[i] = expf(x[i]) + s;
    out[i + 32] = s - expf(x[i + 1]);
}

// Only one of the two can be fused; a product by 1 shields the other.
// CHECK-LABEL: two_quotients_honed
// CHECK: cuhone::add_fusing(__fdividef(x[i], s), __fmul_rn(__fdividef(t, x[i]), 1.0f))
__global__ void two_quotients(float *out, const float *x, float s, float t) {
    int i = threadIdx.x;
    out[i] = __fdividef(x[i], s) + __fdividef(t, x[i]);
}

// CHECK-LABEL: also_stored_honed
// CHECK: __fadd_rn(out[i], s)
__global__ void also_stored(float *out, float *next, const float *x, float s) {
    int i = threadIdx.x;
    out[i] = expf(x[i]);
    next[i] = out[i] + s;
}

// CHECK-LABEL: spelled_out_honed
// CHECK-NOT: add_fusing
// CHECK: fmaf{{(_rn)?}}(x[i], s, __fmul_rn(t, t))
__global__ void spelled_out(float *out, const float *x, float s, float t) {
    int i = threadIdx.x;
    out[i] = fmaf(x[i], s, t * t);
}

void launch(float s) {
    exponential<<<1, 32>>>(nullptr, nullptr, s);
    two_quotients<<<1, 32>>>(nullptr, nullptr, s, s);
    also_stored<<<1, 32>>>(nullptr, nullptr, nullptr, s);
    spelled_out<<<1, 32>>>(nullptr, nullptr, s, s);
}
