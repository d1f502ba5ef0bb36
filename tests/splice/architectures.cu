// A twin is compiled for every architecture and its launcher for the host, so all passes have to agree.
// RUN: show $source -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 | check

// CHECK: kernel alike {{.*}}
__global__ void alike(int *a) {
#if __CUDA_ARCH__ >= 700
    *a = 1;
#endif
}

// CHECK: unchanged by_architecture {{.*}}
// CHECK-NEXT: remark launch {{.*}}: the kernel differs between sm_80 and sm_90{{.*}}
__global__ void by_architecture(int *a) {
#if __CUDA_ARCH__ >= 900
    a[1] = 1;
#endif
    *a = 1;
}

struct Padded {
#ifdef __CUDA_ARCH__
    int padding;
#endif
    int value;
};

// CHECK-NEXT: unchanged by_layout {{.*}}
// CHECK-NEXT: remark launch {{.*}}: the kernel's declaration, {{.*}} differ between sm_80 and the host{{.*}}
__global__ void by_layout(Padded *a) { a->value = 1; }

// CHECK-NEXT: unchanged by_launch {{.*}}
// CHECK-NEXT: remark launch {{.*}}: the kernel's declaration, {{.*}} differ between sm_80 and the host{{.*}}
__global__ void by_launch(int *a) { *a = 1; }
__global__ void by_launch(float *a);

#ifdef __CUDA_ARCH__
typedef int Element;
#else
typedef float Element;
#define stream "a macro of the host pass"
#endif

// CHECK: #undef stream
int main() {
    alike<<<1, 1>>>(0);
    by_architecture<<<1, 1>>>(0);
    by_layout<<<1, 1>>>(0);
    by_launch<<<1, 1>>>((Element *)0);
}
