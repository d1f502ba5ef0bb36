// The pass `vectorize`. Rule numbers are those of passes/transform/vectorize.c.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

struct Pair {
    float x, y;
};

// RUN: doubles vectorize coarsen.x=4 coarsen.run=4 vectorize.bytes=16
// CHECK-LABEL: == doubles vectorize
// CHECK: cuhone::load<16>(&a_in[0], &a[i]);
// CHECK: b_out[i_lane] = 2.0f * a_in[i_lane];
// CHECK-NEXT: cuhone::store<16>(&b[i], &b_out[0]);
// CHECK-NEXT: } else
// CHECK-NOT: cuhone::{{load|store}}
// CHECK: needs cuhone::aligned(a, 16)
// CHECK: needs cuhone::aligned(b, 16)
// CHECK: applied vectorize at {{[0-9]+}}: `a` is read 16 bytes at a time
// CHECK: applied vectorize at {{[0-9]+}}: `b` is written 16 bytes at a time
//
// RUN: doubles vectorize coarsen.x=4 coarsen.run=4 vectorize.bytes=8
// CHECK-LABEL: == doubles vectorize
// CHECK: cuhone::load<8>(&a_in[part * 2], &a[i + part * 2]);
// CHECK: needs cuhone::aligned(a, 8)
// CHECK-COUNT-2: applied vectorize {{.*}} 8 bytes
//
// RUN: doubles vectorize coarsen.x=4 coarsen.run=4 vectorize.bytes=16 --unaligned
// CHECK-LABEL: == doubles vectorize
// CHECK-NOT: cuhone::
//
// RUN: doubles vectorize coarsen.x=4 coarsen.run=4 vectorize.bytes=16 --skip=vectorize
// CHECK-LABEL: == doubles vectorize
// CHECK-NOT: cuhone::
__global__ void doubles(float *b, const float *a) {
    int i = GLOBAL_X;
    b[i] = 2 * a[i];
}

// RUN: fields vectorize vectorize.bytes=16
// CHECK-LABEL: == fields vectorize
// CHECK: cuhone::load<8>(&pairs_in[0], &pairs[i].x);
// CHECK-NEXT: out[i] = pairs_in[0] - pairs_in[1];
// CHECK: needs cuhone::aligned(pairs, 8)
// CHECK: applied vectorize at [[@LINE+3]]
__global__ void fields(float *out, const Pair *pairs) {
    int i = GLOBAL_X;
    out[i] = pairs[i].x - pairs[i].y;
}

// Every row must be aligned, not only the first.
// RUN: trips vectorize unroll.factor=4 vectorize.bytes=16
// CHECK-LABEL: == trips vectorize
// CHECK: cuhone::load<16>(&a_in[0], &a[i * pitch + k]);
// CHECK: needs cuhone::aligned(a, 16)
// CHECK: needs cuhone::divides(16, pitch * 4)
// CHECK: applied vectorize at [[@LINE+5]]
__global__ void trips(float *out, const float *a, int n, int pitch) {
    int i = GLOBAL_X;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[i * pitch + k];
    out[i] = sum;
}

// Twelve reads become six elements, and none beyond them.
// RUN: stencil vectorize coarsen.x=4 coarsen.run=4 vectorize.bytes=16
// CHECK-LABEL: == stencil vectorize
// CHECK: float in_in[6];
// CHECK-NEXT: in_in[0] = in[i - 1];
// CHECK-NEXT: cuhone::load<16>(&in_in[1], &in[i]);
// CHECK-NEXT: in_in[5] = in[i + 4];
// CHECK: applied vectorize at [[@LINE+4]]: `in` is read
// CHECK: applied vectorize at [[@LINE+3]]: `out` is written
__global__ void stencil(float *out, const float *in) {
    int i = GLOBAL_X;
    out[i] = in[i - 1] + in[i] + in[i + 1];
}

// A load may cover a gap, but not pass the last element. A store covers none.
// RUN: leaves_gaps vectorize coarsen.x=4 coarsen.run=4 vectorize.bytes=16
// CHECK-LABEL: == leaves_gaps vectorize
// CHECK: cuhone::load<16>(&in_in[0], &in[i * 2]);
// CHECK-NEXT: in_in[4] = in[i * 2 + 4];
// CHECK-NEXT: in_in[6] = in[i * 2 + 6];
// CHECK-NOT: cuhone::store
// CHECK: applied vectorize at [[@LINE+3]]: `in` is read
__global__ void leaves_gaps(float *out, const float *in) {
    int i = GLOBAL_X;
    out[2 * i] = in[2 * i];
}

// Near misses.

// Rule 1.
// RUN: some_lanes vectorize coarsen.x=4 coarsen.run=4 vectorize.bytes=16
// CHECK-LABEL: == some_lanes vectorize
// CHECK: % 3 != 0)
// CHECK-NEXT: a[i + i_lane] += 1.0f;
__global__ void some_lanes(float *a) {
    int i = GLOBAL_X;
    if (i % 3 != 0)
        a[i] += 1;
}

// Rule 2 holds for `where` and `out`, and not for `in`.
// RUN: gathers vectorize coarsen.x=4 coarsen.run=4 vectorize.bytes=16
// CHECK-LABEL: == gathers vectorize
// CHECK: out_out[i_lane] = in[where_in[i_lane]];
// CHECK: applied vectorize at [[@LINE+4]]: `where` is read
// CHECK: applied vectorize at [[@LINE+3]]: `out` is written
__global__ void gathers(float *out, const float *in, const int *where) {
    int i = GLOBAL_X;
    out[i] = in[where[i]];
}

// RUN: carries vectorize unroll.factor=4 vectorize.bytes=16
// CHECK-LABEL: == carries vectorize
// CHECK: a[i * n + (k + k_lane) + 1] = a[i * n + (k + k_lane)];
// CHECK: missed vectorize (3) at [[@LINE+4]]
__global__ void carries(float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        a[i * n + k + 1] = a[i * n + k];
}

// The copy of a short loop in the leftover trips keeps its order too.
// RUN: leftover_carries vectorize unroll.factor=2 vectorize.bytes=16
// CHECK-LABEL: == leftover_carries vectorize
// CHECK-NOT: cuhone::
// CHECK: missed vectorize (3) at [[@LINE+5]]
__global__ void leftover_carries(float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        for (int j = 0; j < 4; j++)
            a[(i * n + k) * 8 + j + 1] = a[(i * n + k) * 8 + j];
}

// RUN: output_in_place vectorize coarsen.x=4 coarsen.run=4 vectorize.bytes=16
// CHECK-LABEL: == output_in_place vectorize
// CHECK-NOT: x_in
// CHECK: sincosf(x[i + i_lane], &x[i + i_lane], &y[i + i_lane]);
// CHECK: missed vectorize (3) at [[@LINE+3]]
__global__ void output_in_place(float *x, float *y) {
    int i = GLOBAL_X;
    sincosf(x[i], &x[i], &y[i]);
}

// RUN: odd_rows vectorize vectorize.bytes=16
// CHECK-LABEL: == odd_rows vectorize
// CHECK-NOT: cuhone::
// CHECK: missed vectorize (4) at [[@LINE+3]]
__global__ void odd_rows(float *out, const float *a) {
    int i = GLOBAL_X;
    out[i] = a[3 * i] + a[3 * i + 1] + a[3 * i + 2];
}

// Neither `key` nor `least` may be multiplied alone in an int.
// RUN: terms_cancel vectorize vectorize.bytes=16
// CHECK-LABEL: == terms_cancel vectorize
// CHECK: cuhone::load<16>(&a_in[0], &a[(long long)key * 4{{.*}} - (long long)least * 4
// CHECK: applied vectorize at [[@LINE+3]]
__global__ void terms_cancel(float *out, const float *a, const int *keys, int least) {
    int i = GLOBAL_X, key = keys[i];
    out[i] = a[(key - least) * 4] + a[(key - least) * 4 + 3];
}

void launch(float *a, Pair *pairs, int *where, dim3 grid, dim3 block, int n) {
    doubles<<<grid, block>>>(a, a);
    fields<<<grid, block>>>(a, pairs);
    trips<<<grid, block>>>(a, a, n, n);
    stencil<<<grid, block>>>(a, a);
    leaves_gaps<<<grid, block>>>(a, a);
    some_lanes<<<grid, block>>>(a);
    gathers<<<grid, block>>>(a, a, where);
    carries<<<grid, block>>>(a, n);
    leftover_carries<<<grid, block>>>(a, n);
    output_in_place<<<grid, block>>>(a, a);
    odd_rows<<<grid, block>>>(a, a);
    terms_cancel<<<grid, block>>>(a, a, where, n);
}
