// The normal form's exact indices: arithmetic that could wrap becomes signed, and the guard checks it.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// RUN: unsigned_index normal
// CHECK-LABEL: == unsigned_index normal
// CHECK: a[i * stride + 1] = 0.0f;
// CHECK: needs cuhone::at_least([[INDEX:i.* \* stride.* \+ 1]], 0)
// CHECK-NEXT: needs cuhone::fits([[INDEX]], 4)
__global__ void unsigned_index(float *a, unsigned stride, unsigned n) {
    unsigned i = GLOBAL_X;
    if (i < n)
        a[i * stride + 1] = 0;
}

// RUN: wide_index normal
// CHECK-LABEL: == wide_index normal
// CHECK: a[(long long)i * (long long)stride] = 0.0f;
// CHECK: needs cuhone::at_least(i * stride, 0)
// CHECK: needs cuhone::fits(i * stride, 8)
__global__ void wide_index(float *a, int stride) {
    size_t i = GLOBAL_X;
    a[i * stride] = 0;
}

// RUN: shifted_index normal
// CHECK-LABEL: == shifted_index normal
// CHECK: a[i * 4] = 0.0f;
// CHECK: needs cuhone::fits(i * 4, 4)
__global__ void shifted_index(float *a) {
    a[GLOBAL_X << 2] = 0;
}

// The check covers only the values that pass the guard.
// RUN: guarded_neighbour normal
// CHECK-LABEL: == guarded_neighbour normal
// CHECK: out[i] = in[i - 1];
// CHECK: [[GUARDED:i_[0-9]+]] = cuhone::from(i, 1);
// CHECK: needs cuhone::at_least([[GUARDED]] - 1, 0)
__global__ void guarded_neighbour(float *out, const float *in) {
    unsigned i = GLOBAL_X;
    if (i > 0)
        out[i] = in[i - 1];
}

// Near misses.

// RUN: hashed normal
// CHECK-LABEL: == hashed normal
// CHECK: table[((unsigned)i * 2654435761u) >> 20];
// CHECK-NOT: 2654435761
__global__ void hashed(float *out, const float *table) {
    unsigned i = GLOBAL_X;
    out[i] = table[i * 2654435761u >> 20];
}

// RUN: wraps_below_zero normal
// CHECK-LABEL: == wraps_below_zero normal
// CHECK: if ((unsigned)i - 1u < n)
__global__ void wraps_below_zero(float *a, unsigned n) {
    unsigned i = GLOBAL_X;
    if (i - 1 < n)
        a[i] = 0;
}

// It wraps, but within a known range.
// RUN: narrow_index normal
// CHECK-LABEL: == narrow_index normal
// CHECK: table[(int)(unsigned char)
// CHECK-NOT: unbounded
__global__ void narrow_index(float *out, const float *table) {
    int i = GLOBAL_X;
    out[i] = table[(unsigned char)i];
}

void launch(float *a, dim3 grid, dim3 block, int n) {
    unsigned_index<<<grid, block>>>(a, n, n);
    wide_index<<<grid, block>>>(a, n);
    shifted_index<<<grid, block>>>(a);
    guarded_neighbour<<<grid, block>>>(a, a);
    hashed<<<grid, block>>>(a, a);
    wraps_below_zero<<<grid, block>>>(a, n);
    narrow_index<<<grid, block>>>(a, a);
}
