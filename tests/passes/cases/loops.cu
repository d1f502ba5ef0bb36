// The normal form's counted loops, however they are spelled.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// RUN: counts_down normal
// CHECK-LABEL: == counts_down normal
// CHECK: for (int k = 0; k < n; k++)
// CHECK-NEXT: sum += a[i + k * width];
__global__ void counts_down(float *out, const float *a, int n, int width) {
    int i = GLOBAL_X, at = i, k = n;
    float sum = 0;
    while (k > 0) {
        sum += a[at];
        at += width;
        k--;
    }
    out[i] = sum;
}

// RUN: inclusive normal
// CHECK-LABEL: == inclusive normal
// CHECK: for (int k = first; k < last + 1; k += step)
// CHECK: needs cuhone::at_least(step, 1)
__global__ void inclusive(float *a, int first, int last, int step) {
    int i = GLOBAL_X;
    for (int k = first; last >= k; k += step)
        a[i * 64 + k] = 0;
}

// RUN: walks_pointer normal
// CHECK-LABEL: == walks_pointer normal
// CHECK: for (int k = 0; k < n; k++)
// CHECK-NEXT: a[{{.*}}i * n{{.*}} + {{.*}}k] = 0.0f;
// CHECK-NOT: unbounded
__global__ void walks_pointer(float *a, int n) {
    int i = GLOBAL_X;
    float *row = a + i * n;
    for (int k = 0; k < n; k++)
        *row++ = 0;
}

// RUN: reuses_counter normal
// CHECK-LABEL: == reuses_counter normal
// CHECK: for (int k = 0; k < n; k++)
// CHECK: for (int k = n; k < 64; k++)
__global__ void reuses_counter(float *a, int n) {
    int i, k;
    i = GLOBAL_X;
    for (k = 0; k < n; k++)
        a[i * 64 + k] = 0;
    for (k = n; k < 64; k++)
        a[i * 64 + k] = 1;
}

// The limit is read once.
// RUN: bounds_in_memory normal
// CHECK-LABEL: == bounds_in_memory normal
// CHECK: const int k_end = starts[i + 1];
// CHECK-NEXT: < k_end;
__global__ void bounds_in_memory(float *a, const int *starts) {
    int i = GLOBAL_X;
    for (int k = starts[i]; k < starts[i + 1]; k++)
        a[k] = 0;
}

// RUN: second_condition normal
// CHECK-LABEL: == second_condition normal
// CHECK: for (int k = 0; k < n; k++)
// CHECK-NEXT: if (!(a[i * n + k] > 0.0f))
// CHECK-NEXT: break;
__global__ void second_condition(float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n && a[i * n + k] > 0; k++)
        a[i * n + k] = 0;
}

// A part of the condition that no trip changes is tested once, and here it bounds the axis.
// RUN: guard_in_condition normal
// CHECK-LABEL: == guard_in_condition normal
// CHECK: for (int i = 0; i < i_end; i++)
// CHECK-NOT: break;
// CHECK: for (int k = 0; k < n; k++)
// CHECK-NEXT: a[i * n + k] = 0.0f;
__global__ void guard_in_condition(float *a, int n, int rows) {
    int i = GLOBAL_X;
    for (int k = 0; i < rows && k < n; k++)
        a[i * n + k] = 0;
}

// Neither a load nor a division happens before the test that protects it.
// RUN: protected_guards normal
// CHECK-LABEL: == protected_guards normal
// CHECK: for (int k = 0; k < n; k++)
// CHECK-NEXT: if (100 / n <= i || !(bool)flags[i])
// CHECK-NEXT: break;
__global__ void protected_guards(float *a, const int *flags, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n && 100 / n > i && flags[i]; k++)
        a[i * n + k] = 0;
}

// `last + 1` could overflow where the loop, which leaves early, does not.
// RUN: sentinel normal
// CHECK-LABEL: == sentinel normal
// CHECK: needs cuhone::fits(last + 1, 4)
__global__ void sentinel(float *a, int last) {
    int i = GLOBAL_X;
    for (int k = 0; k <= last; k++) {
        if (a[i] > 1)
            break;
        a[i] *= 2;
    }
}

// RUN: wide_counter normal
// CHECK-LABEL: == wide_counter normal
// CHECK: for (int k = 0; k < n; k++)
// CHECK: needs cuhone::fits(n{{.*}} + 1, 4)
__global__ void wide_counter(float *a, size_t n) {
    int i = GLOBAL_X;
    for (size_t k = 0; k < n; k++)
        a[i] += 1;
}

// RUN: tree normal
// CHECK-LABEL: == tree normal
// CHECK: s[t] += s[t + 4];
// CHECK-NEXT: __syncthreads();
// CHECK: s[t] += s[t + 2];
// CHECK-NEXT: __syncthreads();
// CHECK: s[t] += s[t + 1];
// CHECK-NEXT: a[t] = s[t];
__global__ void tree(float *a) {
    __shared__ float s[8];
    int t = threadIdx.x;
    s[t] = a[t];
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            s[t] += s[t + half];
    }
    a[t] = s[t];
}

// Near misses.

// RUN: counter_outlives normal
// CHECK-LABEL: == counter_outlives normal
// CHECK: for (; k < n; k += 3)
__global__ void counter_outlives(int *a, int n) {
    int k = 0;
    for (; k < n; k += 3) {
    }
    a[GLOBAL_X] = k;
}

// RUN: last_value normal
// CHECK-LABEL: == last_value normal
// CHECK: = max({{.*}}n);
// CHECK-NEXT: for (int [[K:[a-z_0-9]+]] = first; [[K]] < n; [[K]]++)
// CHECK-NEXT: if (a[[[K]]] >= i)
// CHECK-NEXT: = [[K]];
// CHECK-NEXT: break;
__global__ void last_value(int *out, const int *a, int first, int n) {
    int i = GLOBAL_X, k = first;
    while (k < n && a[k] < i)
        k++;
    out[i] = k;
}

// The limit is not read before the test that protects it.
// RUN: protected_limit normal
// CHECK-LABEL: == protected_limit normal
// CHECK: k < lengths[i]; k += 1)
__global__ void protected_limit(float *a, const int *lengths, int n) {
    int i = GLOBAL_X;
    for (int k = 0; i < n && k < lengths[i]; k++)
        a[i] += 1;
}

// RUN: steps_twice normal
// CHECK-LABEL: == steps_twice normal
// CHECK: for (; k < n; k += 1)
__global__ void steps_twice(float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; k < n; k++)
        if (a[i * n + k] < 0)
            a[i * n + k++] = 0;
}

// RUN: limit_changes normal
// CHECK-LABEL: == limit_changes normal
// CHECK: for (; k < a[i]; k += 1)
__global__ void limit_changes(int *a) {
    int i = GLOBAL_X;
    for (int k = 0; k < a[i]; k++)
        a[i] -= 2;
}

// RUN: may_pass_zero normal
// CHECK-LABEL: == may_pass_zero normal
// CHECK: for (; k > 0u; k -= 2u)
__global__ void may_pass_zero(float *a, unsigned n) {
    int i = GLOBAL_X;
    for (unsigned k = n; k > 0; k -= 2)
        a[i] += 1;
}

// RUN: continue_skips_follower normal
// CHECK-LABEL: == continue_skips_follower normal
// CHECK: for (int k = 0; k < n; k++)
// CHECK: a[at] = b[k];
// CHECK-NEXT: at += 1;
__global__ void continue_skips_follower(float *a, const float *b, int n) {
    int i = GLOBAL_X, at = i * n;
    for (int k = 0; k < n; k++) {
        if (b[k] < 0)
            continue;
        a[at] = b[k];
        at++;
    }
}

void launch(float *a, int *b, dim3 grid, dim3 block, int n) {
    counts_down<<<grid, block>>>(a, a, n, n);
    inclusive<<<grid, block>>>(a, n, n, n);
    walks_pointer<<<grid, block>>>(a, n);
    reuses_counter<<<grid, block>>>(a, n);
    bounds_in_memory<<<grid, block>>>(a, b);
    second_condition<<<grid, block>>>(a, n);
    guard_in_condition<<<grid, block>>>(a, n, n);
    protected_guards<<<grid, block>>>(a, b, n);
    sentinel<<<grid, block>>>(a, n);
    wide_counter<<<grid, block>>>(a, n);
    tree<<<1, 8>>>(a);
    counter_outlives<<<grid, block>>>(b, n);
    last_value<<<grid, block>>>(b, b, n, n);
    protected_limit<<<grid, block>>>(a, b, n);
    steps_twice<<<grid, block>>>(a, n);
    limit_changes<<<grid, block>>>(b);
    may_pass_zero<<<grid, block>>>(a, n);
    continue_skips_follower<<<grid, block>>>(a, a, n);
}
