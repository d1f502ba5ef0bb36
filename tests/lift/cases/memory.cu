// Every access is a root, an index and an offset.

// CHECK-LABEL: lifted vectors
// CHECK: const float pair_x = in[(long long)i * 2ll];
// CHECK-NEXT: const float pair_y = in[(long long)i * 2ll + 1ll];
// CHECK-NEXT: const float held = in[i];
// CHECK-NEXT: out[i].x = pair_x;
// CHECK-NEXT: out[i].y = pair_y;
// CHECK-NEXT: out[i].z = held;
// CHECK-NEXT: out[i].w = 0.0f;
__global__ void vectors(float4 *out, const float *in, int i) {
    const float2 pair = __ldg((const float2 *)in + i);
    out[i] = make_float4(pair.x, pair.y, __ldg(&in[i]), 0);
}

__device__ float &scratch(int i) {
    __shared__ float words[32];
    return words[i];
}

// CHECK-LABEL: lifted shared_arrays
// CHECK: __shared__ float total[1];
// CHECK-NEXT: __shared__ float words[32];
// CHECK-NEXT: __shared__ float tile[20];
// CHECK-NEXT: extern __shared__ __align__(16) unsigned char cuhone_dynamic_shared[];
// CHECK-NEXT: double *const reals = (double *)cuhone_dynamic_shared;
// CHECK-NEXT: const float assigned = total[0];
// CHECK-NEXT: words[0] = assigned;
// CHECK-NEXT: tile[(int)threadIdx.y * 5 + (int)threadIdx.x] = assigned;
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: out[0] = reals[1] + (double)*(const int *)((const char *)&reals[0] + 24) + (double)words[1];
__global__ void shared_arrays(double *out) {
    extern __shared__ double reals[];
    extern __shared__ int integers[];
    __shared__ float tile[4][5], total;
    tile[threadIdx.y][threadIdx.x] = scratch(0) = total;
    __syncthreads();
    out[0] = reals[1] + integers[6] + scratch(1);
}

namespace tables {
__constant__ float filter[3][3];
__device__ unsigned counter = 5;
__managed__ int flags[4];
__device__ const int offsets[2] = {1, -1};
} // namespace tables

// CHECK-LABEL: lifted symbols
// CHECK: out[(&::tables::counter)[0]] = ((float *)::tables::filter)[i * 3 + 1] + (float)::tables::flags[i] + (float)::tables::offsets[i] + 32.0f;
__global__ void symbols(float *out, int i) {
    using namespace tables;
    out[counter] = filter[i][1] + flags[i] + offsets[i] + warpSize;
}

// CHECK-LABEL: lifted local_arrays
// CHECK: float sums[32];
// CHECK-NEXT: sums[0] = 1.0f;
// CHECK-NEXT: int element = 1;
// CHECK-NEXT: #pragma unroll
// CHECK-NEXT: for (; element < 32; element += 1)
// CHECK-NEXT:     sums[element] = 0.0f;
// CHECK-NEXT: float4 parts[1];
// CHECK-NEXT: parts[0].x = 0.0f;
// CHECK-NEXT: parts[0].y = 0.0f;
// CHECK-NEXT: parts[0].z = 0.0f;
// CHECK-NEXT: parts[0].w = 0.0f;
// CHECK-NEXT: sums[i] = *(float *)((char *)&parts[0] + i * 4);
// CHECK-NEXT: out[0] = sums[0];
__global__ void local_arrays(float *out, int i) {
    float sums[32] = {1};
    float4 parts = {};
    sums[i] = (&parts.x)[i];
    out[0] = sums[0];
}
