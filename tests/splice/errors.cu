// An error costs only the kernels that it could touch.
// RUN: show $source | check
// RUN: show $source -DUNBOUNDED | check UNBOUNDED
// RUN: show $source -DFATAL | check FATAL
// RUN: show missing.cu | check MISSING

// MISSING: fault parse missing.cu:1: the file cannot be read

#ifdef FATAL
// FATAL: fault parse errors.cu:[[@LINE+2]]: clang cannot parse the file: errors.cu:[[@LINE+2]]: 'missing.h' file not found
// FATAL-NOT: {{.+}}
#include "missing.h"
#endif

#ifdef UNBOUNDED
// UNBOUNDED-NOT: {{^}}kernel {{.*}}
// UNBOUNDED: 0 edited
#error "nothing is known about what this was to prevent"
#endif

// CHECK: remark parse {{.*}}: clang finds {{[0-9]+}} errors, {{.*}}
void broken_host() { undeclared(); }
Unknown unrelated;

// CHECK: kernel sound {{.*}}
__global__ void sound(int *a) { *a = 1; }

// CHECK: unchanged broken_body {{.*}}
// CHECK-NEXT: remark parse {{.*}}: clang rejects code that the kernel may depend on: errors.cu:[[@LINE+1]]: {{.*}}
__global__ void broken_body(int *a) { a[0] = 1; a[1] = undeclared; }

// CHECK-NEXT: unchanged broken_callee {{.*}}
// CHECK-NEXT: remark parse {{.*}}: clang rejects code that the kernel may depend on: errors.cu:[[@LINE+1]]: {{.*}}
__device__ void callee(int *a) { undeclared(a); }
__global__ void broken_callee(int *a) { callee(a); }

// clang drops this kernel's second statement, and does not complain there.
// CHECK-NEXT: unchanged broken_variable {{.*}}
// CHECK-NEXT: remark parse {{.*}}: clang rejects code that the kernel may depend on: errors.cu:[[@LINE+1]]: {{.*}}
__device__ Unknown setting;
__global__ void broken_variable(int *a) { a[0] = 1; a[1] = setting; }

// CHECK-NEXT: unchanged broken_constant {{.*}}
// CHECK-NEXT: remark parse {{.*}}: clang rejects code that the kernel may depend on: errors.cu:[[@LINE+1]]: {{.*}}
typedef Unknown Wide;
const int width = sizeof(Wide);
__global__ void broken_constant(int *a) { *a = width; }

int main() {
    undeclared();
    // CHECK: sound_launch(1, 1, 0, 0, 0);
    sound<<<1, 1>>>(0);
    broken_body<<<1, 1>>>(0);
    broken_callee<<<1, 1>>>(0);
    broken_variable<<<1, 1>>>(0);
    broken_constant<<<1, 1>>>(0);
}
