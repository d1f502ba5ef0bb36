// Launches of kernels that are not templates, in every kind of scope.
// RUN: show $source -std=c++11 | check
// RUN: build -std=c++11 $out/$source -o $out/program && $out/program | check OUTPUT
// RUN: diff <(grep -n '// stays$' $source) <(grep -n '// stays$' $out/$source)
// RUN: cp $out/$source $out/honed.cu && show $out/honed.cu | check AGAIN
#include <stdio.h>

// AGAIN: unchanged plain honed.cu:{{.*}}
// AGAIN-NEXT: remark launch {{.*}}: the file is cuhone's own output; run cuhone on the original
// AGAIN-NOT: {{^}}kernel {{.*}}
// AGAIN: 0 edited

// CHECK: static inline void plain_launch(dim3, dim3, size_t, cudaStream_t, float *a, int n); __global__ void plain(float *a, int n) {
__global__ void plain(float *a, int n) {
    a[threadIdx.x] = n; // stays
}

// CHECK: static inline void later_launch(dim3, dim3, size_t, cudaStream_t, float *unnamed1, int unnamed2 = 7); __global__ void later(float *, int = 7);
__global__ void later(float *, int = 7);

// CHECK: static inline void in_c_launch({{.*}}); extern "C" __global__ void in_c(int *a) { *a = 1; }
extern "C" __global__ void in_c(int *a) { *a = 1; }

extern "C" {
// CHECK: static inline void in_block_launch({{.*}}); static __global__ void in_block(int *a) { *a = 1; }
static __global__ void in_block(int *a) { *a = 1; }
}

// CHECK: static inline void bounded_launch({{.*}}); {{\[\[}}gnu::used]] __global__ void __launch_bounds__(64)
[[gnu::used]] __global__ void __launch_bounds__(64)
    bounded(int *a,      // a comment
            int grid,    /* and another */
            int stream) {
    *a = grid + stream;
}

__global__ void fill(float *a) { *a = 1; }
__global__ void fill(int *a) { *a = 1; }
void fill(const char *) {}

int taken_launch;
// CHECK: static inline void taken_launch2({{.*}}); __global__ void taken(int *a) { *a = 1; }
__global__ void taken(int *a) { *a = 1; }

__device__ int counter;
__global__ void bare(void) { counter = 1; }

namespace outer {
struct Pair {
    int first, second;
};
inline namespace v1 {
namespace {
__global__ void nested(int *a, Pair pair) { *a = pair.first; }
} // namespace
} // namespace v1
} // namespace outer

static int evaluations;
static int counted(int value) { return evaluations++, value; }

struct Runner {
    // CHECK: void run() { plain_launch(20, 1, 0, 0, nullptr, 0); }
    void run() { plain<<<20, 1>>>(nullptr, 0); }
};

int main() {
    // CHECK: plain_launch(1, 2, 0, 0, NULL, 3);
    // OUTPUT: ran plain <<<1, 2, 0, 0>>>
    plain<<<1, 2>>>(NULL, 3);
    // CHECK: plain_launch(2, 2, 64, 0, 0, {3});
    // OUTPUT-NEXT: ran plain <<<2, 2, 64, 0>>>
    plain<<<2, 2, 64>>>(0, {3});
    // CHECK: plain_launch(dim3{3, 1}, dim3(4, 4), 8, cudaStreamPerThread, 0, counted(3));
    // OUTPUT-NEXT: ran plain <<<3, 4, 8, 2>>>
    plain<<<dim3{3, 1}, dim3(4, 4), 8, cudaStreamPerThread>>>(0, counted(3));
    // CHECK: plain_launch (4, counted(2) , 0, 0, 0, 3);
    // OUTPUT-NEXT: ran plain <<<4, 2, 0, 0>>>
    plain << <4, counted(2) >> > (0, 3);
    // CHECK: plain_launch // what
    // CHECK-NEXT: (5, /* how */
    // CHECK-NEXT: 2, 0, 0, // with
    // CHECK-NEXT: 0, 3);
    // OUTPUT-NEXT: ran plain <<<5, 2, 0, 0>>>
    plain // what
        <<<5, /* how */
           2>>> // with
        (0, 3);
    // OUTPUT-NEXT: 2 evaluations
    printf("%d evaluations\n", evaluations); // stays

    // CHECK: later_launch(6, 1, 0, 0, 0);
    // OUTPUT-NEXT: ran later <<<6, 1, 0, 0>>>
    later<<<6, 1>>>(0);
    // OUTPUT-NEXT: ran in_c <<<7, 1, 0, 0>>>
    // OUTPUT-NEXT: ran in_block <<<8, 1, 0, 0>>>
    // OUTPUT-NEXT: ran bounded <<<9, 1, 0, 0>>>
    in_c<<<7, 1>>>(0), in_block<<<8, 1>>>(0), bounded<<<9, 1>>>(0, 1, 2);
    // CHECK: fill_launch(10, 1, 0, 0, (float *)0);
    // CHECK-NEXT: fill_launch2(11, 1, 0, 0, (int *)0);
    // OUTPUT-NEXT: ran fill <<<10, 1, 0, 0>>>
    // OUTPUT-NEXT: ran fill <<<11, 1, 0, 0>>>
    fill<<<10, 1>>>((float *)0);
    ::fill<<<11, 1>>>((int *)0);
    // OUTPUT-NEXT: ran taken <<<12, 1, 0, 0>>>
    taken<<<12, 1>>>(0);
    // CHECK: bare_launch(13, 1, 0, 0);
    // OUTPUT-NEXT: ran bare <<<13, 1, 0, 0>>>
    bare<<<13, 1>>>();

    // CHECK: ::outer::v1::nested_launch(14, 1, 0, 0, 0, {1, 2});
    // OUTPUT-NEXT: ran outer::v1::nested <<<14, 1, 0, 0>>>
    outer::nested<<<14, 1>>>(0, {1, 2});
    using outer::nested;
    switch (evaluations) {
    // CHECK: case 2: ::outer::v1::nested_launch(15, 1, 0, 0, 0, {});
    // OUTPUT-NEXT: ran outer::v1::nested <<<15, 1, 0, 0>>>
    case 2:nested<<<15, 1>>>(0, {});
    }
    // OUTPUT-NEXT: ran plain <<<16, 1, 0, 0>>>
    [] { plain<<<16, 1>>>(0, 0); }();
    // OUTPUT-NEXT: ran plain <<<20, 1, 0, 0>>>
    Runner().run();
    puts("plain<<<1, 1>>>(0, 0)"); // stays
}

__global__ void later(float *a, int n) { *a = n; } // stays

// CHECK: static inline void plain_launch(dim3 grid, dim3 block, size_t shared, cudaStream_t stream, float *a, int n) {
// CHECK-NEXT: if (!attempt_0(grid, block, shared, stream, a, n))
// CHECK-NEXT: plain<<<grid, block, shared, stream>>>(a, n);
// CHECK: bounded<<<launch_grid, block, shared, launch_stream>>>(a, grid, stream);
// CHECK: namespace outer {
// CHECK-NEXT: inline namespace v1 {
// CHECK-NEXT: namespace {
