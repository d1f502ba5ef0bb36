// `cuhone doctor`: what is installed, what is missing, and how to get it.
#include "tool/cli/commands.h"
#include "tool/driver/build.h"
#include "tool/driver/isolate.h"
#include "tool/nvcc/probe.h"
#include "tool/system/files.h"
#include "tool/system/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char SAMPLE[] = "__global__ void fill(int *a) { a[threadIdx.x] = 1; }\n"
                             "void run(int *a) { fill<<<1, 32>>>(a); }\n";

static bool found(const char *part, const char *detail) {
    printf("ok       %-9s %s\n", part, detail);
    return true;
}

static bool missing(const char *part, const char *problem, const char *remedy) {
    printf("MISSING  %-9s %s\n%19s%s\n", part, problem, "", remedy);
    return false;
}

static void absent(const char *part, const char *consequence) {
    printf("absent   %-9s %s\n", part, consequence);
}

static bool check_nvcc(Arena *arena, const char *nvcc, const char *scratch) {
    if (!nvcc)
        return missing("nvcc", "it is not on PATH, nor under CUDA_HOME or /usr/local/cuda",
                       "Install the CUDA Toolkit from https://developer.nvidia.com/cuda-downloads, or run "
                       "`conda install -c conda-forge cuda-nvcc`.");
    Toolchain toolchain;
    const char *problem = probe_toolchain(arena, &toolchain, nvcc, (StringList){0}, scratch);
    if (problem)
        return missing("nvcc", problem, "nvcc needs a host compiler that it supports: `apt install g++`.");
    return found("nvcc",
                 arena_format(arena, "%d.%d.%d at %s; compiles for %s by default", toolchain.major,
                              toolchain.minor, toolchain.build, nvcc, toolchain.targets.items[0].name));
}

static bool check_compiler(Arena *arena) {
    const char *problem = NULL;
    if (load_compiler(arena, &problem))
        return found("libclang", "version " CUHONE_LLVM_VERSION);
    return missing("libclang", problem,
                   "Run `apt install libclang-" CUHONE_LLVM_VERSION "-dev`, or install cuhone again.");
}

// The parts may each be there and still not fit together, as with a toolkit too new for the parser.
static bool check_sample(Arena *arena, const Options *options, const char *nvcc, const char *scratch) {
    const char *source = path_join(arena, scratch, "sample.cu");
    if (!write_file(arena, source, SAMPLE, strlen(SAMPLE)))
        return missing("scratch", strerror(errno), "Set TMPDIR to a folder with free space.");
    StringList words = {0};
    ADD_WORDS(arena, &words, "-c", source);
    Build build = start_build(arena, nvcc, words, scratch);
    hone_sources(&build, (Honing){.settings = &options->settings, .time_limit = options->time_limit});
    if (!has_fault(&build))
        return found("sample", "a small kernel is parsed and planned");
    const char *faults = render_diagnostics(arena, build_report(&build), REMARK_FAULT, "error");
    return missing("sample", arena_string(arena, faults, strcspn(faults, "\n")),
                   "Build cuhone with a newer libclang, or use an older CUDA Toolkit.");
}

static void check_diff(Arena *arena) {
    const char *diff = find_program(arena, "diff", getenv("PATH"));
    if (diff)
        found("diff", diff);
    else
        absent("diff", "needed only for --diff: `apt install diffutils`");
}

static void check_gpus(Arena *arena) {
    StringList command = {0};
    ADD_WORDS(arena, &command, "nvidia-smi", "--query-gpu=name,compute_cap", "--format=csv,noheader");
    const Finished query = run_captured(arena, command);
    const StringList gpus = split_at(arena, query.status == 0 ? query.output : "", '\n');
    FOR_EACH (gpu, gpus)
        found("GPU", *gpu);
    if (!gpus.count)
        absent("GPU", "needed only to run programs, not to optimise them");
}

int run_doctor(Arena *arena, const Options *options) {
    const Scratch scratch = open_scratch(arena);
    if (!scratch.path) {
        missing("scratch", strerror(errno), "Set TMPDIR to a folder that you can write to.");
        return EXIT_FAILURE;
    }
    const char *nvcc = locate_nvcc(arena, "nvcc");
    const bool has_nvcc = check_nvcc(arena, nvcc, scratch.path);
    const bool has_compiler = check_compiler(arena);
    const bool works = has_nvcc && has_compiler && check_sample(arena, options, nvcc, scratch.path);
    close_scratch(scratch);
    check_diff(arena);
    check_gpus(arena);
    return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
