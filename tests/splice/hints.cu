// Constants that reach launches. 0 stands for a shape that is not known, and unknown arguments are left out.
// RUN: show $source | check
#include <algorithm>
#include <math.h>
#include <stdlib.h>

struct Size {
    int width, height;
};

__global__ void k(int *a, int n) { a[threadIdx.x] = n; }

#define TILE 16
const int rows = 1000;
int columns = 512;
int set_once, from_input = 64;

static int divide_up(int a, int b) { return (a + b - 1) / b; }
static dim3 square(int side) {
    dim3 shape(side, side);
    return shape;
}
static void change(int &value) { value++; }
static void inspect(const int &) {}

void constants() {
    // CHECK: launch hints.cu:[[@LINE+1]] grid=4,1,1 block=256,1,1 n=1024
    k<<<4, 256>>>(0, 1 << 10);
    dim3 block(TILE, TILE / 2), grid((size_t)ceil((float)rows / block.x), divide_up(columns, block.y));
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=63,64,1 block=16,8,1 n=1000
    k<<<grid, block>>>(0, rows);
    dim3 members;
    members.x = 32;
    members.z = 2;
    members.x *= 2;
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=8,8,1 block=64,1,2 n=512
    k<<<square(8), members>>>(0, std::min(columns, rows));
    grid = dim3(3, 2);
    const Size size = {640, 480};
    const dim3 copy = {128, 2};
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=3,2,1 block=128,2,1 n=480
    k<<<grid, copy>>>(0, size.height);
    int seen = 5;
    inspect(seen);
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=5,1,1 block=96,1,1 n=-1
    k<<<seen, set_once>>>(0, seen > 4 ? -1 : 1);
}

void counted() {
    for (int n = 256; n < 4096; n *= 2)
        // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=0,1,1 block=32,1,1
        k<<<n / 32, 32>>>(0, n);
}

void same_everywhere(int n, int threads = 128) {
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=8,1,1 block=128,1,1 n=1000
    k<<<divide_up(n, threads), threads>>>(0, n);
}

void differing(int n, int threads) {
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=0,1,1 block=64,1,1
    k<<<divide_up(n, threads), threads>>>(0, n);
}

void uncalled(dim3 grid, int n) {
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=0,0,0 block=32,1,1
    k<<<grid, 32>>>(0, n);
}

void recursive(int n) {
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=1,1,1 block=32,1,1
    k<<<1, 32>>>(0, n);
    if (n)
        recursive(n - 1);
}

int main(int argc, char **argv) {
    set_once = 96;
    from_input = atoi(argv[1]);
    same_everywhere(1000);
    same_everywhere(rows);
    differing(100, 64);
    differing(200, 64);
    recursive(3);

    int n = 100, by_reference = 1, by_pointer = 1;
    if (argc > 1)
        n = atoi(argv[1]);
    change(by_reference);
    cudaGetDeviceCount(&by_pointer);
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=0,0,1 block=0,1,1
    k<<<dim3(by_reference, by_pointer), from_input>>>(0, n);

    int width = 256;
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=1,1,1 block=256,1,1 n=256
    k<<<1, width>>>(0, width);
    dim3 grid(1, 7);
    for (int i = 0; i < 4; i++) {
        const int fixed = 3;
        grid.x = 9;
        // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=9,7,1 block=0,3,1
        k<<<grid, dim3(width, fixed)>>>(0, i);
        width /= 2;
        grid.x = i;
    }
    // CHECK-NEXT: launch hints.cu:[[@LINE+1]] grid=0,7,1 block=0,1,1
    k<<<grid, width>>>(0, width);
}
