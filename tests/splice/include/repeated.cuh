__global__ void repeated(TYPE *a) { *a = 1; }
