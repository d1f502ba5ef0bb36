// Each way of reading prints the same results, positions and errno with and without the pass, and the right
// pieces are prefetched. The linker sends the advice here, where it is printed and spoils errno.
// RUN: show $source | check
// RUN: flags="-O1 -std=c++11 -D_FORTIFY_SOURCE=2 -Xlinker --wrap=posix_fadvise,--wrap=madvise"
// RUN: build $flags $source -o $out/original
// RUN: build $flags -DCUHONE_READAHEAD_DISTANCE=2 $out/$source -o $out/honed
// RUN: cd $out && seq 90000 >long && head -c 70000 long >short && : >empty && cd -
// RUN: same() { cmp <(cat $out/long | $out/original "$@" 2>&1) <(cat $out/long | $out/honed "$@" 2>$out/advice); }
// RUN: for file in $out/{long,short,empty,missing,.} /dev/stdin; do for way in {0..5}; do same $way $file; done; done
// RUN: for way in {0..4}; do $out/honed $way $out/long 2>&1 >/dev/null | check ADVICE; done
// RUN: $out/honed 6 $out/long 2>&1 >/dev/null | check BACKWARDS
// RUN: advice=$($out/honed 0 /dev/stdin < <(cat $out/long) 2>&1 >/dev/null); [[ -z $advice ]]
// RUN: advice=$(CUHONE_OFF=scale,readahead $out/honed 1 $out/long 2>&1 >/dev/null); [[ -z $advice ]]
// RUN: ulimit -c 0 && { $out/honed 7 $out/long 2>&1 || true; } | check FORTIFIED
#include <errno.h>
#include <fcntl.h>
#include <fstream>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// CHECK-COUNT-7: remark readahead {{.*}} prefetches if it waits{{.*}}

// The stride is known at the third piece. The prolog then asks for two, and each later read for one.
// ADVICE-NOT: {{.+}}
// ADVICE: advise 196608 4096
// ADVICE-NEXT: advise 262144 4096
// ADVICE-NEXT: advise 327680 4096
// ADVICE-NEXT: advise 393216 4096

// BACKWARDS: advise 131072 4096
// BACKWARDS-NEXT: advise 65536 4096
// BACKWARDS-NEXT: advise 0 4096
// BACKWARDS-NOT: {{.+}}

// FORTIFIED: *** buffer overflow detected {{.*}}

enum { PIECE = 4096, STRIDE = 65536, PIECES = 10 };
static char piece[PIECE];
static const char *mapped;
static volatile bool has_gpu;

extern "C" int __wrap_posix_fadvise(int, off_t start, off_t size, int) {
    fprintf(stderr, "advise %ld %ld\n", start, size);
    return errno = EIO;
}

extern "C" int __wrap_madvise(void *start, size_t, int) {
    return __wrap_posix_fadvise(0, (char *)start - mapped, PIECE, 0);
}

// cuhone: off
__global__ void use(char *bytes) { *bytes = 1; }

// `errno` is what the read left.
static void consume(long result) {
    const int error = errno;
    unsigned sum = 0;
    for (const char byte : piece)
        sum = 31 * sum + byte;
    printf("%ld %d %u", result, error, sum);
    if (has_gpu)
        use<<<1, 1>>>(piece);
}

static void by_read(int fd) {
    for (int i = 0; i < PIECES; i++) {
        lseek(fd, i * STRIDE, SEEK_SET);
        errno = i;
        consume(read(fd, piece, PIECE));
        printf(" at %ld\n", lseek(fd, 0, SEEK_CUR));
    }
}

static void by_pread(int fd, int first, int step) {
    for (int i = first; i >= 0 && i < PIECES; printf(" at %ld\n", lseek(fd, 0, SEEK_CUR))) {
        errno = i;
        consume(pread(fd, piece, PIECE, (i += step) * STRIDE - step * STRIDE));
    }
}

static void by_fread(FILE *file) {
    for (int i = 0; file && i < PIECES; i++) {
        fseek(file, i * STRIDE, SEEK_SET);
        errno = i;
        consume(fread(piece, 4, PIECE / 4, file));
        printf(" at %ld %ld, %d %d\n", ftell(file), lseek(fileno(file), 0, SEEK_CUR), feof(file), ferror(file));
    }
}

static void by_stream(const char *path) {
    std::ifstream in(path, std::ios::binary);
    for (int i = 0; i < PIECES; i++) {
        in.rdbuf()->pubseekpos(i * STRIDE);
        errno = i;
        consume(in.read(piece, PIECE).gcount());
        printf(" at %ld, %d\n", (long)in.rdbuf()->pubseekoff(0, std::ios::cur), (int)in.rdstate());
    }
    in.exceptions(in.good() ? std::ios::eofbit : std::ios::goodbit);
    try {
        while (in.read(piece, PIECE))
            consume(0);
    } catch (const std::ios::failure &) {
        puts("thrown");
    }
}

static void by_mapping(int fd) {
    const long size = lseek(fd, 0, SEEK_END);
    mapped = (const char *)mmap(0, size, PROT_READ, MAP_SHARED, fd, 0);
    for (long offset = 0; mapped != MAP_FAILED && offset + PIECE <= size; offset += STRIDE) {
        errno = 0;
        consume(memcpy(piece, mapped + offset, PIECE) == piece);
    }
}

// Its functions print each call that they get.
static FILE *open_custom() {
    cookie_io_functions_t functions = {};
    functions.read = [](void *, char *, size_t size) -> ssize_t { return puts("read"), size; };
    functions.seek = [](void *, off64_t *, int) { return puts("seek"), 0; };
    return fopencookie(0, "r", functions);
}

static void overflow(int fd, size_t size) {
    while (read(fd, piece, size) > 0)
        consume(0);
}

int main(int, char **arguments) {
    const char *path = arguments[2];
    const int fd = open(path, O_RDONLY), way = atoi(arguments[1]);
    switch (way) {
    case 0: by_read(fd); break;
    case 1: by_pread(fd, 0, 1); break;
    case 2: by_fread(fopen(path, "rb")); break;
    case 3: by_stream(path); break;
    case 4: by_mapping(fd); break;
    case 5: by_fread(open_custom()); break;
    case 6: by_pread(fd, 5, -1); break;
    default: overflow(fd, strlen(path) + PIECE);
    }
}
