// The assignment step of k-means: the nearest centre of each point.
#include "workload.h"

__global__ void kmeans(float *label, const float *points, const float *centres, int n, int k,
                       int dimensions) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int nearest = 0;
    float least = 1e30f;
    for (int centre = 0; centre < k; centre++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
            float difference = points[d * n + i] - centres[centre * dimensions + d];
            distance += difference * difference;
        }
        if (distance < least) {
            least = distance;
            nearest = centre;
        }
    }
    label[i] = nearest;
}

WORKLOAD(kmeans) {
    const int n = bench.size(1 << 20), k = bench.size(64), dimensions = bench.size(32);
    float *label = bench.output<float>(n);
    const float *points = bench.input<float>(n * dimensions), *centres = bench.input<float>(k * dimensions);
    bench.operations = 3.0 * n * k * dimensions;
    const dim3 block = ANY_BLOCK(256);
    kmeans<<<n / block.x, block>>>(label, points, centres, n, k, dimensions);
}
