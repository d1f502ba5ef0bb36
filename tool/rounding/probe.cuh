// The arithmetic of a probe. Each operation leaves a note in the PTX that names the registers of its
// result and operands. The notes are chained through `token` instead of being volatile, which would keep
// nvcc from moving loads and stores as it does in the original.
namespace cuhone_probe {

template <int site> __device__ __forceinline__ void note(int &token, float result, float left, float right) {
    asm("//@%1 %2, %3, %4;" : "+r"(token) : "n"(site), "f"(result), "f"(left), "f"(right));
}

template <int site>
__device__ __forceinline__ void note(int &token, double result, double left, double right) {
    asm("//@%1 %2, %3, %4;" : "+r"(token) : "n"(site), "d"(result), "d"(left), "d"(right));
}

// 16-bit floats and pairs of them.
template <int site, class T> __device__ __forceinline__ void note(int &token, T result, T left, T right) {
    if (sizeof(T) == 2)
        asm("//@%1 %2, %3, %4;"
            : "+r"(token)
            : "n"(site), "h"(*(unsigned short *)&result), "h"(*(unsigned short *)&left),
              "h"(*(unsigned short *)&right));
    else
        asm("//@%1 %2, %3, %4;"
            : "+r"(token)
            : "n"(site), "r"(*(unsigned *)&result), "r"(*(unsigned *)&left), "r"(*(unsigned *)&right));
}

template <int site, class T> __device__ __forceinline__ T add(T left, T right, int &token) {
    const T result = left + right;
    note<site>(token, result, left, right);
    return result;
}

template <int site, class T> __device__ __forceinline__ T subtract(T left, T right, int &token) {
    const T result = left - right;
    note<site>(token, result, left, right);
    return result;
}

template <int site, class T> __device__ __forceinline__ T multiply(T left, T right, int &token) {
    const T result = left * right;
    note<site>(token, result, left, right);
    return result;
}

template <int site, class T> __device__ __forceinline__ T divide(T left, T right, int &token) {
    const T result = left / right;
    note<site>(token, result, left, right);
    return result;
}

} // namespace cuhone_probe
