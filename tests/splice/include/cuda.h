// A project's header that shadows the toolkit's, and that tells compilers apart.
#pragma once

#ifdef __NVCC__
#define THREADS 32
#else
#error "this is for nvcc"
#endif
