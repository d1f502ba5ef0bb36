// Launches and declarations that involve macros, and macros that must not reach generated code.
// RUN: show $source -DSIZE=8 -Dgrid=8 | check
// RUN: build -DSIZE=8 -Dgrid=8 $out/$source -o $out/program && $out/program | check OUTPUT

#define REAL float
#define DEFINE_KERNEL(name) __global__ void name(REAL *a, int n = SIZE) { *a = n; }
#define EXPORT extern "C"

// CHECK: static inline void first_launch(dim3, dim3, size_t, cudaStream_t, float *a, int n = 8); DEFINE_KERNEL(first)
DEFINE_KERNEL(first)
// CHECK: static inline void second_launch(dim3, dim3, size_t, cudaStream_t, float *a); EXPORT __global__ void second(REAL *a) { *a = 1; }
EXPORT __global__ void second(REAL *a) { *a = 1; }
template <typename T, int N> __global__ void typed(T *a, REAL x) { *a = x * N; }

#undef REAL
#define REAL double

// CHECK: #define LAUNCH(blocks, pointer) first_launch(blocks, SIZE, 0, 0, pointer)
#define LAUNCH(blocks, pointer) first<<<blocks, SIZE>>>(pointer)
// CHECK: #define LAUNCH_TYPED(T, ...) {{.}}
// CHECK-NEXT: typed_launch<T, 2>(5, {{.}}
// CHECK-NEXT: 1, 0, 0, __VA_ARGS__)
#define LAUNCH_TYPED(T, ...) \
    typed<T, 2><<<5, \
        1>>>(__VA_ARGS__)
#define TWICE(...) do { __VA_ARGS__; __VA_ARGS__; } while (0)
#define ONCE(statement) statement

int main() {
    // OUTPUT: ran first <<<1, 8, 0, 0>>>
    // OUTPUT-NEXT: ran first <<<2, 8, 0, 0>>>
    LAUNCH(1, 0);
    LAUNCH(2, 0);
    // CHECK: TWICE(second_launch(3, 1, 0, 0, 0));
    // OUTPUT-NEXT: ran second <<<3, 1, 0, 0>>>
    // OUTPUT-NEXT: ran second <<<3, 1, 0, 0>>>
    TWICE(second<<<3, 1>>>(0));
    // CHECK: ONCE((second_launch(4, 1, 0, 0, 0)));
    // OUTPUT-NEXT: ran second <<<4, 1, 0, 0>>>
    ONCE((second<<<4, 1>>>(0)));
    // OUTPUT-NEXT: ran typed<int, 2> <<<5, 1, 0, 0>>>
    // OUTPUT-NEXT: ran typed<float, 2> <<<5, 1, 0, 0>>>
    LAUNCH_TYPED(int, 0, 1);
    LAUNCH_TYPED(float, 0, 1);
#define SHAPE 6, 1, 32
    // CHECK: second_launch(SHAPE, 0, 0);
    // OUTPUT-NEXT: ran second <<<6, 1, 32, 0>>>
    second<<<SHAPE>>>(0);
}

#define N 100
#define block 1
#define name "x"

// CHECK-NOT: #undef {{REAL|SIZE}}
// CHECK: #pragma push_macro("grid")
// CHECK-NEXT: #undef grid
// CHECK: #undef N
// CHECK: #undef block
// CHECK: #pragma pop_macro("grid")
