// The front end: parses a CUDA file with libclang, lifts its kernels, and splices generated code back in.
// No clang type leaves this folder.
#pragma once
#include "passes/ir/kernel.h"
#include "tool/hone.h"

typedef struct Source Source;
typedef struct KernelSite KernelSite; // where a kernel is declared and launched

// A kernel, or one instantiation of a kernel template.
typedef struct {
    const char *name;    // qualified, with template arguments
    const char *mangled; // as clang mangles it; nvcc names things of internal linkage differently
    const char *address; // an expression for the kernel at the end of the file, overloads resolved
    Location at;
    const char *lacks;    // as a KernelReport has it
    const Kernel *kernel; // NULL if it is to stay as it is; then a remark says why
    LaunchList launches;  // those that can be redirected; one without hints stands for other files'
    RemarkList remarks;
    const KernelSite *site;

    // The kernel's own parameters as they can be declared at the end of the file ("float *a"), under the
    // names that Var.spelling uses. None is called grid, block, shared or stream.
    StringList parameters, parameter_names;

    // Set by the caller for splice(). `code` defines, at global scope, the twins and
    //   bool <attempt>(dim3 grid, dim3 block, size_t shared, cudaStream_t stream, <parameters>)
    // which returns whether it launched a twin.
    const char *code, *attempt;
} Instance;

typedef LIST(Instance) InstanceList;

// NULL if the file cannot be parsed at all; `remarks` then says why. splice() adds to the same list.
Source *parse_source(Arena *arena, const Request *request, RemarkList *remarks);
void close_source(Source *source);

// Every kernel of the user's files, in source order.
InstanceList source_instances(const Source *source);
StringList source_user_files(const Source *source);

// Wraps code for the end of the file so that none of the user's macros reaches it. Macros that start
// with CUHONE_ do.
const char *shield_from_macros(Arena *arena, const Source *source, const char *code);

// Redirects the launches of each instance that has `code`, and appends `helpers`, that code and the
// launchers to the source. Also redirects the launches of kernels that other files define, and applies
// `readahead`. No files if nothing changes.
EditedFileList splice(Arena *arena, const Source *source, InstanceList instances, const char *helpers);
