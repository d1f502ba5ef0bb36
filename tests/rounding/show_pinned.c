// Prints a file's kernels with their roundings pinned, each as NAME_honed_NUMBER, or why not. The output
// compiles.
//
//     show_pinned FILE.cu NVCC [NVCC_FLAGS...]
#include "tests/rounding/command.h"
#include "tool/emit/emit.h"
#include "tool/rounding/rounding.h"

static void add_remarks(Text *out, const char *subject, RemarkList remarks) {
    FOR_EACH (remark, remarks)
        text_format(out, "// %s:%d: %s (%d): %s\n", subject, remark->at.line, remark->pass, remark->rule,
                    remark->message);
}

static void add_instance(Text *out, const Instance *instance, int number) {
    add_remarks(out, instance->name, instance->remarks);
    if (!instance->kernel)
        return;
    const char *fault = verify_block(out->arena, instance->kernel->body);
    if (fault)
        internal_fault("%s: %s", instance->name, fault);
    emit_kernel(out, instance->kernel,
                arena_format(out->arena, "%s_honed_%d", instance->kernel->name, number), false);
}

static int show_pinned(Arena *arena, const Toolchain *toolchain, const char *path) {
    const Request request = {
        .source = path, .toolchain = toolchain, .settings = NEW(arena, Settings), .edit_headers = true};
    RemarkList remarks = {0};
    Text kernels = {.arena = arena};
    Source *source = parse_source(arena, &request, &remarks);
    add_remarks(&kernels, path, remarks);
    if (!source) {
        fputs(text_string(&kernels), stderr);
        return EXIT_FAILURE;
    }
    const InstanceList instances = source_instances(source);
    pin_roundings(arena, &request, source, instances);
    for (int i = 0; i < instances.count; i++)
        add_instance(&kernels, &instances.items[i], i);
    const char *code = arena_format(arena, "%s\n%s", emit_helpers(), text_string(&kernels));
    printf("#include \"%s\"\n%s", path, shield_from_macros(arena, source, code));
    close_source(source);
    return EXIT_SUCCESS;
}

int main(int count, char **words) {
    return run_command(show_pinned, count - 1, words + 1);
}
