// Reductions with one thread for each row or column.
#include "workload.h"

__global__ void row_norm(const float *matrix, float *norm, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    const float *values = matrix + (size_t)row * columns;
    float squares = 0;
    for (int i = 0; i < columns; i++)
        squares += values[i] * values[i];
    norm[row] = sqrtf(squares);
}

WORKLOAD(row_norm_odd) {
    const int rows = bench.size(30011), columns = bench.size(4099);
    const float *matrix = bench.input<float>(rows * columns);
    float *norm = bench.output<float>(rows);
    const dim3 block = ANY_BLOCK(128);
    row_norm<<<cover(rows, block.x), block>>>(matrix, norm, rows, columns);
}

__global__ void row_argmax(int *best, const float *scores, int rows, int classes) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        int winner = 0;
        float highest = scores[row * classes];
        for (int i = 1; i < classes; i++)
            if (scores[row * classes + i] > highest) {
                highest = scores[row * classes + i];
                winner = i;
            }
        best[row] = winner;
    }
}

WORKLOAD(row_argmax_odd) {
    const int rows = bench.size(100003), classes = bench.size(1000);
    int *best = bench.output<int>(rows);
    const float *scores = bench.input<float>(rows * classes);
    const dim3 block = ANY_BLOCK(256);
    row_argmax<<<cover(rows, block.x), block>>>(best, scores, rows, classes);
}

__global__ void softmax(float *out, const float *in, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        const float *x = in + row * columns;
        float *y = out + row * columns;
        float highest = -1e30f;
        for (int i = 0; i < columns; i++)
            highest = fmaxf(highest, x[i]);
        float total = 0;
        for (int i = 0; i < columns; i++) {
            y[i] = expf(x[i] - highest);
            total += y[i];
        }
        for (int i = 0; i < columns; i++)
            y[i] /= total;
    }
}

WORKLOAD(row_softmax) {
    const int rows = bench.size(65536), columns = bench.size(1024);
    float *out = bench.output<float>(rows * columns);
    const float *in = bench.input<float>(rows * columns);
    const dim3 block = ANY_BLOCK(256);
    softmax<<<cover(rows, block.x), block>>>(out, in, rows, columns);
}

__global__ void layer_norm(float *out, const float *in, const float *gain, int tokens, int width) {
    int token = blockIdx.x * blockDim.x + threadIdx.x;
    if (token >= tokens)
        return;
    float mean = 0, variance = 0;
    for (int i = 0; i < width; i++)
        mean += in[token * width + i];
    mean /= width;
    for (int i = 0; i < width; i++) {
        float centred = in[token * width + i] - mean;
        variance += centred * centred;
    }
    float scale = rsqrtf(variance / width + 1e-5f);
    for (int i = 0; i < width; i++)
        out[token * width + i] = (in[token * width + i] - mean) * scale * gain[i];
}

WORKLOAD(row_layer_norm) {
    const int tokens = bench.size(65536), width = bench.size(768);
    float *out = bench.output<float>(tokens * width);
    const float *in = bench.input<float>(tokens * width), *gain = bench.input<float>(width);
    const dim3 block = ANY_BLOCK(128);
    layer_norm<<<cover(tokens, block.x), block>>>(out, in, gain, tokens, width);
}

__global__ void column_mean(double *mean, const double *samples, int count, int features) {
    int feature = blockIdx.x * blockDim.x + threadIdx.x;
    if (feature < features) {
        mean[feature] = 0.0;
        for (int sample = 0; sample < count; sample++)
            mean[feature] += samples[sample * features + feature];
        mean[feature] /= count;
    }
}

WORKLOAD(column_mean_odd) {
    const int count = bench.size(5003), features = bench.size(12007);
    double *mean = bench.output<double>(features);
    const double *samples = bench.input<double>(count * features);
    const dim3 block = ANY_BLOCK(256);
    column_mean<<<cover(features, block.x), block>>>(mean, samples, count, features);
}

__global__ void column_range(float *low, float *high, const float *table, unsigned rows, unsigned columns) {
    const unsigned column = threadIdx.x + blockDim.x * blockIdx.x;
    if (column >= columns)
        return;
    float least = table[column], most = least;
    unsigned row = 1;
    while (row < rows) {
        const float value = table[row * columns + column];
        least = fminf(least, value);
        most = fmaxf(most, value);
        ++row;
    }
    low[column] = least;
    high[column] = most;
}

WORKLOAD(column_range) {
    const int rows = bench.size(4096), columns = bench.size(32768);
    float *low = bench.output<float>(columns), *high = bench.output<float>(columns);
    const float *table = bench.input<float>(rows * columns);
    const dim3 block = ANY_BLOCK(256);
    column_range<<<cover(columns, block.x), block>>>(low, high, table, rows, columns);
}

__global__ void forward_sweep(float *x, const float *lower, int systems, int length) {
    int system = blockIdx.x * blockDim.x + threadIdx.x;
    if (system < systems)
        for (int i = 1; i < length; i++)
            x[i * systems + system] -= lower[i * systems + system] * x[(i - 1) * systems + system];
}

WORKLOAD(forward_sweep) {
    const int systems = bench.size(100000), length = bench.size(256);
    float *x = bench.updated<float>(systems * length);
    forward_sweep<<<cover(systems, 128), 128>>>(x, bench.input<float>(systems * length), systems, length);
}

// Draws from a distribution by walking along its cumulative weights.
__global__ void draw(int *picks, const float *weights, const float *targets, int count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int pick = n - 1;
    for (int k = 0; k < n; k++)
        if (weights[k] + k >= targets[i] * n) {
            pick = k;
            break;
        }
    picks[i] = pick;
}

WORKLOAD(linear_search) {
    const int count = bench.size(1 << 18), n = bench.size(4096);
    int *picks = bench.output<int>(count);
    const float *weights = bench.input<float>(n), *targets = bench.input<float>(count);
    draw<<<cover(count, 256), 256>>>(picks, weights, targets, count, n);
}
