// The rules by which a kernel has no normal form, and kernels that come close to each and have one.
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)

// RUN: shuffles normal
// CHECK-LABEL: == shuffles normal
// CHECK-NEXT: missed normal (1) at [[@LINE+2]]: `__shfl_xor_sync` depends on which threads run together
__global__ void shuffles(float *a) {
    a[GLOBAL_X] = __shfl_xor_sync(~0u, a[GLOBAL_X], 1);
}

// RUN: fences normal
// CHECK-LABEL: == fences normal
// CHECK-NEXT: missed normal (1) at [[@LINE+3]]: `__threadfence`
__global__ void fences(float *a) {
    a[GLOBAL_X] = 0;
    __threadfence();
}

// RUN: takes_ticket normal
// CHECK-LABEL: == takes_ticket normal
// CHECK-NEXT: missed normal (2) at [[@LINE+2]]: the result of `atomicAdd` is used
__global__ void takes_ticket(int *a, int *next) {
    a[atomicAdd(next, 1)] = GLOBAL_X;
}

// RUN: open_shape normal
// CHECK-LABEL: == open_shape normal
// CHECK-NEXT: missed normal (3) at [[@LINE+1]]: {{.*}} constant block size
__global__ void open_shape(float *a) {
    a[threadIdx.z] = 0;
    __syncthreads();
}

// RUN: shape_of_array normal
// CHECK-LABEL: == shape_of_array normal
// CHECK: for (int t = 0; t < 128; t++)
__global__ void shape_of_array(float *a) {
    __shared__ float own[130];
    const int t = threadIdx.x;
    own[t] = a[t];
    __syncthreads();
    a[t] = own[blockDim.x - 1 - t];
}

// RUN: usual_shape normal
// CHECK-LABEL: == usual_shape normal
// CHECK: for (int ty = 0; ty < 16; ty++)
// CHECK: for (int tx = 0; tx < 16; tx++)
__global__ void usual_shape(float *a) {
    a[threadIdx.y * blockDim.x + threadIdx.x] = 0;
    __syncthreads();
}

// RUN: folds normal
// CHECK-LABEL: == folds normal
// CHECK-NEXT: missed normal (4) at [[@LINE+4]]: nvcc may work out this operation at compile time
__global__ void folds(float *a) {
    float size = blockDim.x;
    __syncthreads();
    a[GLOBAL_X] *= rsqrtf(size);
}

// RUN: reads_back_constant normal
// CHECK-LABEL: == reads_back_constant normal
// CHECK-NEXT: missed normal (4) at [[@LINE+5]]
__global__ void reads_back_constant(float *a, float *b) {
    int i = GLOBAL_X;
    a[i] = 0.37f;
    b[i] = 1;
    b[i] = __expf(a[i]);
}

// RUN: inverts_stored_inverse normal
// CHECK-LABEL: == inverts_stored_inverse normal
// CHECK-NEXT: missed normal (4) at [[@LINE+5]]: nvcc may merge this fast division
__global__ void inverts_stored_inverse(float *a, float *b) {
    int i = GLOBAL_X;
    a[i] = __fdividef(1, b[i]);
    b[i] = 0;
    b[i] = __fdividef(3, a[i]);
}

// RUN: inverts_last_trips_inverse normal
// CHECK-LABEL: == inverts_last_trips_inverse normal
// CHECK-NEXT: missed normal (4) at [[@LINE+5]]: nvcc may merge this fast division
__global__ void inverts_last_trips_inverse(float *a, int n) {
    float sum = 0, divisor = a[GLOBAL_X];
    for (int k = 0; k < n; k++) {
        const float inverse = __fdividef(1, sum + 1);
        sum += __fdividef(sum, divisor);
        divisor = inverse;
    }
    a[GLOBAL_X] = sum;
}

// RUN: inverts_inverse_inside normal
// CHECK-LABEL: == inverts_inverse_inside normal
// CHECK-NEXT: missed normal (4) at [[@LINE+3]]: nvcc may merge this fast division
__global__ void inverts_inverse_inside(float *a, int n) {
    int i = GLOBAL_X;
    a[i] = __fdividef(a[i], i < n ? __fdividef(1, a[i]) : a[i]);
}

// RUN: inverts_in_place normal
// CHECK-LABEL: == inverts_in_place normal
// CHECK-NOT: missed
// CHECK: __fdividef
__global__ void inverts_in_place(float *a) {
    const float inverse = __fdividef(1, a[GLOBAL_X]);
    a[GLOBAL_X] = __fdividef(1, inverse);
}

// With lanes along y, each has one value of threadIdx.y.
// RUN: function_of_short_side normal
// CHECK-LABEL: == function_of_short_side normal
// CHECK-NEXT: missed normal (4) at [[@LINE+3]]
__global__ void function_of_short_side(float *a) {
    __syncthreads();
    a[GLOBAL_X * 4 + threadIdx.y] = __expf(threadIdx.y * 0.37f);
}

// RUN: function_of_remainder normal
// CHECK-LABEL: == function_of_remainder normal
// CHECK-NEXT: missed normal (4) at [[@LINE+3]]
__global__ void function_of_remainder(float *a) {
    int i = GLOBAL_X;
    a[i] *= __sinf(i % 4 * 0.37f);
}

// RUN: function_of_long_period normal
// CHECK-LABEL: == function_of_long_period normal
// CHECK: axis i
__global__ void function_of_long_period(float *a) {
    int i = GLOBAL_X;
    a[i] *= __sinf(i % 100 * 0.37f) + __expf(a[i] + i % 4);
}

// RUN: function_of_counter normal
// CHECK-LABEL: == function_of_counter normal
// CHECK-NEXT: missed normal (4) at [[@LINE+3]]
__global__ void function_of_counter(float *a) {
    for (int k = 0; k < 8; k++)
        a[GLOBAL_X] *= __expf(k);
}

// RUN: function_of_guarded_counter normal
// CHECK-LABEL: == function_of_guarded_counter normal
// CHECK-NEXT: missed normal (4) at [[@LINE+4]]
__global__ void function_of_guarded_counter(float *a, int n) {
    int i = GLOBAL_X;
    for (int k = 0; i < n && k < 4; k++)
        a[i] *= __expf(k);
}

// RUN: function_of_last_value normal
// CHECK-LABEL: == function_of_last_value normal
// CHECK-NEXT: missed normal (4) at [[@LINE+5]]
__global__ void function_of_last_value(float *a, const float *b) {
    int i = GLOBAL_X, k = 0;
    while (k < 500 && b[k] < i)
        k++;
    a[i] = __expf(k);
}

// RUN: constant_inside normal
// CHECK-LABEL: == constant_inside normal
// CHECK-NEXT: missed normal (4) at [[@LINE+3]]
__global__ void constant_inside(float *a, float *b, int n) {
    int i = GLOBAL_X;
    a[i] *= __expf(i > 0 ? 0.37f : b[i]);
}

// RUN: overruled_at_edge normal --fast-math
// CHECK-LABEL: == overruled_at_edge normal
// CHECK-NEXT: missed normal (4) at [[@LINE+6]]
__global__ void overruled_at_edge(float *a, float *b, int n) {
    int i = GLOBAL_X;
    float divisor = 3;
    if (i == 0)
        divisor = b[0];
    a[i] /= divisor;
}

// RUN: stores_constant_first normal
// CHECK-LABEL: == stores_constant_first normal
// CHECK-NEXT: missed normal (4) at [[@LINE+5]]
__global__ void stores_constant_first(float *a, float *b, int n) {
    int i = GLOBAL_X;
    a[i] = 0.37f;
    b[i] = 1;
    a[i] = b[i + n] * __expf(a[i]);
}

// RUN: constant_from_last_trip normal
// CHECK-LABEL: == constant_from_last_trip normal
// CHECK-NEXT: missed normal (4) at [[@LINE+5]]
__global__ void constant_from_last_trip(float *a, float *b, int n) {
    int i = GLOBAL_X;
    float weight = b[i];
    for (int k = 0; k < n; k++) {
        a[i] += __expf(weight);
        weight = 0.37f;
    }
}

// RUN: numerator_of_one normal --fast-math
// CHECK-LABEL: == numerator_of_one normal
// CHECK-NEXT: missed normal (4) at [[@LINE+3]]
__global__ void numerator_of_one(float *a, float *b, int n) {
    int i = GLOBAL_X;
    a[i] = (i == 0 ? 2.0f : 1.0f) / sqrtf(b[i]);
}

// RUN: constant_base normal --fast-math
// CHECK-LABEL: == constant_base normal
// CHECK-NEXT: missed normal (4) at [[@LINE+3]]
__global__ void constant_base(float *a, float *b, int n) {
    int i = GLOBAL_X;
    a[i] = powf(i == 0 ? 2.0f : 3.0f, b[i]);
}

// RUN: weight_of_one normal --fast-math
// CHECK-LABEL: == weight_of_one normal
// CHECK-NEXT: missed normal (4) at [[@LINE+3]]
__global__ void weight_of_one(float *a, float *b, int n) {
    int i = GLOBAL_X;
    a[i] *= i == 0 || i == n - 1 ? 0.5f : 1.0f;
}

// RUN: negates_twice normal --fast-math
// CHECK-LABEL: == negates_twice normal
// CHECK-NEXT: missed normal (4) at [[@LINE+5]]
__global__ void negates_twice(float *a, float *b, int n) {
    int i = GLOBAL_X;
    a[i] = -a[i];
    b[i] = 0;
    b[i] = -a[i];
}

// The store to `b` hides the constant only in the original.
// RUN: reads_zero_back normal
// CHECK-LABEL: == reads_zero_back normal
// CHECK-NEXT: missed normal (4) at [[@LINE+5]]
__global__ void reads_zero_back(float *a, float *b, int n) {
    int i = GLOBAL_X;
    a[i] = 0;
    b[i] += 1;
    a[i] = __expf(a[i] + 0.37f) + b[i];
}

// RUN: padding_from_last_trip normal
// CHECK-LABEL: == padding_from_last_trip normal
// CHECK-NEXT: missed normal (4) at [[@LINE+5]]
__global__ void padding_from_last_trip(float *a, float *b, int n) {
    int i = GLOBAL_X;
    a[i * n] = b[i * n];
    for (int k = 1; k < n; k++) {
        b[i * n + k] = __log2f(a[i * n + k - 1]);
        a[i * n + k] = 1e10f;
    }
}

// RUN: sums_in_memory normal --fast-math
// CHECK-LABEL: == sums_in_memory normal
// CHECK: __logf(
__global__ void sums_in_memory(float *a, float *b, int n) {
    int i = GLOBAL_X;
    a[2 * i] = 0;
    a[2 * i + 1] = __expf(a[2 * i + 1]);
    for (int k = 0; k < 100; k++)
        a[2 * i] += b[k];
    if (i == 0)
        a[2 * i] = 0;
    a[2 * i] = __logf(a[2 * i]);
}

// RUN: needs_large_blocks normal
// CHECK-LABEL: == needs_large_blocks normal
// CHECK-NEXT: missed normal (3) at [[@LINE+1]]
__global__ void needs_large_blocks(float *a) {
    extern __shared__ float s[];
    s[threadIdx.x] = a[GLOBAL_X];
    __syncthreads();
    a[GLOBAL_X] = s[threadIdx.x / (blockDim.x / 512)];
}

// RUN: ignores_index normal
// CHECK-LABEL: == ignores_index normal
// CHECK-NEXT: missed normal (5) at [[@LINE+1]]: the kernel's work does not depend on the thread's index
__global__ void ignores_index(float *a) {
    a[0] = 1;
}

// RUN: lone_thread normal
// CHECK-LABEL: == lone_thread normal
// CHECK-NEXT: missed normal (5) at [[@LINE+1]]: the kernel's blocks have one thread
__global__ void lone_thread(float *a) {
    a[blockIdx.x] = 1;
    __syncthreads();
}

// RUN: reads_neighbour normal
// CHECK-LABEL: == reads_neighbour normal
// CHECK-NEXT: warning normal (6) at [[@LINE+3]]: threads race: one reads `a` where its neighbour along `i`
__global__ void reads_neighbour(float *a) {
    int i = GLOBAL_X;
    a[i] = a[i + 1];
}

// RUN: repeats_update normal
// CHECK-LABEL: == repeats_update normal
// CHECK-NEXT: warning normal (6) at [[@LINE+2]]: threads race: the kernel ignores threadIdx.y
__global__ void repeats_update(float *a) {
    a[GLOBAL_X] += 1;
}

// Near misses.

// RUN: counts normal
// CHECK-LABEL: == counts normal
// CHECK: atomicAdd(&bins[a[i]], 1);
__global__ void counts(int *bins, const int *a) {
    int unused = atomicAdd(&bins[a[GLOBAL_X]], 1);
}

// RUN: clamps_data normal --fast-math
// CHECK-LABEL: == clamps_data normal
// CHECK: axis i
__global__ void clamps_data(float *a, float *b, int n) {
    int i = GLOBAL_X;
    float divisor = b[i];
    if (divisor < 1e-6f)
        divisor = 1e-6f;
    a[i] = a[i] / divisor * (divisor > 2 ? 1.0f : 0.1f);
}

// RUN: pads_with_zero normal --fast-math
// CHECK-LABEL: == pads_with_zero normal
// CHECK: axis i
__global__ void pads_with_zero(float *a, float *b, int n) {
    int i = GLOBAL_X;
    a[i] = __expf(i > 0 ? b[i - 1] : 0.0f);
}

// RUN: starts_sum normal --fast-math
// CHECK-LABEL: == starts_sum normal
// CHECK: axis i
__global__ void starts_sum(float *a, float *b, int n) {
    int i = GLOBAL_X;
    float sum = 1e-5f;
    for (int k = 0; k < n; k++)
        sum += b[k];
    a[i] /= sum;
}

// The commonest shape gets the twin.
// RUN: two_shapes normal
// CHECK-LABEL: == two_shapes normal
// CHECK: needs cuhone::equals(block_x, 128)
__global__ void two_shapes(float *a) {
    a[threadIdx.x] = 0;
    __syncthreads();
}

// RUN: scales_by_data normal
// CHECK-LABEL: == scales_by_data normal
// CHECK: rsqrtf(a[bx * 96 + tx] * 96.0f);
__global__ void scales_by_data(float *a) {
    __syncthreads();
    a[GLOBAL_X] = rsqrtf(a[GLOBAL_X] * blockDim.x);
}

// RUN: reads_other_parity normal
// CHECK-LABEL: == reads_other_parity normal
// CHECK: a[2 * i] = a[2 * i + 1];
__global__ void reads_other_parity(float *a) {
    int i = GLOBAL_X;
    a[2 * i] = a[2 * i + 1];
}

// Threads that a guard sends away do not race.
// RUN: one_of_each_block normal
// CHECK-LABEL: == one_of_each_block normal
// CHECK: a[bx] += 1.0f;
__global__ void one_of_each_block(float *a) {
    if (threadIdx.x > 0)
        return;
    a[blockIdx.x] += 1;
}

// Once is as good as eight times.
// RUN: repeats_store normal
// CHECK-LABEL: == repeats_store normal
// CHECK: axis i
// CHECK-NOT: axis
// CHECK-NOT: equals(block_y
__global__ void repeats_store(float *a) {
    a[GLOBAL_X] = 1;
}

void launch(float *a, int *b, dim3 grid, dim3 block) {
    shuffles<<<grid, block>>>(a);
    fences<<<grid, block>>>(a);
    takes_ticket<<<grid, block>>>(b, b);
    open_shape<<<grid, block>>>(a);
    shape_of_array<<<grid, block>>>(a);
    usual_shape<<<grid, block>>>(a);
    folds<<<grid, 96>>>(a);
    reads_back_constant<<<grid, block>>>(a, a);
    inverts_stored_inverse<<<grid, block>>>(a, a);
    inverts_last_trips_inverse<<<grid, block>>>(a, *b);
    inverts_inverse_inside<<<grid, block>>>(a, *b);
    inverts_in_place<<<grid, block>>>(a);
    function_of_short_side<<<grid, dim3(64, 4)>>>(a);
    function_of_remainder<<<grid, block>>>(a);
    function_of_long_period<<<grid, block>>>(a);
    function_of_counter<<<grid, block>>>(a);
    function_of_guarded_counter<<<grid, block>>>(a, 9);
    function_of_last_value<<<grid, block>>>(a, a);
    constant_inside<<<grid, block>>>(a, a, *b);
    overruled_at_edge<<<grid, block>>>(a, a, *b);
    stores_constant_first<<<grid, block>>>(a, a, *b);
    constant_from_last_trip<<<grid, block>>>(a, a, *b);
    numerator_of_one<<<grid, block>>>(a, a, *b);
    constant_base<<<grid, block>>>(a, a, *b);
    weight_of_one<<<grid, block>>>(a, a, *b);
    negates_twice<<<grid, block>>>(a, a, *b);
    clamps_data<<<grid, block>>>(a, a, *b);
    pads_with_zero<<<grid, block>>>(a, a, *b);
    starts_sum<<<grid, block>>>(a, a, *b);
    reads_zero_back<<<grid, block>>>(a, a, *b);
    padding_from_last_trip<<<grid, block>>>(a, a, *b);
    sums_in_memory<<<grid, block>>>(a, a, *b);
    needs_large_blocks<<<grid, block, 4096>>>(a);
    ignores_index<<<grid, block>>>(a);
    lone_thread<<<grid, 1>>>(a);
    reads_neighbour<<<grid, block>>>(a);
    repeats_update<<<8, dim3(32, 8)>>>(a);
    counts<<<grid, block>>>(b, b);
    two_shapes<<<grid, 64>>>(a);
    two_shapes<<<grid, 128>>>(a);
    two_shapes<<<1, 128>>>(a);
    scales_by_data<<<grid, 96>>>(a);
    reads_other_parity<<<grid, block>>>(a);
    one_of_each_block<<<64, 32>>>(a);
    repeats_store<<<8, dim3(32, 8)>>>(a);
}
