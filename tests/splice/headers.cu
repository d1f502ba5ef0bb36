// Kernels and launches in headers. Three objects share an inline function: two honed apart, and one not at all.
// RUN: show $source -Iinclude --no-headers | check UNEDITED
// RUN: show $source -Iinclude -DENTRY=first | check
// RUN: build -c -DENTRY=first -I$out -Iinclude $out/$source -o $out/first.o
// RUN: show $source -Iinclude -DENTRY=second >/dev/null
// RUN: build -c -DENTRY=second -I$out -Iinclude $out/$source -o $out/second.o
// RUN: build -Iinclude -DLINKS $out/first.o $out/second.o $source -o $out/program && $out/program | check OUTPUT
#include <shared.cuh>

// UNEDITED: unchanged clear<float> shared.cuh:3
// UNEDITED-NEXT: remark launch shared.cuh:3: the kernel is declared in a header{{.*}}
// UNEDITED: 1 edited

// CHECK: kernel clear<float> shared.cuh:3
// CHECK-NEXT: launch shared.cuh:6 grid=0,1,1 block=32,1,1
// CHECK: unchanged once::repeated repeated.cuh:1
// CHECK-NEXT: remark launch repeated.cuh:1: the file that declares the kernel is included more than once{{.*}}
// CHECK: 2 edited
// CHECK: file shared.cuh
// CHECK: inline void clear_all(float *a) { clear_launch(0, 32, 0, 0, a); }
#ifndef LINKS
namespace {
namespace once {
#define TYPE int
#include <repeated.cuh>
}
namespace again {
#undef TYPE
#define TYPE float
#include <repeated.cuh>
}
}

// Each object has its own kernel of this name, and must get its own launcher.
static __global__ void own(int *a) { *a = 1; }

void ENTRY(int blocks) {
    own<<<blocks, 1>>>(0);
    clear_all(0);
    once::repeated<<<0, 1>>>(0), again::repeated<<<0, 1>>>(0);
}
#else
void first(int), second(int);

// OUTPUT: ran own <<<1, 1, 0, 0>>>
// OUTPUT-NEXT: ran clear<float> <<<0, 32, 0, 0>>>
// OUTPUT-NEXT: ran own <<<2, 1, 0, 0>>>
// OUTPUT-NEXT: ran clear<float> <<<0, 32, 0, 0>>>
int main() {
    first(1);
    second(2);
    clear_all(0);
}
#endif
