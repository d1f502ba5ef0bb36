// Conversions, side effects and their order.

__global__ void conversions(int *out, int *in, int n) {
    int i = threadIdx.x;
    unsigned char byte = in[i] * 37;
    short half = -n;
    bool flag = in[i] & 2;
    byte += 200;
    half >>= 1;
    half *= 1.5;
    flag |= n & 4;
    out[8 * i] = byte + half + flag;
    out[8 * i + 1] = (i - 8) / 3u % 100 + (-n < sizeof(int)) + ~byte + !half;
    out[8 * i + 2] = int(in[i] / 3.0f * 100) + (char)(n * 50) + static_cast<int>(n * 0.7) + 'a';
    out[8 * i + 3] = int((1ll << (n + 30)) >> 28) + int() + int{n} + (0xffffffffffffffffull > n);
}

__global__ void assignments_as_values(int *out, int *in, int n) {
    int i = threadIdx.x, a, b;
    a = b = in[i] + n;
    out[8 * i] = in[i] = in[i] * 2 + 1;
    out[8 * i + 1] = (in[i] += a) * 3;
    (a += 2) *= 5;
    int k = 8 * i + 2;
    out[k++] = a;
    out[k++] = b--;
    out[k++] = --b;
    out[k] = in[i]++;
    out[++k] = (a++, a + b);
    in[0] = 0;
    out[k + 1] = in[in[0]] = 7;
}

__device__ int bump(int &counter) {
    return ++counter;
}

__global__ void skipped_operands(int *out, int *in, int n) {
    int i = threadIdx.x, calls = 0;
    const bool first = i < n && bump(calls) && bump(in[i]) > 5;
    const bool second = i % 3 || bump(calls) > 1;
    const int third = i & 1 ? bump(calls) : n > 3 ? in[i]++ : -1;
    i > 8 ? (void)bump(calls) : (void)0;
    out[i] = first + 2 * second + 4 * third + 1000 * calls;
}

__global__ void source_before_target(int *out, int *in, int n) {
    int k = 4 * threadIdx.x, total = n;
    out[bump(k)] = k;
    total += bump(total);
    out[k + 1] = total + (in[k] << bump(in[k]));
}

__global__ void chosen_places(int *out, int *in, int n) {
    int i = threadIdx.x, a = 1, b = 2;
    (i < n ? a : b) += 10;
    int &either = in[i] > 7 ? a : out[i + 16];
    in[i] = 0;
    either = 99;
    const int &copy = (int)a, &alias = a, &converted = short(b);
    a++, b++;
    out[i] = a + 3 * b + 5 * copy + 7 * alias + 11 * converted;
}

enum class Mode : unsigned char { OFF, ON = 200 };
enum { WIDTH = 5 };
constexpr int table[] = {3, 1, 4};
struct Limits {
    static constexpr int most = 9;
};
template <int N> struct Traits {
    using Number = int;
};
template <class T> constexpr int bits = 8 * sizeof(T);

__global__ void constants(int *out, int *in, int n) {
    static const int primes[] = {2, 3, 5, 7};
    const Mode mode = n & 1 ? Mode::ON : Mode::OFF;
    const int square = ({
        int side = in[threadIdx.x];
        side *side;
    });
    out[threadIdx.x] = int(mode) + (mode > Mode::OFF) + WIDTH + table[2] + Limits::most + Limits().most +
                       primes[n % 4] + square + bits<short>;
}
