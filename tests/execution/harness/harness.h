// The interface between a compiled case and the runner that loads it.
#pragma once
#include <cuda_runtime.h>
#include <stddef.h>

enum class Fill { Poison, Zeros, Bytes, Ints, Halves, Floats, Doubles };

// Who must have served the launches of a trial: "twin", a reason of the guard's, or one of these.
constexpr const char *TWIN = "twin";
constexpr const char *ORIGINAL = "the original"; // for any reason, or because the launch was left alone
constexpr const char *EITHER = "either";         // both are right, and only the bytes are compared

class Harness {
  public:
    virtual void *allocate(size_t size, Fill fill) = 0;
    virtual void observe(const char *outcome) = 0;
    virtual void note(long long value) = 0;
    virtual void end_trial(const char *expected, int line, cudaError_t last_error, bool racy) = 0;

  protected:
    ~Harness() = default;
};
