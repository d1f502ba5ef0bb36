// Pointers that overlap, coincide, share a pool, are misaligned or hide in structs and symbols.
// The tests that remove checks from the guard use this case.
//
// RECIPE:
// RECIPE: --set coarsen.x=4 --set vectorize.bytes=16 => promote vectorize
// RECIPE: --set coarsen.x=1 --set unroll.factor=4 --set prefetch.distance=2 => promote unroll
#include "scenario.h"

constexpr int N = 520, ROWS = 9, THREADS = 128, BLOCKS = cover(N, THREADS);

// A thread stays in its own column, so it does not race even if `sums` is one of the rows.
__global__ void add_rows(float *sums, const float *matrix, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < columns)
        for (int row = 0; row < rows; row++)
            sums[column] += matrix[row * columns + column];
}

SCENARIO(accumulator_among_its_inputs) {
    for (const int row : {0, 4, ROWS - 1}) {
        float *matrix = input<float>(ROWS * N);
        add_rows<<<BLOCKS, THREADS>>>(matrix + row * N, matrix, ROWS, N);
        EXPECT("overlap");
    }
}

SCENARIO(accumulator_beside_its_inputs) {
    float *pool = input<float>((ROWS + 1) * N);
    add_rows<<<BLOCKS, THREADS>>>(pool + ROWS * N, pool, ROWS, N);
    add_rows<<<BLOCKS, THREADS>>>(pool, pool + N, ROWS, N);
    EXPECT(TWIN);
}

__global__ void add(float *sum, const float *a, const float *b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] = a[i] + b[i];
}

SCENARIO(in_place) {
    float *a = input<float>(N), *b = input<float>(N);
    add<<<BLOCKS, THREADS>>>(a, a, b, N);
    add<<<BLOCKS, THREADS>>>(b, a, b, N);
    add<<<BLOCKS, THREADS>>>(a, a, a, N);
    EXPECT(TWIN);
}

SCENARIO(inputs_overlap_each_other) {
    const float *in = input<float>(N + 4);
    add<<<BLOCKS, THREADS>>>(output<float>(N), in, in + 4, N);
    EXPECT(TWIN);
}

SCENARIO(slices_of_a_pool) {
    float *pool = input<float>(3 * N);
    add<<<BLOCKS, THREADS>>>(pool + N, pool, pool + 2 * N, N);
    EXPECT(TWIN);
}

SCENARIO(partial_overlap) {
    for (const int shift : {1, 4, N - 4, N - 1}) {
        float *pool = input<float>(N + shift);
        const float *b = input<float>(N);
        add<<<BLOCKS, THREADS>>>(pool + shift, pool, b, N);
        add<<<BLOCKS, THREADS>>>(pool, pool + shift, b, N);
        EXPECT_DESPITE_RACE("overlap");
    }
}

SCENARIO(misaligned_pointers) {
    for (int shifts = 1; shifts < 8; shifts++)
        for (const int shift : {1, 2}) {
            const auto shifted = [&](int bit) {
                return input<float>(N + (shifts & bit ? shift : 0)) + (shifts & bit ? shift : 0);
            };
            float *sum = shifted(1), *a = shifted(2), *b = shifted(4);
            add<<<BLOCKS, THREADS>>>(sum, a, b, N);
            EXPECT(TWIN);
        }
}

__global__ void copy_window(float *out, const float *in, int offset, int pitch, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = in[offset + y * pitch + x];
}

SCENARIO(misaligned_offsets_and_strides) {
    for (const int offset : {0, 1, 4})
        for (const int pitch : {72, 73, 74})
            for (const int width : {64, 66}) {
                const float *in = input<float>(offset + 4 * pitch + width);
                copy_window<<<cover(dim3(width, 5), dim3(32, 4)), dim3(32, 4)>>>(output<float>(5 * width), in,
                                                                                 offset, pitch, width, 5);
                EXPECT(TWIN);
            }
}

// In place, the second load sees the first store.
__global__ void two_results(float *first, float *second, const float *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        first[i] = in[i] + 1;
        second[i] = in[i] * 2;
    }
}

SCENARIO(in_place_where_order_matters) {
    float *a = input<float>(N), *b = input<float>(N);
    two_results<<<BLOCKS, THREADS>>>(a, b, a, N);
    EXPECT(EITHER);
    a = input<float>(N), b = input<float>(N);
    two_results<<<BLOCKS, THREADS>>>(a, a, b, N);
    EXPECT(EITHER);
}

__global__ void narrow(unsigned char *out, const int *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] + 1;
}

SCENARIO(equal_pointers_to_unequal_elements) {
    int *values = input<int>(N);
    narrow<<<BLOCKS, THREADS>>>((unsigned char *)values, values, N);
    EXPECT_DESPITE_RACE("overlap");
}

__global__ void look_up(float *out, const float *table, const int *index, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = table[index[i]];
}

SCENARIO(gather_from_the_output) {
    float *pool = input<float>(N + 128);
    look_up<<<BLOCKS, THREADS>>>(pool + 128, pool, input<int>(N), N);
    EXPECT_DESPITE_RACE(ORIGINAL);
}

struct Table {
    float *sums;
    const float *matrix;
    int rows, columns;
};

__global__ void add_table_rows(Table table) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < table.columns)
        for (int row = 0; row < table.rows; row++)
            table.sums[column] += table.matrix[row * table.columns + column];
}

SCENARIO(pointers_in_a_struct) {
    Table table = {input<float>(N), input<float>(ROWS * N), ROWS, N};
    add_table_rows<<<BLOCKS, THREADS>>>(table);
    EXPECT(TWIN);
    float *matrix = input<float>(ROWS * N);
    table = {matrix + 3 * N, matrix, ROWS, N};
    add_table_rows<<<BLOCKS, THREADS>>>(table);
    EXPECT("overlap");
}

__global__ void add_listed_rows(float *sums, const float *const *rows, int count, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < columns)
        for (int row = 0; row < count; row++)
            sums[column] += rows[row][column];
}

// No guard can see these pointers, so a twin must allow for one of them being `sums`.
SCENARIO(pointers_in_device_memory) {
    float *sums = input<float>(N);
    const float *rows[] = {input<float>(N), sums, input<float>(N), sums};
    void *listed = zeros<const float *>(4);
    cudaMemcpy(listed, rows, sizeof rows, cudaMemcpyHostToDevice);
    add_listed_rows<<<BLOCKS, THREADS>>>(sums, (const float *const *)listed, 4, N);
    cudaMemsetAsync(listed, 0, sizeof rows); // addresses differ between the builds
    EXPECT(EITHER);
}

__device__ float history[ROWS * N];

__global__ void add_history(float *sums, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < columns)
        for (int row = 0; row < ROWS; row++)
            sums[column] += history[row * columns + column];
}

SCENARIO(device_symbols) {
    void *symbol = nullptr;
    cudaGetSymbolAddress(&symbol, history);
    cudaMemcpy(symbol, input<float>(ROWS * N), sizeof history, cudaMemcpyDeviceToDevice);
    add_history<<<BLOCKS, THREADS>>>(input<float>(N), N);
    EXPECT(TWIN);
    add_history<<<BLOCKS, THREADS>>>((float *)symbol + 2 * N, N);
    cudaMemcpy(output<float>(ROWS * N), symbol, sizeof history, cudaMemcpyDeviceToDevice);
    EXPECT("overlap");
}

__global__ void add_strided(float *sums, const float *first, long long stride, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < columns)
        for (int row = 0; row < rows; row++)
            sums[column] += first[row * stride + column];
}

SCENARIO(ranges_that_run_backwards_or_are_huge) {
    float *matrix = input<float>(ROWS * N);
    add_strided<<<BLOCKS, THREADS>>>(matrix + N, matrix + (ROWS - 1) * N, -N, ROWS, N);
    EXPECT(ORIGINAL);
    const float *row = input<float>(N);
    add_strided<<<BLOCKS, THREADS>>>(input<float>(N), row, 0x7fffffffffffffff, 1, N);
    EXPECT(EITHER);
}
