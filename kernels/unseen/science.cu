// Steps of simulations and solvers.
#include "workload.h"

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

__global__ void price_options(float *calls, const float *spot, const float *strike, const float *years,
                              int n) {
    int i = X;
    if (i >= n)
        return;
    float spread = 0.3f * sqrtf(years[i] + 0.1f);
    float high = (logf((spot[i] + 1) / (strike[i] + 1)) + 0.065f * years[i]) / spread;
    calls[i] = spot[i] * normcdff(high) - strike[i] * expf(-0.02f * years[i]) * normcdff(high - spread);
}

WORKLOAD(price_options) {
    const int n = bench.size(1 << 24);
    float *calls = bench.output<float>(n);
    const float *spot = bench.input<float>(n), *strike = bench.input<float>(n),
                *years = bench.input<float>(n);
    price_options<<<cover(n, 128), 128>>>(calls, spot, strike, years, n);
}

__global__ void wave(float *next, const float *now, const float *before, const float *speed, int nx, int ny) {
    int x = X, y = Y, i = y * nx + x;
    if (x < 2 || y < 2 || x >= nx - 2 || y >= ny - 2)
        return;
    float near = now[i - 1] + now[i + 1] + now[i - nx] + now[i + nx];
    float far = now[i - 2] + now[i + 2] + now[i - 2 * nx] + now[i + 2 * nx];
    next[i] = 2 * now[i] - before[i] + speed[i] * (1.3333f * near - 0.0833f * far - 5 * now[i]);
}

WORKLOAD(wave) {
    const int nx = bench.size(6000), ny = bench.size(5000);
    float *next = bench.output<float>(nx * ny);
    const float *now = bench.input<float>(nx * ny), *before = bench.input<float>(nx * ny),
                *speed = bench.input<float>(nx * ny);
    wave<<<dim3(cover(nx, 32), cover(ny, 8)), dim3(32, 8)>>>(next, now, before, speed, nx, ny);
}

__global__ void transposed_product(double *y, const double *a, const double *x, int rows, int columns) {
    int column = X;
    if (column < columns) {
        y[column] = 0;
        for (int row = 0; row < rows; row++)
            y[column] += a[row * columns + column] * x[row];
    }
}

WORKLOAD(transposed_product) {
    const int rows = bench.size(2000), columns = bench.size(20000);
    double *y = bench.output<double>(columns);
    const double *a = bench.input<double>(rows * columns), *x = bench.input<double>(rows);
    transposed_product<<<cover(columns, 256), 256>>>(y, a, x, rows, columns);
}

__global__ void covariance(float *out, const float *samples, int count, int features) {
    int i = X, j = Y;
    if (i < features && j < features) {
        float sum = 0;
        for (int k = 0; k < count; k++)
            sum += samples[k * features + i] * samples[k * features + j];
        out[i * features + j] = sum / (count - 1);
    }
}

WORKLOAD(covariance) {
    const int count = bench.size(2000), features = bench.size(1500);
    float *out = bench.output<float>(features * features);
    bench.operations = 2.0 * count * features * features;
    covariance<<<dim3(cover(features, 16), cover(features, 16)), dim3(16, 16)>>>(
        out, bench.input<float>(count * features), count, features);
}

__global__ void city_block_distances(float *out, const float *a, const float *b, int m, int n, int depth) {
    int j = X, i = Y;
    if (i >= m || j >= n)
        return;
    float sum = 0;
    for (int d = 0; d < depth; d++)
        sum += fabsf(a[i * depth + d] - b[j * depth + d]);
    out[i * n + j] = sum;
}

WORKLOAD(city_block_distances) {
    const int m = bench.size(3000), n = bench.size(4000), depth = bench.size(128);
    float *out = bench.output<float>(m * n);
    const float *a = bench.input<float>(m * depth), *b = bench.input<float>(n * depth);
    bench.operations = 4.0 * m * n * depth;
    city_block_distances<<<dim3(cover(n, 32), cover(m, 8)), dim3(32, 8)>>>(out, a, b, m, n, depth);
}

__global__ void horner(double *y, const double *x, const double *coefficients, int degree, int n) {
    int i = X;
    if (i < n) {
        double value = 0;
        for (int k = 0; k <= degree; k++)
            value = value * x[i] + coefficients[k];
        y[i] = value;
    }
}

WORKLOAD(horner) {
    const int n = bench.size(1 << 23), degree = bench.size(100);
    double *y = bench.output<double>(n);
    const double *x = bench.input<double>(n), *coefficients = bench.input<double>(degree + 1);
    bench.operations = 2.0 * n * degree;
    bench.double_precision = true;
    horner<<<cover(n, 256), 256>>>(y, x, coefficients, degree, n);
}

__global__ void relax_paths(int *next, const int *lengths, int via, int n) {
    int j = X, i = Y;
    if (i < n && j < n)
        next[i * n + j] = min(lengths[i * n + j], lengths[i * n + via] + lengths[via * n + j]);
}

WORKLOAD(relax_paths) {
    const int n = bench.size(6000);
    int *next = bench.output<int>(n * n);
    relax_paths<<<dim3(cover(n, 32), cover(n, 32)), dim3(32, 32)>>>(next, bench.input<int>(n * n),
                                                                    bench.size(17), n);
}

struct Particle {
    float x, y, z, vx, vy, vz;
};

__global__ void push(Particle *particles, float step, int n) {
    int i = X;
    if (i < n) {
        Particle &p = particles[i];
        p.vz -= 9.8f * step;
        p.x += p.vx * step;
        p.y += p.vy * step;
        p.z += p.vz * step;
    }
}

WORKLOAD(push) {
    const int n = bench.size(8000000);
    push<<<cover(n, 256), 256>>>(bench.updated<Particle, float>(n), 1e-3f, n);
}

__global__ void collatz(int *steps, const int *seeds, int n) {
    int i = X;
    if (i >= n)
        return;
    int count = 0;
    for (unsigned value = seeds[i] + i % 4096 + 1; value != 1; count++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    steps[i] = count;
}

WORKLOAD(collatz) {
    const int n = bench.size(1 << 22);
    int *steps = bench.output<int>(n);
    collatz<<<cover(n, 256), 256>>>(steps, bench.input<int>(n), n);
}
