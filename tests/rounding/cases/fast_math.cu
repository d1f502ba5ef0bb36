// FLAGS: -arch=sm_90 --use_fast_math

// CHECK-LABEL: quotient_honed
// CHECK: cuhone::add_fusing(x[i] / s, t)
__global__ void quotient(float *out, const float *x, float s, float t) {
    int i = threadIdx.x;
    out[i] = x[i] / s + t;
}

// Here expf() does not end in a product.
// CHECK-LABEL: exponential_honed
// CHECK: __fadd_rn(expf(x[i]), s)
__global__ void exponential(float *out, const float *x, float s) {
    int i = threadIdx.x;
    out[i] = expf(x[i]) + s;
}

// A real product by 1 would flush a subnormal number.
// CHECK-LABEL: unit_honed
// CHECK: out[i] = x[i];
__global__ void unit(float *out, const float *x, float s) {
    int i = threadIdx.x;
    out[i] = 1 * x[i];
    out[i + 32] += x[i] * s;
}

// CHECK: harmonic:[[@LINE+4]]: rounding (1): an approximate division
__global__ void harmonic(float *out, const float *x) {
    float sum = 0;
    for (int k = 1; k < 8; k++)
        sum += x[k] / k;
    out[threadIdx.x] = sum;
}

// CHECK: some_units:[[@LINE+4]]: rounding (5): this operation flushes subnormal numbers
__global__ void some_units(float *out, const float *x, float s) {
    out[0] += x[0] * s;
    for (int k = 1; k < 4; k++)
        out[k] = k * x[k];
}

void launch(float s) {
    quotient<<<1, 32>>>(nullptr, nullptr, s, s);
    exponential<<<1, 32>>>(nullptr, nullptr, s);
    unit<<<1, 32>>>(nullptr, nullptr, s);
    harmonic<<<1, 32>>>(nullptr, nullptr);
    some_units<<<1, 32>>>(nullptr, nullptr, s);
}
