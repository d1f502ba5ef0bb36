// Fields on grids, particles, and triangular matrices.
#include "workload.h"

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define Z (blockIdx.z * blockDim.z + threadIdx.z)

constexpr int TILE = 32, STEPS = 4, CORE = TILE - 2 * STEPS;

// Each step spoils one more ring of the tile's halo, so only its core is stored.
__global__ void heat_steps(float *out, const float *in, const float *power, int width, int height) {
    __shared__ float heat[2][TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int x = blockIdx.x * CORE + tx - STEPS, y = blockIdx.y * CORE + ty - STEPS;
    bool inside = x >= 0 && x < width && y >= 0 && y < height;
    float source = inside ? power[y * width + x] : 0;
    heat[0][ty][tx] = inside ? in[y * width + x] : 0;
    __syncthreads();
    for (int step = 0; step < STEPS; step++) {
        int now = step % 2;
        float value = heat[now][ty][tx];
        if (inside && tx > 0 && tx < TILE - 1 && ty > 0 && ty < TILE - 1) {
            float around =
                heat[now][ty][tx - 1] + heat[now][ty][tx + 1] + heat[now][ty - 1][tx] + heat[now][ty + 1][tx];
            value += 0.2f * (around - 4 * value) + 0.01f * source;
        }
        heat[1 - now][ty][tx] = value;
        __syncthreads();
    }
    if (inside && tx >= STEPS && tx < TILE - STEPS && ty >= STEPS && ty < TILE - STEPS)
        out[y * width + x] = heat[STEPS % 2][ty][tx];
}

WORKLOAD(heat_steps) {
    const int width = bench.size(4096), height = bench.size(4096);
    float *out = bench.output<float>(width * height);
    const float *in = bench.input<float>(width * height), *power = bench.input<float>(width * height);
    heat_steps<<<dim3(cover(width, CORE), cover(height, CORE)), dim3(TILE, TILE)>>>(out, in, power, width,
                                                                                    height);
}

// Half a step of Yee's scheme for Maxwell's equations.
__global__ void magnetic_field(float *hx, float *hy, float *hz, const float *ex, const float *ey,
                               const float *ez, float rate, int nx, int ny, int nz) {
    int x = X, y = Y, z = Z;
    if (x >= nx - 1 || y >= ny - 1 || z >= nz - 1)
        return;
    int plane = nx * ny, i = z * plane + y * nx + x;
    hx[i] += rate * ((ey[i + plane] - ey[i]) - (ez[i + nx] - ez[i]));
    hy[i] += rate * ((ez[i + 1] - ez[i]) - (ex[i + plane] - ex[i]));
    hz[i] += rate * ((ex[i + nx] - ex[i]) - (ey[i + 1] - ey[i]));
}

WORKLOAD(magnetic_field) {
    const int nx = bench.size(300), ny = bench.size(260), nz = bench.size(220), cells = nx * ny * nz;
    float *hx = bench.updated<float>(cells), *hy = bench.updated<float>(cells),
          *hz = bench.updated<float>(cells);
    const float *ex = bench.input<float>(cells), *ey = bench.input<float>(cells),
                *ez = bench.input<float>(cells);
    magnetic_field<<<dim3(cover(nx, 32), cover(ny, 4), cover(nz, 2)), dim3(32, 4, 2)>>>(hx, hy, hz, ex, ey,
                                                                                        ez, 0.5f, nx, ny, nz);
}

// Streams and collides nine populations on a periodic grid.
__global__ void lattice_boltzmann(double *next, const double *now, double omega, int nx, int ny) {
    int x = X, y = Y;
    if (x >= nx || y >= ny)
        return;
    double f[9], density = 0, ux = 0, uy = 0;
    for (int q = 0; q < 9; q++) {
        int cx = q % 3 - 1, cy = q / 3 - 1;
        f[q] = now[(q * ny + (y - cy + ny) % ny) * nx + (x - cx + nx) % nx];
        density += f[q];
        ux += cx * f[q];
        uy += cy * f[q];
    }
    ux /= density;
    uy /= density;
    for (int q = 0; q < 9; q++) {
        int cx = q % 3 - 1, cy = q / 3 - 1;
        double weight = (cx ? 1.0 / 6 : 2.0 / 3) * (cy ? 1.0 / 6 : 2.0 / 3), along = cx * ux + cy * uy;
        double settled = weight * density * (1 + 3 * along + 4.5 * along * along - 1.5 * (ux * ux + uy * uy));
        next[(q * ny + y) * nx + x] = f[q] + omega * (settled - f[q]);
    }
}

WORKLOAD(lattice_boltzmann) {
    const int nx = bench.size(2400), ny = bench.size(1600);
    double *next = bench.output<double>(9 * nx * ny);
    const double *now = bench.input<double>(9 * nx * ny);
    lattice_boltzmann<<<dim3(cover(nx, 64), cover(ny, 2)), dim3(64, 2)>>>(next, now, 1.7, nx, ny);
}

// Wraps a periodic grid of n by n cells in a ring of copies.
__global__ void ghost_cells(float *grid, int n) {
    int i = X + 1, pitch = n + 2;
    if (i <= n) {
        grid[i] = grid[n * pitch + i];
        grid[(n + 1) * pitch + i] = grid[pitch + i];
        grid[i * pitch] = grid[i * pitch + n];
        grid[i * pitch + n + 1] = grid[i * pitch + 1];
    }
}

WORKLOAD(ghost_cells) {
    const int n = bench.size(2000);
    float *grid = bench.updated<float>((n + 2) * (n + 2));
    bench.bytes = 32.0 * n;
    ghost_cells<<<cover(n, 128), 128>>>(grid, n);
}

// Lennard-Jones forces. The list holds each neighbour's distance in the array.
__global__ void neighbour_forces(float4 *forces, const float4 *positions, const int *list, float cutoff,
                                 int neighbours, int n) {
    int i = X;
    if (i >= n)
        return;
    float4 own = positions[i];
    float fx = 0, fy = 0, fz = 0;
    for (int k = 0; k < neighbours; k++) {
        float4 other = positions[(i + 1 + list[k * n + i]) % n];
        float dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
        float squared = dx * dx + dy * dy + dz * dz;
        if (squared < cutoff * cutoff) {
            float inverse = 1 / (squared + 0.01f), sixth = inverse * inverse * inverse;
            float strength = 24 * inverse * sixth * (2 * sixth - 1);
            fx += strength * dx;
            fy += strength * dy;
            fz += strength * dz;
        }
    }
    forces[i] = make_float4(fx, fy, fz, 0);
}

WORKLOAD(neighbour_forces) {
    const int n = bench.size(1000000), neighbours = bench.size(48);
    float4 *forces = bench.output<float4, float>(n);
    const float4 *positions = bench.input<float4, float>(n);
    const int *list = bench.input<int>(neighbours * n);
    neighbour_forces<<<cover(n, 128), 128>>>(forces, positions, list, 0.8f, neighbours, n);
}

__device__ double bilinear(const double *nodes, double x, double y, int cells) {
    int column = min(int(x * cells), cells - 1), row = min(int(y * cells), cells - 1);
    double s = x * cells - column, t = y * cells - row;
    const double *low = nodes + row * (cells + 1) + column, *high = low + cells + 1;
    return (1 - t) * ((1 - s) * low[0] + s * low[1]) + t * ((1 - s) * high[0] + s * high[1]);
}

// Carries particles along a flow in the periodic unit square.
__global__ void advect_tracers(double *x, double *y, const double *u, const double *v, double step, int cells,
                               int n) {
    int i = X;
    if (i < n) {
        double new_x = x[i] + step * bilinear(u, x[i], y[i], cells);
        double new_y = y[i] + step * bilinear(v, x[i], y[i], cells);
        x[i] = new_x - floor(new_x);
        y[i] = new_y - floor(new_y);
    }
}

WORKLOAD(advect_tracers) {
    const int n = bench.size(5000000), cells = bench.size(256), nodes = (cells + 1) * (cells + 1);
    double *x = bench.updated<double>(n), *y = bench.updated<double>(n);
    const double *u = bench.input<double>(nodes), *v = bench.input<double>(nodes);
    advect_tracers<<<cover(n, 256), 256>>>(x, y, u, v, 1e-5, cells, n);
}

// A thread factors one small matrix, plus `shift` on its diagonal. The batch is the fastest axis.
__global__ void cholesky_batch(double *l, const double *a, double shift, int order, int count) {
    int m = X;
    if (m >= count)
        return;
    for (int i = 0; i < order; i++)
        for (int j = 0; j <= i; j++) {
            double sum = a[(i * order + j) * count + m];
            for (int k = 0; k < j; k++)
                sum -= l[(i * order + k) * count + m] * l[(j * order + k) * count + m];
            if (i == j)
                l[(i * order + j) * count + m] = sqrt(sum + shift);
            else
                l[(i * order + j) * count + m] = sum / l[(j * order + j) * count + m];
        }
}

WORKLOAD(cholesky_batch) {
    const int order = bench.size(10), count = bench.size(300000);
    double *l = bench.output<double>(order * order * count);
    const double *a = bench.input<double>(order * order * count);
    bench.bytes = 8.0 * order * (order + 1) * count;
    cholesky_batch<<<cover(count, 128), 128>>>(l, a, order, order, count);
}
