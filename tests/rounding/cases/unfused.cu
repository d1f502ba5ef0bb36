// FLAGS: -arch=sm_90 --fmad=false

// CHECK-LABEL: saxpy_honed
// CHECK: y[i] = s * x[i] + y[i];
__global__ void saxpy(float *y, const float *x, float s) {
    int i = threadIdx.x;
    y[i] = s * x[i] + y[i];
}

void launch(float s) {
    saxpy<<<1, 32>>>(nullptr, nullptr, s);
}
