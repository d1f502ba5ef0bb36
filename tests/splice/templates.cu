// Kernel templates, and launches in host templates.
// RUN: show $source -std=c++20 --extended-lambda | check
// RUN: build -std=c++20 --extended-lambda $out/$source -o $out/program && $out/program | check OUTPUT
#include <type_traits>

namespace math {
enum class Mode { fast, exact };

// CHECK-DAG: kernel math::scale<float, 4, math::Mode::fast> {{.*}}
// CHECK-DAG: kernel math::scale<double, -2, math::Mode::exact> {{.*}}
// CHECK-DAG: kernel math::scale<long, 4, math::Mode::fast> {{.*}}
// CHECK-DAG: kernel math::scale<short, 4, math::Mode::fast> {{.*}}
template <typename T, int N = 4, Mode = Mode::fast>
__global__ void scale(T *a, T factor = T(1)) {
    a[threadIdx.x] *= factor * N;
}

// CHECK: kernel math::scale<int, 4, math::Mode::fast> templates.cu:[[@LINE+1]]
template <> __global__ void scale(int *a, int factor) { *a = factor; }
} // namespace math

// CHECK-DAG: kernel sum<> {{.*}}
// CHECK-DAG: kernel sum<int, float> {{.*}}
template <typename... Terms> __global__ void sum(float *total, Terms... terms) { *total = sizeof...(terms); }

// CHECK: kernel flagged<true, 3000000000U, float, 0> {{.*}}
template <bool B, unsigned U, typename T, typename std::enable_if<sizeof(T) == 4, int>::type = 0>
__global__ void flagged(T *a) {
    *a = B ? U : 0;
}

// An instantiation that has to stay shares its launch with one that need not.
// CHECK: kernel hold<int> {{.*}}
// CHECK: unchanged hold<...> {{.*}}
// CHECK-NEXT: remark launch {{.*}}: a template argument or parameter type cannot be named{{.*}}
template <typename T> __global__ void hold(int *a, T) { *a = 1; }

// CHECK: unchanged unused {{.*}}
// CHECK-NEXT: remark launch {{.*}}: this file does not instantiate the template{{.*}}
template <typename T> __global__ void unused(T *a) { *a = 1; }

// CHECK: template <typename T, int N = 4, Mode Unnamed3 = Mode::fast> static inline void scale_launch(dim3, dim3, size_t, cudaStream_t, T *a, T factor = T(1)); template <typename T, int N = 4, Mode = Mode::fast>

// CHECK: template <typename T> void run(T *a) { ::math::scale_launch(4, 1, 0, 0, a); }
template <typename T> void run(T *a) { math::scale<<<4, 1>>>(a); }
template void run<long>(long *);

struct Base {
    virtual void run() = 0;
};

template <typename T> struct Derived : Base {
    void run() override;
};

// CHECK: template <typename T> void Derived<T>::run() { ::math::scale_launch<T>(5, 1, 0, 0, nullptr); }
template <typename T> void Derived<T>::run() { math::scale<T><<<5, 1>>>(nullptr); }

// CHECK: template <typename... Terms> void add(Terms... terms) { sum_launch(6, 1, 0, 0, nullptr, terms...); }
template <typename... Terms> void add(Terms... terms) { sum<<<6, 1>>>(nullptr, terms...); }

int main() {
    // OUTPUT: ran math::scale<float, 4, math::Mode::fast> <<<1, 1, 0, 0>>>
    math::scale<<<1, 1>>>((float *)nullptr);
    // CHECK: ::math::scale_launch<double, -2, math::Mode::exact>(2, 1, 0, 0, nullptr, 2);
    // OUTPUT-NEXT: ran math::scale<double, -2, math::Mode::exact> <<<2, 1, 0, 0>>>
    math::scale<double, -2, math::Mode::exact><<<2, 1>>>(nullptr, 2);
    // OUTPUT-NEXT: ran math::scale<int, 4, math::Mode::fast> <<<3, 1, 0, 0>>>
    math::scale<int><<<3, 1>>>(nullptr);
    // OUTPUT-NEXT: ran math::scale<long, 4, math::Mode::fast> <<<4, 1, 0, 0>>>
    run<long>(nullptr);
    // OUTPUT-NEXT: ran math::scale<short, 4, math::Mode::fast> <<<5, 1, 0, 0>>>
    Derived<short> derived;
    static_cast<Base &>(derived).run();
    // OUTPUT-NEXT: ran sum<> <<<6, 1, 0, 0>>>
    // OUTPUT-NEXT: ran sum<int, float> <<<6, 1, 0, 0>>>
    add();
    add(1, 2.0f);
    // OUTPUT-NEXT: ran flagged<true, 3000000000U, float, 0> <<<7, 1, 0, 0>>>
    flagged<true, 3000000000U><<<7, 1>>>((float *)nullptr);

    // CHECK: const auto generic = [](auto value) { hold_launch(0, 1, 0, 0, nullptr, value); };
    const auto generic = [](auto value) { hold<<<0, 1>>>(nullptr, value); };
    // OUTPUT-NEXT: ran hold<int> <<<0, 1, 0, 0>>>
    // OUTPUT-NOT: {{.+}}
    generic(1);
    generic([] __device__ {});
}
