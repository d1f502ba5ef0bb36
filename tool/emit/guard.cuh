#ifndef CUHONE_GUARDS
#define CUHONE_GUARDS
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Define this to learn, at each launch, whether a twin ran or why the original did.
#ifndef CUHONE_OBSERVE
#define CUHONE_OBSERVE(kernel, outcome) ((void)0)
#endif

// nvcc leaves host code unoptimised unless it is told otherwise, which would make a guard take microseconds.
#if defined(__OPTIMIZE__) || defined(__clang__)
#define CUHONE_OPTIMISED
#define CUHONE_INLINE inline
#else
#define CUHONE_OPTIMISED __attribute__((optimize("O2")))
#define CUHONE_INLINE __attribute__((always_inline)) inline
#endif
#ifdef __OPTIMIZE__
#define CUHONE_FAST __attribute__((flatten))
#else
#define CUHONE_FAST CUHONE_OPTIMISED
#endif
// For what all guards share. Inlined into each, it would take longer to compile than the twins.
#define CUHONE_SHARED __attribute__((noinline)) CUHONE_FAST inline
#define CUHONE_OUTLINED __attribute__((pure)) CUHONE_SHARED

namespace cuhone {

// As libcuhone's hook.h has it.
struct Site {
    size_t size;
    const char *kernel;
    const void *original;
    void *record;
};

} // namespace cuhone

// Their addresses are null in a program without libcuhone.
#define CUHONE_WEAK(name) __asm__(#name) __attribute__((weak, visibility("default")))
extern "C" {
void cuhone_weak_note_launch(cuhone::Site *site, const char *outcome) CUHONE_WEAK(cuhone_note_launch);
void cuhone_weak_note_work(cuhone::Site *site, double operations, double bytes) CUHONE_WEAK(cuhone_note_work);
extern volatile int cuhone_weak_wants_work CUHONE_WEAK(cuhone_wants_work);
extern volatile int cuhone_weak_saves_energy CUHONE_WEAK(cuhone_saves_energy);
}

// Each shared library may have a CUDA runtime of its own, so none may use another's copy of these functions.
// Nor may the linker merge them with those that another version of cuhone wrote.
namespace cuhone __attribute__((visibility("hidden"))) {
inline namespace edition_DIGEST {

// The integers from `least` to `most`. Arithmetic on spans cannot overflow: it gives up instead.
struct Span {
    static const long long limit = 1ll << 62;
    long long least, most;
    long long size; // bounds every partial sum of the terms that made it; `limit` once it has given up

    Span() = default;
    template <class T>
    CUHONE_INLINE Span(T value) : least((long long)value), most(least), size(least < 0 ? ~least : least) {
        if (size >= limit || (least < 0) != (value < (T)1 && value != (T)0))
            *this = unknown();
    }
    CUHONE_INLINE Span(Span from, Span to)
        : least(from.least), most(to.most), size(from.size > to.size ? from.size : to.size) {
        if (from.is_empty() || to.is_empty())
            least = 1, most = 0;
    }
    CUHONE_INLINE Span(long long from, long long to, long long bound)
        : least(from), most(to), size(bound) {}
    CUHONE_INLINE static Span unknown() { return Span(-limit, limit, limit); }
    CUHONE_INLINE bool is_empty() const { return least > most && is_known(); }
    CUHONE_INLINE bool is_known() const { return size < limit; }
    // Only these take part in arithmetic. No pointer or index comes near the bound.
    CUHONE_INLINE bool is_ordinary() const { return least <= most && size < limit / 8; }
    CUHONE_INLINE int value() const { return (int)least; }
};

CUHONE_INLINE long long smaller(long long a, long long b) {
    return a < b ? a : b;
}
CUHONE_INLINE long long larger(long long a, long long b) {
    return a < b ? b : a;
}

CUHONE_INLINE Span between(long long least, long long most, long long size) {
    return Span(least, most, larger(size, larger(~least, most)));
}

// The result of an operation on two spans of which one is not ordinary, or which would be too large.
CUHONE_INLINE Span give_up(Span a, Span b) {
    return a.is_empty() || b.is_empty() ? Span(1, 0, 1) : Span::unknown();
}

// Of an operation that is monotonic in each operand, given its values at their ends.
CUHONE_INLINE Span around(long long p, long long q, long long r, long long s, long long size) {
    return between(smaller(smaller(p, q), smaller(r, s)), larger(larger(p, q), larger(r, s)), size);
}

CUHONE_INLINE Span sum(Span a, Span b) {
    if (!a.is_ordinary() || !b.is_ordinary())
        return give_up(a, b);
    return between(a.least + b.least, a.most + b.most, a.size + b.size);
}
CUHONE_OUTLINED Span operator+(const Span &a, const Span &b) {
    return sum(a, b);
}
CUHONE_OUTLINED Span operator-(const Span &a, const Span &b) {
    if (!a.is_ordinary() || !b.is_ordinary())
        return give_up(a, b);
    return between(a.least - b.most, a.most - b.least, a.size + b.size);
}
CUHONE_INLINE Span operator-(Span a) {
    return Span(0) - a;
}
CUHONE_OUTLINED Span operator*(const Span &a, const Span &b) {
    if (!a.is_ordinary() || !b.is_ordinary() ||
        (double)a.size * (double)b.size >= (double)(Span::limit / 8))
        return give_up(a, b);
    if (a.least >= 0 && b.least >= 0)
        return Span(a.least * b.least, a.most * b.most, a.size * b.size);
    return around(a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most,
                  a.size * b.size);
}
CUHONE_OUTLINED Span operator/(const Span &a, const Span &b) {
    if (b.least <= 0 && b.most >= 0)
        return Span::unknown();
    if (!a.is_ordinary() || !b.is_ordinary())
        return give_up(a, b);
    if (a.least >= 0 && b.least > 0)
        return Span(a.least / b.most, a.most / b.least, a.size / b.least);
    return around(a.least / b.least, a.least / b.most, a.most / b.least, a.most / b.most,
                  b.least > 0 ? a.size / b.least : a.size);
}
CUHONE_OUTLINED Span operator>>(const Span &a, const Span &b) {
    if (b.least < 0 || b.most > 62)
        return Span::unknown();
    if (!a.is_ordinary() || !b.is_ordinary())
        return give_up(a, b);
    return around(a.least >> b.least, a.least >> b.most, a.most >> b.least, a.most >> b.most, 0);
}
CUHONE_OUTLINED Span least(const Span &a, const Span &b) {
    if (!a.is_ordinary() || !b.is_ordinary())
        return give_up(a, b);
    return between(smaller(a.least, b.least), smaller(a.most, b.most), 0);
}
CUHONE_OUTLINED Span most(const Span &a, const Span &b) {
    if (!a.is_ordinary() || !b.is_ordinary())
        return give_up(a, b);
    return between(larger(a.least, b.least), larger(a.most, b.most), 0);
}
CUHONE_OUTLINED Span operator%(const Span &a, const Span &b) {
    if (b.least < 1 || !a.is_known() || a.is_empty())
        return a.is_empty() ? a : Span::unknown();
    if (a.least == a.most && b.least == b.most)
        return a.least % b.least;
    return Span(most(least(a, 0), 1 - b), least(most(a, 0), b - 1));
}
// The values of `a` that can be at least, or less than, one of `b`.
CUHONE_OUTLINED Span from(const Span &a, const Span &b) {
    return b.is_known() ? Span(most(a, b), a) : a;
}
CUHONE_OUTLINED Span below(const Span &a, const Span &b) {
    return b.is_known() ? Span(a, least(a, b - 1)) : a;
}
CUHONE_OUTLINED Span hull(const Span &a, const Span &b) {
    if (a.is_empty() || b.is_empty())
        return a.is_empty() ? b : a;
    return Span(least(a, b), most(a, b));
}

// For cuhone::divide.
inline Span shift_for(Span divisor) {
    int shift = 0;
    while (shift < 30 && (2ll << shift) < divisor.least)
        shift++;
    return shift;
}
inline Span multiplier_for(Span divisor) {
    return (1ll << (32 + shift_for(divisor).least)) / larger(divisor.least, 1) + 1 - (1ll << 32);
}

// Each holds of every value of the span.
CUHONE_INLINE bool equals(Span a, long long value) {
    return a.least == value && a.most == value;
}
CUHONE_INLINE bool at_least(Span a, long long value) {
    return a.is_empty() || (a.is_known() && a.least >= value);
}
CUHONE_INLINE bool fits(Span a, int bytes) {
    return a.is_empty() || (bytes == 8 ? a.is_known() : a.size <= INT32_MAX);
}
CUHONE_INLINE bool divides(Span divisor, Span a) {
    return equals(a % divisor, 0);
}
CUHONE_INLINE bool aligned(const volatile void *pointer, int bytes) {
    return (uintptr_t)pointer % (uintptr_t)bytes == 0;
}
CUHONE_INLINE bool aligned(Span low_bits, int bytes) {
    return low_bits.least % bytes == 0;
}

// The driver's functions answer in a fraction of the time that the runtime's take. Each may be null.
struct Driver {
    int (*get_pointer_attributes)(unsigned count, int *attributes, void **values,
                                  unsigned long long pointer);
    int (*get_context_id)(void *context, unsigned long long *id);
    int (*is_capturing)(cudaStream_t stream, int *status);
    int (*get_function_attribute)(int *value, int attribute, void *function);
    int (*launch)(void *function, unsigned x, unsigned y, unsigned z, unsigned block_x, unsigned block_y,
                  unsigned block_z, unsigned shared, cudaStream_t stream, void **arguments, void **extra);
};

template <class Function> void find_in_driver(const char *name, Function **function) {
    const unsigned legacy_stream = 1; // cudaEnableLegacyStream
    void *found = 0;
#if CUDART_VERSION >= 12050
    if (cudaGetDriverEntryPointByVersion(name, &found, 12000, legacy_stream, 0) != cudaSuccess)
#else
    if (cudaGetDriverEntryPoint(name, &found, legacy_stream) != cudaSuccess)
#endif
        cudaGetLastError();
    *function = (Function *)found;
}

__attribute__((noinline)) inline Driver find_driver() {
    Driver found = {};
    find_in_driver("cuPointerGetAttributes", &found.get_pointer_attributes);
#if CUDART_VERSION >= 12000 // before, cudaSetDevice did not make a context current
    find_in_driver("cuCtxGetId", &found.get_context_id);
    find_in_driver("cuStreamIsCapturing", &found.is_capturing);
    find_in_driver("cuFuncGetAttribute", &found.get_function_attribute);
    find_in_driver("cuLaunchKernel", &found.launch);
#endif
    return found;
}

CUHONE_INLINE const Driver &driver() {
    static const Driver found = find_driver();
    return found;
}

// The bytes that a kernel can touch through a pointer.
struct Reach {
    const volatile void *pointer;
    Span offsets;
    CUHONE_INLINE Span addresses() const { return sum((uintptr_t)pointer, offsets); }
};

template <class T> Reach reach_of_symbol(const T &symbol) {
    void *address = 0;
    size_t size = 0;
    if (cudaGetSymbolAddress(&address, symbol) == cudaSuccess &&
        cudaGetSymbolSize(&size, symbol) == cudaSuccess)
        return Reach{address, Span(0, size - 1)};
    cudaGetLastError();
    return Reach{&symbol, Span::unknown()};
}

// The addresses around a pointer that two of the driver's attributes give.
CUHONE_INLINE Span region_of(const volatile void *pointer, int start_attribute, int size_attribute) {
    int attributes[] = {start_attribute, size_attribute};
    unsigned long long start = 0;
    size_t size = 0;
    void *values[] = {&start, &size};
    if (!pointer)
        return Span(1, 0);
    if (!driver().get_pointer_attributes ||
        driver().get_pointer_attributes(2, attributes, values, (uintptr_t)pointer) != 0 || !size)
        return Span::unknown();
    return Span(start, start + size - 1);
}

CUHONE_SHARED Span allocation_of(const volatile void *pointer) {
    return region_of(pointer, 11, 12); // CU_POINTER_ATTRIBUTE_RANGE_START_ADDR and _RANGE_SIZE
}

CUHONE_INLINE bool contains(Span outer, Span inner) {
    return outer.is_known() && outer.least <= inner.least && inner.most <= outer.most;
}

// Whether all of it can be read. An allocation may be a reserved range, of which only parts are mapped.
CUHONE_SHARED bool exists(Reach reach) {
    const Span addresses = reach.addresses();
    if (!addresses.is_ordinary())
        return addresses.is_empty();
    const void *first = (const void *)addresses.least;
    return contains(allocation_of(first), addresses) &&
           contains(region_of(first, 19, 18), addresses); // _MAPPING_BASE_ADDR and _MAPPING_SIZE
}

CUHONE_INLINE bool are_disjoint(Span a, Span b) {
    return a.is_empty() || b.is_empty() ||
           (a.is_known() && b.is_known() && (a.most < b.least || b.most < a.least));
}

// Offsets that depend on data, or were estimated too generously, still stay within their allocation.
CUHONE_SHARED bool allocations_are_apart(Reach a, Reach b) {
    const Span first = allocation_of(a.pointer);
    if (are_disjoint(first, b.addresses()))
        return true;
    const bool is_shared = first.is_known() && !are_disjoint(first, (uintptr_t)b.pointer);
    const Span second = is_shared ? first : allocation_of(b.pointer);
    return are_disjoint(first, second) || are_disjoint(a.addresses(), second);
}

// Two ranges that meet are nearly always a true overlap. The original is right in any case, so a thread
// that the driver has just told so does not ask again for a while.
CUHONE_INLINE bool were_overestimated(Reach a, Reach b) {
    static thread_local struct {
        const volatile void *first, *second;
        int launches_left;
    } refused;
    if (refused.launches_left && a.pointer == refused.first && b.pointer == refused.second) {
        refused.launches_left--;
        return false;
    }
    if (allocations_are_apart(a, b))
        return true;
    refused.first = a.pointer, refused.second = b.pointer, refused.launches_left = 63;
    return false;
}

CUHONE_SHARED bool apart(Reach a, Reach b) {
    if (are_disjoint(a.addresses(), b.addresses()))
        return true;
    if (!a.offsets.is_known())
        return allocations_are_apart(a, b);
    return b.offsets.is_known() ? were_overestimated(b, a) : allocations_are_apart(b, a);
}

// How many values a loop takes.
CUHONE_OUTLINED double count(Span values, Span step = 1) {
    if (!values.is_known() || !at_least(step, 1))
        return NAN;
    return values.is_empty() ? 0 : (double)((values.most - values.least) / step.least + 1);
}

// Of so many bytes read and written, no more can be distinct than the pointer reaches.
CUHONE_SHARED double distinct_bytes(Reach reach, double read, double written) {
    const double extent = count(reach.offsets.is_known() ? reach.offsets : allocation_of(reach.pointer));
    return (read > extent ? extent : read) + (written > extent ? extent : written);
}

CUHONE_INLINE bool is_grid(Span x, Span y, Span z) {
    return x.least >= 1 && x.most <= INT32_MAX && y.least >= 1 && y.most <= 65535 && z.least >= 1 &&
           z.most <= 65535;
}

CUHONE_OUTLINED bool is_launch(dim3 grid, dim3 block) {
    return is_grid(grid.x, grid.y, grid.z) && block.x - 1 < 1024 && block.y - 1 < 1024 &&
           block.z - 1 < 64 && block.x * block.y * block.z <= 1024;
}

// Whether CUHONE_OFF is 1, or lists the kernel.
CUHONE_SHARED bool is_switched_off(const char *kernel) {
    const char *list = getenv("CUHONE_OFF");
    for (size_t length = 0; list && *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if ((length == 1 && *list == '1') || (length == strlen(kernel) && !strncmp(list, kernel, length)))
            return true;
    }
    return false;
}

// What CUDA last said of a kernel. Asking is slow, so each thread asks once for each context.
struct Original {
    int device;                 // plus one; 0 before the first answer
    unsigned long long context; // its unique id, or 0 if the driver gives none
    void *function;             // the driver's handle
    cudaFuncAttributes attributes;
    unsigned long long edition; // counts the answers
    CUHONE_INLINE int architecture() const { return attributes.binaryVersion; }
};

// Where a __device__ variable lies in one context.
struct Symbol {
    unsigned long long context;
    Reach reach;
};

template <class T>
CUHONE_INLINE Reach reach_of_symbol(const T &symbol, const Original &original, Symbol *known) {
    if (!original.context || known->context != original.context)
        *known = Symbol{original.context, reach_of_symbol(symbol)};
    return known->reach;
}

inline bool runs_on(const char *card, const Original &known) {
    static thread_local int device;
    static thread_local cudaDeviceProp properties;
    if (device != known.device && cudaGetDeviceProperties(&properties, known.device - 1) != cudaSuccess) {
        cudaGetLastError();
        return false;
    }
    device = known.device;
    return !strcmp(properties.name, card);
}

// The way for a thread's first launch in a context, and for a driver without the quick functions.
__attribute__((noinline)) inline const char *ask_runtime(const void *kernel, size_t shared,
                                                         cudaStream_t stream, Original *known) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    int device = 0;
    const bool can_ask = cudaStreamIsCapturing(stream, &status) == cudaSuccess;
    if (can_ask && status != cudaStreamCaptureStatusNone)
        return "capture";
    const bool is_quick = driver().get_context_id && driver().is_capturing &&
                          driver().get_function_attribute && driver().launch;
    if (can_ask && cudaGetDevice(&device) == cudaSuccess) {
        if (!is_quick && !shared && known->device == device + 1)
            return 0;
        known->device = 0, known->context = 0, known->edition++;
        if (cudaFuncGetAttributes(&known->attributes, kernel) == cudaSuccess &&
            cudaGetFuncBySymbol((cudaFunction_t *)&known->function, kernel) == cudaSuccess) {
            known->device = device + 1;
            if (is_quick)
                driver().get_context_id(0, &known->context);
            return 0;
        }
    }
    cudaGetLastError();
    return "error";
}

// Whether what is known still holds, and the stream is not being captured. The program may change the
// limit of dynamic shared memory at any time.
CUHONE_INLINE bool is_as_known(const Original &known, size_t shared, cudaStream_t stream) {
    unsigned long long context = 0;
    int is_capturing = 1, limit = -1;
    return known.context && driver().get_context_id(0, &context) == 0 && context == known.context &&
           driver().is_capturing(stream, &is_capturing) == 0 && !is_capturing &&
           (!shared || (driver().get_function_attribute(
                            &limit, cudaFuncAttributeMaxDynamicSharedMemorySize, known.function) == 0 &&
                        limit == known.attributes.maxDynamicSharedSizeBytes));
}

// The stream that 0 stands for depends on how each file is compiled.
static CUHONE_INLINE cudaStream_t named(cudaStream_t stream) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    return stream ? stream : cudaStreamPerThread;
#else
    return stream ? stream : cudaStreamLegacy;
#endif
}

CUHONE_SHARED const char *objection_on(cudaStream_t stream, const void *original, dim3 block, size_t shared,
                                       Original *known) {
    if (cudaPeekAtLastError() != cudaSuccess)
        return "error";
    if (!is_as_known(*known, shared, stream))
        if (const char *objection = ask_runtime(original, shared, stream, known))
            return objection;
    const bool is_valid = block.x * block.y * block.z <= (unsigned)known->attributes.maxThreadsPerBlock &&
                          shared <= (size_t)known->attributes.maxDynamicSharedSizeBytes;
#if CUDART_VERSION >= 11080
    if (known->attributes.requiredClusterWidth)
        return "shape";
#endif
    return is_valid ? 0 : "shape";
}

// Why the original must run whatever its arguments are, or NULL. It leaves CUDA's last error as it was.
static CUHONE_INLINE const char *objection_to(const void *original, dim3 block, size_t shared,
                                              cudaStream_t stream, Original *known) {
    return objection_on(named(stream), original, block, shared, known);
}

// What one thread knows of a twin.
struct Heir {
    unsigned long long edition; // that of the original's answer which it follows; 0 before the first
    void *function;             // the driver's handle in that answer's context, if it can launch one
};

// Gives a twin what cudaFuncSetAttribute gave its original, and loads it.
__attribute__((noinline)) inline void inherit(const void *twin, Heir *heir, const Original &known) {
    const cudaFuncAttributes &original = known.attributes;
    if (original.preferredShmemCarveout >= 0)
        cudaFuncSetAttribute(twin, cudaFuncAttributePreferredSharedMemoryCarveout,
                             original.preferredShmemCarveout);
    if (original.maxDynamicSharedSizeBytes + original.sharedSizeBytes > 48 * 1024)
        cudaFuncSetAttribute(twin, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             original.maxDynamicSharedSizeBytes);
    if (!known.context || cudaGetFuncBySymbol((cudaFunction_t *)&heir->function, twin) != cudaSuccess)
        heir->function = 0;
    heir->edition = known.edition;
    cudaGetLastError();
}

// A twin that could not be launched leaves the work, and the error if there is one, to the original.
CUHONE_INLINE const char *launched() {
    return cudaGetLastError() == cudaSuccess ? "twin" : "error";
}

// The driver's launch is quicker than the runtime's, which pays for the checks.
CUHONE_SHARED const char *launch_on(cudaStream_t stream, const void *twin, Heir *heir, const Original &known,
                                    dim3 grid, dim3 block, size_t shared, void **arguments) {
    if (heir->edition != known.edition)
        inherit(twin, heir, known);
    if (!heir->function) {
        cudaLaunchKernel(twin, grid, block, arguments, shared, stream);
        return launched();
    }
    if (driver().launch(heir->function, grid.x, grid.y, grid.z, block.x, block.y, block.z, (unsigned)shared,
                        stream, arguments, 0) == 0)
        return "twin";
    heir->edition = 0;
    return "error";
}

template <class T> struct Exactly {
    typedef T Type;
};

// Only after objection_to().
template <class... Parameters>
static CUHONE_INLINE const char *launch(void (*twin)(Parameters...), Heir *heir, const Original &known,
                                        dim3 grid, dim3 block, size_t shared, cudaStream_t stream,
                                        typename Exactly<Parameters>::Type... values) {
    void *arguments[] = {(void *)&values..., 0};
    return launch_on(named(stream), (const void *)twin, heir, known, grid, block, shared, arguments);
}

// What a launch's sizes and alignments, which are its key, mean for the twins.
template <int inputs, int reaches, int arguments> struct Decision {
    long long key[inputs];
    const char *outcome; // "twin", or why none takes the launch
    int twin;
    unsigned blocks[3];
    int derived[arguments]; // those of the twin's arguments that the launcher computes
    Span offsets[reaches];

    CUHONE_INLINE const char *take(int which, Span x, Span y, Span z) {
        twin = which;
        blocks[0] = (unsigned)x.least, blocks[1] = (unsigned)y.least, blocks[2] = (unsigned)z.least;
        return "twin";
    }
    CUHONE_INLINE dim3 grid() const { return dim3(blocks[0], blocks[1], blocks[2]); }
};

// A number for a key, from which a span can be made again.
CUHONE_INLINE long long key_of(Span value) {
    return value.is_known() ? value.least : INT64_MIN;
}

// A thread's last few decisions, since programs launch the same sizes again and again.
template <class Decided> struct Decisions {
    static const unsigned count = 4;
    Decided kept[count];
    unsigned made;

    template <int inputs>
    CUHONE_SHARED const Decided &recall(const long long (&key)[inputs], const Original &original,
                                        const char *decide(Decided *, const Original &)) {
        for (unsigned i = 0; i < count && kept[i].outcome; i++) {
            int same = 0;
            while (same < inputs && kept[i].key[same] == key[same])
                same++;
            if (same == inputs)
                return kept[i];
        }
        Decided *fresh = &kept[made++ % count];
        memcpy(fresh->key, key, sizeof key);
        fresh->outcome = decide(fresh, original);
        return *fresh;
    }
};

CUHONE_INLINE bool wants_work() {
    return &cuhone_weak_wants_work && cuhone_weak_wants_work;
}

CUHONE_INLINE bool saves_energy() {
    return &cuhone_weak_saves_energy && cuhone_weak_saves_energy;
}

CUHONE_INLINE bool is_twin(const char *outcome) {
    return *outcome == 't'; // no other outcome starts so
}

CUHONE_SHARED void note_outcome(const char *kernel, Site *site, const char *outcome) {
    static const bool traces = getenv("CUHONE_TRACE") != 0;
    if (traces)
        fprintf(stderr, "cuhone: %s: %s\n", kernel, outcome);
    if (cuhone_weak_note_launch)
        cuhone_weak_note_launch(site, outcome);
}

static CUHONE_INLINE bool ran_twin(const char *kernel, Site *site, const char *outcome) {
    note_outcome(kernel, site, outcome);
    CUHONE_OBSERVE(kernel, outcome);
    return is_twin(outcome);
}

} // namespace edition_DIGEST
} // namespace cuhone
#endif
