// An ordinary CUDA program: one layer of a neural network, as a matrix product and an activation.
// It prints the time of a pass and a checksum of the result's bits.
#include <stdio.h>
#include <stdlib.h>

__global__ void multiply(float *c, const float *a, const float *b, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column < n) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = sum;
    }
}

__global__ void activate(float *out, const float *in, float slope, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = in[i] > 0 ? in[i] : slope * in[i];
}

static void check(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "example: %s\n", cudaGetErrorString(error));
        exit(1);
    }
}

static float *random_matrix(float *staging, int count) {
    for (int i = 0; i < count; i++)
        staging[i] = (float)(rand() % 2001 - 1000) / 1000;
    float *matrix;
    check(cudaMalloc(&matrix, count * sizeof(float)));
    check(cudaMemcpy(matrix, staging, count * sizeof(float), cudaMemcpyHostToDevice));
    return matrix;
}

static void forward(float *out, float *product, const float *in, const float *weights, int n) {
    dim3 block(16, 16), grid((n + 15) / 16, (n + 15) / 16);
    multiply<<<grid, block>>>(product, in, weights, n);
    activate<<<(n * n + 255) / 256, 256>>>(out, product, 0.01f, n * n);
    check(cudaGetLastError());
}

// FNV-1a.
static unsigned long long checksum(const void *data, size_t size) {
    unsigned long long hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
    return hash;
}

int main() {
    const int n = 2048, passes = 10;
    float *staging;
    check(cudaMallocHost(&staging, n * n * sizeof(float)));
    float *in = random_matrix(staging, n * n), *weights = random_matrix(staging, n * n);
    float *product = random_matrix(staging, n * n), *out = random_matrix(staging, n * n);

    cudaEvent_t start, stop;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    forward(out, product, in, weights, n); // the first launch also loads the kernels
    check(cudaEventRecord(start));
    for (int pass = 0; pass < passes; pass++)
        forward(out, product, in, weights, n);
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));

    float ms;
    check(cudaEventElapsedTime(&ms, start, stop));
    check(cudaMemcpy(staging, out, n * n * sizeof(float), cudaMemcpyDeviceToHost));
    printf("time_ms %.3f checksum %016llx\n", ms / passes, checksum(staging, n * n * sizeof(float)));
    return 0;
}
