// 16-bit floats and their pairs are scalars.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// CHECK-LABEL: lifted halves
// CHECK: __half sum = __float2half(0.0f);
// CHECK-NEXT: __half unset;
// CHECK-NEXT: sum = __hadd(sum, __hsub(__hmul(s, x[0]), __hmul(x[1], __hneg(s))));
// CHECK-NEXT: unset = static_cast<__half>(n);
// CHECK-NEXT: y[0] = __hgt(sum, s) ? hexp(sum) : unset;
// CHECK-NEXT: y[1] = __float2half(__half2float(x[2]) * 2.0f);
// CHECK-NEXT: unsigned short one_x;
// CHECK-NEXT: one_x = (unsigned short)15360;
// CHECK-NEXT: y[2] = __hadd(y[2], __ushort_as_half(one_x));
__global__ void halves(__half *y, const __half *x, __half s, int n) {
    __half sum = 0.0f, unset;
    sum += s * x[0] - __hmul(x[1], -s);
    unset = n;
    y[0] = sum > s ? hexp(sum) : unset;
    y[1] = float(x[2]) * 2;
    y[2]++;
}

// CHECK-LABEL: lifted pairs
// CHECK: __half2 pair = __hmul2(y[0], y[1]);
// CHECK-NEXT: pair = __halves2half2(__low2half(pair), *(__half *)&y[2]);
// CHECK-NEXT: const __half2 pair_2 = pair;
// CHECK-NEXT: const float held = __low2float(pair_2);
// CHECK-NEXT: const float held_2 = __high2float(pair_2);
// CHECK-NEXT: wide[0].x = held;
// CHECK-NEXT: wide[0].y = held_2;
// CHECK-NEXT: y[0] = __floats2half2_rn(wide[1].x, wide[1].y);
// CHECK-NEXT: y[1] = __halves2half2(__high2half(pair), __low2half(pair));
__global__ void pairs(__half2 *y, float2 *wide) {
    __half2 pair = y[0] * y[1];
    pair.y = y[2].x;
    wide[0] = __half22float2(pair);
    y[0] = __float22half2_rn(wide[1]);
    y[1] = __half2(pair.y, pair.x);
}

// CHECK-LABEL: lifted bfloats
// CHECK: n[0] = static_cast<int>(__hdiv(y[0], y[1]));
// CHECK-NEXT: pairs[0] = __hfma2(pairs[1], pairs[2], __float2bfloat162_rn(1.0f));
// CHECK-NEXT: atomicAdd(&y[0], __float2bfloat16(1.0f));
__global__ void bfloats(__nv_bfloat16 *y, __nv_bfloat162 *pairs, int *n) {
    *n = (int)(y[0] / y[1]);
    pairs[0] = __hfma2(pairs[1], pairs[2], __float2bfloat162_rn(1));
    atomicAdd(y, __float2bfloat16(1));
}
