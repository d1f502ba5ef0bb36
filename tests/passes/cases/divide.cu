// The pass `divide`.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// Quotient and remainder share one reciprocal.
// RUN: digits divide divide.limit=8
// CHECK-LABEL: == digits divide
// CHECK: cuhone::divide(i, w, w_multiplier, w_shift) + cuhone::remainder(i, w, w_multiplier, w_shift)
// CHECK-SAME: cuhone::divide(i, h, h_multiplier, h_shift)
// CHECK: needs cuhone::at_least(w, 1)
// CHECK: applied divide at {{[0-9]+}}: divisions by `w` become multiplications
// CHECK: applied divide at {{[0-9]+}}: divisions by `h` become multiplications
//
// RUN: digits divide divide.limit=1
// CHECK-LABEL: == digits divide
// CHECK: cuhone::remainder(i, w, w_multiplier, w_shift) + i / h
// CHECK: applied divide at {{[0-9]+}}: divisions by `w`
__global__ void digits(int *out, int w, int h) {
    int i = GLOBAL_X;
    out[i] = i / w + i % w + i / h;
}

// Near misses: divisors that are data or constant, a quotient that all threads share, and other types.
// RUN: others divide divide.limit=8
// CHECK-LABEL: == others divide
// CHECK-NOT: cuhone::
// CHECK: out[i] = i / out[i] + i / 7 + n / w;
// CHECK-NEXT: wide[i] /= (long long)w;
// CHECK-NEXT: bits[i] /= (unsigned)w;
// CHECK-NOT: cuhone::
__global__ void others(int *out, long long *wide, unsigned *bits, int n, int w) {
    int i = GLOBAL_X;
    out[i] = i / out[i] + i / 7 + n / w;
    wide[i] /= w;
    bits[i] /= w;
}

void launch(int *a, long long *wide, unsigned *bits, dim3 grid, dim3 block, int n) {
    digits<<<grid, block>>>(a, n, n);
    others<<<grid, block>>>(a, wide, bits, n, n);
}
