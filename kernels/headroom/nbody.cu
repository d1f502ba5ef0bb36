// Forces between all pairs of bodies. It is bound by arithmetic, so there is little to gain.
#include "workload.h"

__global__ void nbody(float *force, const float *x, const float *y, const float *z, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float fx = 0, fy = 0, fz = 0;
    for (int j = 0; j < n; j++) {
        float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
        float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-3f);
        float cube = inverse * inverse * inverse;
        fx += dx * cube;
        fy += dy * cube;
        fz += dz * cube;
    }
    force[i] = fx;
    force[n + i] = fy;
    force[2 * n + i] = fz;
}

WORKLOAD(nbody) {
    const int n = bench.size(1 << 17);
    float *force = bench.output<float>(3 * n);
    const float *x = bench.input<float>(n), *y = bench.input<float>(n), *z = bench.input<float>(n);
    bench.operations = 18.0 * n * n;
    const dim3 block = ANY_BLOCK(256);
    nbody<<<n / block.x, block>>>(force, x, y, z, n);
}
