// Streams packets through the GPU, and writes a verdict for each. The kernels are plain: cuhone optimises
// them.
#include "packet.h"

#include <cuda_runtime.h>
#include <cuhone/stream.h>
#include <fcntl.h>
#include <float.h>
#include <stdio.h>
#include <unistd.h>

constexpr int BLOCK = 256;
constexpr int LANDMARKS = CLUSTERS + SURVEY; // the centres, and then the survey

__global__ void adopt_survey(float *landmarks, uint8_t *conditions, const Packet *packets) {
    int s = blockIdx.x, r = threadIdx.x;
    landmarks[(CLUSTERS + s) * READINGS + r] = packets[s].readings[r];
    if (s < CLUSTERS)
        landmarks[s * READINGS + r] = packets[s].readings[r];
    if (r == 0)
        conditions[s] = packets[s].condition;
}

// One row of all packets for each reading.
__global__ void unpack(float *readings, const Packet *packets, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        for (int r = 0; r < READINGS; r++)
            readings[r * n + i] = packets[i].readings[r];
}

__global__ void measure_distances(float *distances, const float *readings, const float *landmarks, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, l = blockIdx.y;
    if (i >= n)
        return;
    float distance = 0;
    for (int r = 0; r < READINGS; r++) {
        float difference = readings[r * n + i] - landmarks[l * READINGS + r];
        distance += difference * difference;
    }
    distances[l * n + i] = distance;
}

__global__ void assign_clusters(Verdict *verdicts, const float *distances, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int nearest = 0;
    float least = FLT_MAX;
    for (int c = 0; c < CLUSTERS; c++)
        if (distances[c * n + i] < least) {
            least = distances[c * n + i];
            nearest = c;
        }
    verdicts[i].cluster = nearest;
}

__global__ void classify(Verdict *verdicts, const float *distances, const uint8_t *conditions, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float near = FLT_MAX, middle = FLT_MAX, far = FLT_MAX;
    int first = 0, second = 0, third = 0;
    for (int s = 0; s < SURVEY; s++) {
        float distance = distances[(CLUSTERS + s) * n + i];
        if (distance < near) {
            far = middle, middle = near, near = distance;
            third = second, second = first, first = conditions[s];
        } else if (distance < middle) {
            far = middle, middle = distance;
            third = second, second = conditions[s];
        } else if (distance < far) {
            far = distance;
            third = conditions[s];
        }
    }
    verdicts[i].condition = second == third ? second : first;
}

__global__ void sum_clusters(int *sums, int *counts, const Packet *packets, const Verdict *verdicts, int n) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j >= n * READINGS)
        return;
    int i = j / READINGS, r = j % READINGS, c = verdicts[i].cluster;
    atomicAdd(&sums[c * READINGS + r], (int)packets[i].readings[r]);
    if (r == 0)
        atomicAdd(&counts[c], 1);
}

// The centre of an empty cluster stays where it is.
__global__ void move_centres(float *landmarks, const int *sums, const int *counts) {
    int c = blockIdx.x, j = c * READINGS + threadIdx.x;
    if (counts[c] > 0)
        landmarks[j] = (sums[j] + counts[c] / 2) / counts[c];
}

// Device memory. The landmarks and the conditions last from batch to batch.
struct State {
    float *landmarks, *readings, *distances;
    uint8_t *conditions;
    int *sums, *counts;
};

template <class T> static bool allocate(T **array, size_t count) {
    return cudaMalloc((void **)array, count * sizeof(T)) == cudaSuccess;
}

static bool allocate_state(State *state) {
    return allocate(&state->landmarks, LANDMARKS * READINGS) && allocate(&state->conditions, SURVEY) &&
           allocate(&state->readings, READINGS * BATCH_PACKETS) &&
           allocate(&state->distances, LANDMARKS * BATCH_PACKETS) &&
           allocate(&state->sums, CLUSTERS * READINGS) && allocate(&state->counts, CLUSTERS);
}

static bool fail(CuhoneError *error, const char *message) {
    snprintf(error->message, sizeof error->message, "%s", message);
    return false;
}

static bool launch_batch(void *context, CuhoneChunk *chunk, CuhoneError *error) {
    const State &state = *(const State *)context;
    const Packet *packets = (const Packet *)chunk->input;
    Verdict *verdicts = (Verdict *)chunk->output;
    const int n = chunk->input_bytes / sizeof(Packet), blocks = (n + BLOCK - 1) / BLOCK;
    const cudaStream_t stream = chunk->stream;
    if (chunk->index == 0) {
        if (n < SURVEY)
            return fail(error, "the input ends within its survey");
        adopt_survey<<<SURVEY, READINGS, 0, stream>>>(state.landmarks, state.conditions, packets);
    }
    unpack<<<blocks, BLOCK, 0, stream>>>(state.readings, packets, n);
    measure_distances<<<dim3(blocks, LANDMARKS), BLOCK, 0, stream>>>(state.distances, state.readings,
                                                                     state.landmarks, n);
    assign_clusters<<<blocks, BLOCK, 0, stream>>>(verdicts, state.distances, n);
    classify<<<blocks, BLOCK, 0, stream>>>(verdicts, state.distances, state.conditions, n);

    cudaMemsetAsync(state.sums, 0, CLUSTERS * READINGS * sizeof(int), stream);
    cudaMemsetAsync(state.counts, 0, CLUSTERS * sizeof(int), stream);
    sum_clusters<<<blocks * READINGS, BLOCK, 0, stream>>>(state.sums, state.counts, packets, verdicts, n);
    move_centres<<<CLUSTERS, READINGS, 0, stream>>>(state.landmarks, state.sums, state.counts);

    chunk->output_bytes = n * sizeof(Verdict);
    const cudaError_t status = cudaGetLastError();
    return status == cudaSuccess || fail(error, cudaGetErrorName(status));
}

static bool analyse(int input, int output, CuhoneError *error) {
    State state;
    if (!allocate_state(&state))
        return fail(error, cudaGetErrorName(cudaGetLastError()));
    CuhoneStreamOptions options = {sizeof options, launch_batch};
    options.context = &state;
    options.record_bytes = sizeof(Packet);
    options.chunk_bytes = BATCH_PACKETS * sizeof(Packet);
    options.output_bytes = BATCH_PACKETS * sizeof(Verdict);

    CuhoneStream *stream = cuhone_open_stream(&options, error);
    const bool is_done = stream && cuhone_run_stream(stream, input, output, error);
    if (is_done) {
        const CuhoneStreamTotals *totals = cuhone_stream_totals(stream);
        printf("analysed %zu packets in %.3f s, at %.0f MB/s\n", size_t(totals->input_bytes / sizeof(Packet)),
               totals->seconds, totals->input_bytes / totals->seconds / 1e6);
    }
    cuhone_close_stream(stream);
    return is_done;
}

int main(int count, char **words) {
    if (count != 3) {
        fputs("Usage: analyse PACKETS VERDICTS\n", stderr);
        return 2;
    }
    const int input = open(words[1], O_RDONLY);
    const int output = input < 0 ? -1 : open(words[2], O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (output < 0) {
        perror(words[input < 0 ? 1 : 2]);
        return 1;
    }
    CuhoneError error;
    if (!analyse(input, output, &error)) {
        fprintf(stderr, "analyse: %s: %s\n", words[1], error.message);
        return 1;
    }
    if (close(output) != 0) {
        perror(words[2]);
        return 1;
    }
    return 0;
}
