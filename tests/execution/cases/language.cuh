// Kernels and a launch in a header, for language.cu.
#pragma once

namespace library {

template <class T> __global__ void square(T *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] *= values[i];
}

template <class T> inline void square_all(T *values, int n) {
    square<<<(n + 63) / 64, 64>>>(values, n);
}

} // namespace library
