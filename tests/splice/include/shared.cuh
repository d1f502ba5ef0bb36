#pragma once

template <typename T> __global__ void clear(T *a) { a[threadIdx.x] = 0; }

// The grid is empty, so that the original runs nothing where there is a GPU.
inline void clear_all(float *a) { clear<<<0, 32>>>(a); }
