// The forms that loops and jumps take.

// CHECK-LABEL: lifted guard
// CHECK: const int i = (int)threadIdx.x;
// CHECK-NEXT: if (i < n)
// CHECK-NEXT:     a[i] = (float)((double)a[i] * 0.5 + 1.0);
__global__ void guard(float *a, int n) {
    int i = threadIdx.x;
    if (i >= n)
        return;
    a[i] = a[i] * 0.5 + 1;
}

// CHECK-LABEL: lifted pragmas
// CHECK: int i = 0;
// CHECK-NEXT: #pragma unroll
// CHECK-NEXT: for (; i < 4; i += 1)
// CHECK-NEXT:     a[i] = 0.0f;
// CHECK-NEXT: int j = 0;
// CHECK-NEXT: #pragma unroll 2
// CHECK-NEXT: for (; j < n; j += 3)
// CHECK-NEXT:     a[j] += 1.0f;
__global__ void pragmas(float *a, int n) {
#pragma unroll
    for (int i = 0; i < 4; i++)
        a[i] = 0;
#pragma unroll(2)
    for (int j = 0; j < n; j += 3)
        a[j]++;
}

// CHECK-LABEL: lifted cases
// CHECK: const int selector = n;
// CHECK-NEXT: if (selector == 0 || selector == 1) {
// CHECK-NEXT:     a[0] = 1;
// CHECK-NEXT: } else if (selector == 2) {
// CHECK-NEXT:     a[0] = 2;
// CHECK-NEXT: } else {
// CHECK-NEXT:     a[0] = 3;
// CHECK-NEXT: }
__global__ void cases(int *a, int n) {
    switch (n) {
    case 0:
    case 1: *a = 1; break;
    case 2: *a = 2; break;
    default: *a = 3;
    }
}

#include <cassert>

// CHECK-LABEL: lifted dead_code<false>
// CHECK: a[0] = 1;
template <bool CHECKED> __global__ void dead_code(int *a) {
    if (CHECKED)
        assert(*a);
    *a = 1;
}

void launch(int *a) {
    dead_code<false><<<1, 1>>>(a);
}

__device__ bool within(int index, int limit) {
    return index >= 0 && index < limit;
}

// CHECK-LABEL: lifted called_conditions
// CHECK: int i = 0;
// CHECK-NEXT: for (; i >= 0 && i < n; i += 1) {
// CHECK-NEXT:     if (a[i] > 0 && i >= 0 && i < a[0])
// CHECK-NEXT:         a[i] = 0;
// CHECK-NEXT: }
__global__ void called_conditions(int *a, int n) {
    for (int i = 0; within(i, n); i++)
        if (a[i] > 0 && within(i, a[0]))
            a[i] = 0;
}
