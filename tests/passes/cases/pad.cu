// The pass `pad`. Rule numbers are those of passes/transform/pad.c.

// Only the array that is read by columns grows.
// RUN: turns pad pad.row=128
// CHECK-LABEL: == turns pad
// CHECK-DAG: __shared__ {{.*}}float tile[1056];
// CHECK-DAG: __shared__ float line[32];
// CHECK: tile[x + y * 33 + (x >> 5)] =
// CHECK: tile[x * 33 + y + (y >> 5)] + line[x]
// CHECK: applied pad at [[@LINE+4]]: `tile` has a gap of 4 bytes after every 128
__global__ void turns(float *a) {
    __shared__ float tile[32][32], line[32];
    int x = threadIdx.x, y = threadIdx.y, i = blockIdx.x * 1024 + y * 32 + x;
    tile[y][x] = a[i];
    if (y == 0)
        line[x] = a[i];
    __syncthreads();
    a[i] = tile[x][y] + line[x];
}

// The launch gets more dynamic shared memory, if there is room.
// RUN: reverses guard pad.row=128
// CHECK-LABEL: == reverses guard
// CHECK: cuhone::at_least({{.*}}49152{{.*}}shared_bytes
// CHECK: derived[0] = {{.*}}shared_bytes{{.*}}127{{.*}}128{{.*}}8
__global__ void reverses(float2 *a) {
    extern __shared__ float2 s[];
    int t = threadIdx.x;
    s[__brev(t) >> 24] = a[blockIdx.x * 256 + t];
    __syncthreads();
    a[blockIdx.x * 256 + t] = s[t];
}

// RUN: refuses pad pad.row=128
// CHECK-LABEL: == refuses pad
// CHECK: missed pad (1) at [[@LINE+6]]: `odd` is not padded
// CHECK: missed pad (2) at [[@LINE+6]]: `full` is not padded
__global__ void refuses(float *a) {
    __shared__ float3 odd[64];
    __shared__ float full[12000];
    int t = threadIdx.x;
    odd[2 * t].x = a[t];
    full[32 * t] = a[t];
    __syncthreads();
    a[t] = odd[62 - 2 * t].x + full[992 - 32 * t];
}

void launch(float *a, float2 *b, int n) {
    turns<<<n, dim3(32, 32)>>>(a);
    reverses<<<n, 256, n>>>(b);
    refuses<<<1, 32>>>(a);
}
