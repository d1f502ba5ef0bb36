// The environment and a comment can each keep a kernel's twin from running.
//
// RECIPE: CUHONE_OFF=1 --set coarsen.x=2
// RECIPE: CUHONE_OFF=other,scale --set coarsen.x=2
#include "scenario.h"
#include <stdlib.h>
#include <string.h>

__global__ void scale(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] *= 2;
}

__global__ void scale_more(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] *= 4;
}

// cuhone: off
__global__ void left_alone(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] *= 8;
}

SCENARIO(by_environment) {
    const char *const setting = getenv("CUHONE_OFF");
    scale<<<3, 128>>>(input<float>(300), 300);
    EXPECT(setting ? "off" : TWIN);
    scale_more<<<3, 128>>>(input<float>(300), 300);
    EXPECT(setting && strcmp(setting, "1") == 0 ? "off" : TWIN);
}

SCENARIO(by_comment) {
    left_alone<<<3, 128>>>(input<float>(300), 300);
    EXPECT(ORIGINAL);
}
