#include <stdlib.h>
#include <string.h>
#include <time.h>

// How many pieces to prefetch. 0 measures the loop, and prefetches only while its reads would wait.
#ifndef CUHONE_READAHEAD_DISTANCE
#define CUHONE_READAHEAD_DISTANCE 0
#endif

namespace cuhone {

// The headers that declare these would clash with names that the program may use, such as `open`.
namespace libc {
int *errno_place() __asm__("__errno_location");
int control(int descriptor, int command, ...) __asm__("fcntl");
int advise(int descriptor, long long start, long long size, int advice) __asm__("posix_fadvise");
enum { get_flags = 3, will_need = 3 }; // F_GETFL and POSIX_FADV_WILLNEED
#ifdef __aarch64__
enum { direct = 0200000 }; // O_DIRECT
#else
enum { direct = 040000 };
#endif
} // namespace libc

// The linker may not merge these with those that another version of cuhone wrote.
inline namespace edition_DIGEST {

// Where a read needs no system call, watching one of fewer bytes would be much of its cost.
inline bool is_small_piece(size_t size) {
    return size < 1024;
}

// A file behind a descriptor. Advice moves no position, and means nothing past the file's end.
struct OpenFile {
    int descriptor;
    bool is_cached() const { return !(libc::control(descriptor, libc::get_flags) & libc::direct); }
    void advise(long long start, long long size) const {
        libc::advise(descriptor, start, size, libc::will_need);
    }
};

} // namespace edition_DIGEST

// What is not used by every kind of read stands above, where nvcc does not warn of it.
namespace {

struct SavedErrno {
    const int value = *libc::errno_place();
    ~SavedErrno() { *libc::errno_place() = value; }
};

inline double seconds_on(clockid_t clock) {
    timespec now = {};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Whether CUHONE_OFF is 1, or lists "readahead".
inline bool is_readahead_off() {
    const char *list = getenv("CUHONE_OFF");
    for (size_t length = 0; list && *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if ((length == 1 && *list == '1') || (length == 9 && !strncmp(list, "readahead", length)))
            return true;
    }
    return false;
}

inline long long at_most(long long limit, long long value) {
    return value < limit ? value : limit;
}

// One read, as it was observed.
struct Piece {
    long long start, size;
    double ended, busy, wait; // when it returned, and how long it ran and slept, in seconds
};

// Follows the pieces that one call reads from one file, and asks the system for those that come next.
// All zeros is its first state.
struct Lookahead {
    static const long long page = 4 << 10;
    static const long long system_window = 128 << 10; // Linux may cut longer advice short
    static const long long most_bytes = 256 << 20, most_pieces = 4096;
    static const long long strip_bytes = 4 << 20, strip_pieces = 32;
    static const int patience = 6, first_rest = 64; // pieces without a prefetch, and then unwatched

    long long position, stride;
    long long run;               // pieces in a row that came at that stride
    long long requested;         // pieces after the current one that were prefetched
    long long waits;             // of the last pieces that were not prefetched, how many in a row waited
    long long idle;              // pieces in a row after which nothing was prefetched
    long long rest, last_rest;   // in pieces, which pass unwatched
    double latency, body, issue; // Td, s and Tpf, in seconds
    double resumed;              // when the program last went on

    // A watched read costs system calls, so where there is nothing to gain, ever fewer are watched.
    void take_rest(long long size) {
        const long long length = first_rest + at_most(most_bytes / (size + page), 2 * last_rest);
        *this = Lookahead();
        rest = last_rest = length;
    }

    // Returns whether the piece was prefetched.
    bool follow(long long start) {
        const bool is_in_step = stride != 0 && start - position == stride;
        const bool was_requested = is_in_step && requested > 0;
        run = is_in_step ? run + 1 : 0;
        requested = was_requested ? requested - 1 : 0;
        stride = resumed > 0 ? start - position : 0;
        position = start;
        return was_requested;
    }

    bool is_sequential(long long size) const { return stride > 0 && stride <= size + page; }

    // The system reads ahead of sequential pieces itself, and for less, so only a long wait counts there.
    // A piece that was prefetched and still waited took its whole head start, and the wait on top.
    void measure(const Piece &piece, bool was_requested) {
        const double work = resumed > 0 ? piece.ended - resumed - piece.wait : piece.busy;
        const bool has_waited = piece.wait > 10e-6 && piece.wait > work / 32 &&
                                (!is_sequential(piece.size) || piece.wait > 4 * piece.busy);
        body = run > 1 && body < work ? body + (work - body) / 16 : work; // stays near the shortest path
        if (!was_requested) {
            waits = has_waited ? waits + 1 : 0;
            latency = piece.wait;
        } else if (has_waited && piece.wait > latency - (double)requested * (body + issue)) {
            latency = (double)requested * (body + issue) + piece.wait;
        }
    }

    // d = ceil(Td / (s + Tpf)), or 0. A run may end at any piece, so a short one is not followed far.
    long long distance(long long size) const {
        if (!run || CUHONE_READAHEAD_DISTANCE)
            return run ? CUHONE_READAHEAD_DISTANCE : 0;
        if (is_sequential(size) ? waits < 4 || size <= system_window : waits < 2)
            return 0;
        const long long limit = at_most(at_most(most_pieces, most_bytes / size), 2 * run);
        const double step = __builtin_fmax(body + issue, 1e-9); // the program may trap a division by zero
        const double pieces = __builtin_ceil(latency / step);
        return pieces >= (double)limit ? limit : pieces > 1 ? (long long)pieces : 1;
    }

    // Requests that follow each other closely wake the device once, so they are made a strip at a time.
    long long strip(long long size) const {
        return CUHONE_READAHEAD_DISTANCE ? 0 : at_most(at_most(strip_pieces, strip_bytes / size), run);
    }

    // The prolog asks for the first d pieces, and the steady state keeps d ahead. In the epilog, what would
    // come next lies outside the file.
    template <class File> void prefetch(const File &file, long long size, long long pieces) {
        for (long long start, end; requested < pieces; requested++) {
            if (__builtin_mul_overflow(stride, requested + 1, &start) ||
                __builtin_add_overflow(start, position, &start) || start < 0 ||
                __builtin_add_overflow(start, size, &end))
                return;
            for (long long length; start < end; start += length)
                file.advise(start, length = at_most(system_window, end - start));
        }
    }

    template <class File> void after_read(const File &file, const Piece &piece) {
        const bool was_requested = follow(piece.start);
        measure(piece, was_requested);
        const long long pieces = distance(piece.size), before = requested;
        if (requested < pieces && (was_requested || file.is_cached()))
            prefetch(file, piece.size, pieces + strip(piece.size));
        resumed = seconds_on(CLOCK_MONOTONIC);
        if (requested > before)
            issue = (resumed - piece.ended) / (double)(requested - before);
        idle = requested ? 0 : idle + 1;
        if (idle > patience)
            take_rest(piece.size);
    }
};

// Watches the read that happens in its lifetime. A File has a `descriptor`, is_cached() and advise(), and
// position(), which is negative where there is none, as in a pipe.
template <int site, class File> class Watch {
  public:
    Watch(const File &source, size_t bytes) : file(source), size(bytes) {
        if (size && lookahead().rest-- <= 0)
            begin();
    }
    ~Watch() {
        if (start >= 0)
            end();
    }

  private:
    // One call may serve a few files in turn.
    Lookahead &lookahead() const {
        static thread_local Lookahead lookaheads[4];
        return lookaheads[(unsigned)file.descriptor % 4];
    }

    long long bytes() const {
        return size < (size_t)Lookahead::most_bytes ? (long long)size : Lookahead::most_bytes;
    }

    __attribute__((noinline)) void begin() {
        const SavedErrno saved;
        static const bool is_off = is_readahead_off();
        start = is_off ? -1 : file.position();
        if (start < 0)
            return lookahead().take_rest(bytes());
        busy_before = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        began = seconds_on(CLOCK_MONOTONIC);
    }

    __attribute__((noinline)) void end() {
        const SavedErrno saved;
        const double ended = seconds_on(CLOCK_MONOTONIC), elapsed = ended - began;
        const double busy = seconds_on(CLOCK_THREAD_CPUTIME_ID) - busy_before;
        lookahead().after_read(file, Piece{start, bytes(), ended, busy, elapsed > busy ? elapsed - busy : 0});
    }

    const File file;
    const size_t size;
    long long start = -1;
    double began = 0, busy_before = 0;
};

} // namespace
} // namespace cuhone
