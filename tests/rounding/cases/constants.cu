// FLAGS: -arch=sm_90

// CHECK-LABEL: halve_honed
// CHECK: __fmaf_rn(x[i], 0.5f, y[i])
// CHECK: __fadd_rn(x[i] / 3.0f, y[i])
__global__ void halve(float *out, const float *x, const float *y) {
    int i = threadIdx.x;
    out[i] = x[i] / 2 + y[i];
    out[i + 32] = x[i] / 3 + y[i];
}

// CHECK-LABEL: units_honed
// CHECK: out[i] = -x[i] + y[i];
__global__ void units(float *out, const float *x, const float *y) {
    int i = threadIdx.x;
    out[i] = -1 * x[i] + 1 * y[i];
}

// The first product has two uses, and 2 * x is spelled x + x where it is not fused.
// CHECK-LABEL: repeated_honed
// CHECK: __fmaf_rn(
__global__ void repeated(float *out, const float *x) {
    int i = threadIdx.x;
    out[i] = 2 * x[i] + 4 * x[i + 1] + 2 * x[i] + -3 * x[i + 2] + 5 * x[i] + 4 * x[i + 1];
}

// The products by 1 and -1 vanish from the unrolled loop, which agrees with fusing them.
// CHECK-LABEL: table_honed
// CHECK: sum = __fmaf_rn(weights[k], x[{{.*}}], sum);
__global__ void table(float *out, const float *x) {
    const float weights[5] = {1, 2, 3, -1, 0.5f};
    float sum = 0;
    for (int k = 0; k < 5; k++)
        sum += weights[k] * x[threadIdx.x + k];
    out[threadIdx.x] = sum;
}

// nvcc does this sum in float, and then fuses it.
// CHECK-LABEL: narrowed_honed
// CHECK: out[i] = __fmaf_rn(x[i], s, 1.0f);
__global__ void narrowed(float *out, const float *x, float s) {
    int i = threadIdx.x;
    out[i] = x[i] * s + 1.0;
}

// ptxas makes one instruction of the two products, which pinning the first would prevent.
// CHECK-LABEL: scaled_honed
// CHECK: __fmul_rn(x[i] * __fmaf_rn(x[i], s, s), 0.5f)
__global__ void scaled(float *out, const float *x, float s) {
    int i = threadIdx.x;
    out[i] = x[i] * (x[i] * s + s) * 0.5f;
}

// CHECK-LABEL: folded_honed
// CHECK: __fmaf_rn(x[i], rsqrtf(15.0f), s)
__global__ void folded(float *out, const float *x, float s) {
    int i = threadIdx.x;
    float width = 3, height = 5;
    out[i] = x[i] * rsqrtf(width * height) + s;
}

// nvcc moves the sign into the constant, which makes a product that the source does not have.
// CHECK-LABEL: negated_honed
// CHECK: __fmaf_rn(-0.3f, x[i], s)
__global__ void negated(float *out, const float *x, float s) {
    int i = threadIdx.x;
    out[i] = s + -(0.3f * x[i]);
}

// ptxas merges a negative scaling only where nvcc has made it positive.
// CHECK-LABEL: negative_scale_honed
// CHECK: out[i] = __fmaf_rn(x[i + 1], s, __fmul_rn(-4.0f, __fmul_rn(x[i], s)));
__global__ void negative_scale(float *out, const float *x, float s) {
    int i = threadIdx.x;
    out[i] = -4.0f * (x[i] * s) + x[i + 1] * s;
}

// CHECK-LABEL: moved_sign_honed
// CHECK: out[i] = __fmaf_rn(x[i + 1], s, -__fmul_rn(x[i] * s, 4.0f));
// CHECK: out[i + 32] = __fmul_rn(x[i + 2] * s, 4.0f);
__global__ void moved_sign(float *out, const float *x, float s) {
    int i = threadIdx.x;
    out[i] = -4.0f * (x[i] * s) + x[i + 1] * s;
    out[i + 32] = -(-4.0f * (x[i + 2] * s));
}

void launch(float s) {
    moved_sign<<<1, 32>>>(nullptr, nullptr, s);
    negative_scale<<<1, 32>>>(nullptr, nullptr, s);
    negated<<<1, 32>>>(nullptr, nullptr, s);
    halve<<<1, 32>>>(nullptr, nullptr, nullptr);
    units<<<1, 32>>>(nullptr, nullptr, nullptr);
    repeated<<<1, 32>>>(nullptr, nullptr);
    table<<<1, 32>>>(nullptr, nullptr);
    narrowed<<<1, 32>>>(nullptr, nullptr, s);
    scaled<<<1, 32>>>(nullptr, nullptr, s);
    folded<<<1, 32>>>(nullptr, nullptr, s);
}
