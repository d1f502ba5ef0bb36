#include "tool/rounding/probe.h"

#include "tool/emit/emit.h"
#include "tool/rounding/ptxas.h"

#include <string.h>

static const char probe_helpers[] = {
#include "probe.inc"
};

static void add_probe_body(Text *out, const Probe *probe, int number) {
    Arena *arena = out->arena;
    Kernel kernel = *probe->instance->kernel;
    kernel.body = probe->numbering.body;
    kernel.launch_bounds = 0;
    APPEND(arena, kernel.params, probe->numbering.token);
    Text text = {.arena = arena};
    emit_kernel(&text, &kernel, arena_format(arena, "cuhone_body_%d", number), false);
    text_format(out, "static __device__ __forceinline__%s", strstr(text_string(&text), " void "));
}

// With the original's parameter list, the two name their inputs alike in PTX.
static void add_probe(Text *out, const Probe *probe, int number) {
    const Instance *instance = probe->instance;
    add_probe_body(out, probe, number);
    text_format(out, "extern \"C\" __global__ void cuhone_probe_%d(", number);
    FOR_EACH (parameter, instance->parameters)
        text_format(out, "%s%s", parameter == instance->parameters.items ? "" : ", ", *parameter);
    text_format(out, ") {\n    int cuhone_token = 0;\n    cuhone_body_%d(", number);
    FOR_EACH (param, instance->kernel->params)
        text_format(out, "%s, ", (*param)->spelling);
    // The last note keeps the others alive, and tells what nvcc has called the original.
    text_format(out,
                "cuhone_token);\n"
                "    asm volatile(\"" PTX_NOTE
                "original %%0, %%1;\" ::\"l\"((const void *)%s), \"r\"(cuhone_token));\n"
                "}\n",
                instance->address);
}

static const char *original_name(const Entry *probe) {
    FOR_EACH (instruction, probe->instructions) {
        if (strcmp(instruction->opcode, PTX_NOTE "original"))
            continue;
        const Operand *address = &instruction->operands.items[0];
        while (address->definitions.count == 1 && address->definitions.items[0]->operands.count == 1)
            address = &address->definitions.items[0]->operands.items[0];
        return address->name;
    }
    return "";
}

static Objection read_probe(Arena *arena, const Toolchain *toolchain, Target target, const char *ptx,
                            Probe *probe, const Entry *probe_entry) {
    const Entry *original_entry = probe_entry ? read_entry(arena, ptx, original_name(probe_entry)) : NULL;
    if (!original_entry)
        return (Objection){.rule = RULE_COMPILES,
                           .message =
                               arena_format(arena, "nvcc's code for %s lacks this kernel", target.name)};
    const Dataflow original = read_dataflow(arena, original_entry),
                   probed = read_dataflow(arena, probe_entry);
    if (!settle_fusions(arena, toolchain, target, &original))
        return (Objection){.rule = RULE_PTXAS,
                           .message =
                               arena_format(arena,
                                            "cannot tell which products ptxas fuses for %s; write fmaf() "
                                            "or __fmul_rn() where a product has several uses",
                                            target.name)};
    return observe(arena, &probe->numbering, &original, &probed, &probe->observations);
}

// Probes take the addresses of kernels, and ptxas then refuses to assemble one kernel alone. So the originals
// are read from a copy of the module in which the probes are blank.
static void read_probes(Arena *arena, const Toolchain *toolchain, Target target, const char *ptx,
                        ProbeList probes) {
    const Entry **entries = NEW_ARRAY(arena, const Entry *, probes.count);
    char *originals = arena_string(arena, ptx, strlen(ptx));
    for (int i = 0; i < probes.count; i++) {
        entries[i] = read_entry(arena, ptx, arena_format(arena, "cuhone_probe_%d", i));
        if (entries[i])
            memset(originals + entries[i]->body_start, ' ', entries[i]->body_end - entries[i]->body_start);
    }
    for (int i = 0; i < probes.count; i++)
        probes.items[i]->objection =
            read_probe(arena, toolchain, target, originals, probes.items[i], entries[i]);
}

// Without its file name, which lies in a temporary folder.
static const char *first_error(Arena *arena, const char *log) {
    const char *error = strstr(log, "error");
    return error ? arena_string(arena, error, strcspn(error, "\n")) : "nvcc failed";
}

void run_probes(Arena *arena, const Request *request, const Source *source, Target target, ProbeList probes) {
    if (!probes.count)
        return;
    Text code = {.arena = arena};
    text_format(&code, "%s\n%s\n", emit_helpers(), probe_helpers);
    for (int i = 0; i < probes.count; i++)
        add_probe(&code, probes.items[i], i);
    const DeviceCompile compiled =
        compile_to_ptx(arena, request->toolchain, target, request->source,
                       shield_from_macros(arena, source, text_string(&code)), (StringList){0});
    if (compiled.ok) {
        read_probes(arena, request->toolchain, target, compiled.ptx, probes);
    } else if (probes.count == 1) {
        probes.items[0]->objection =
            (Objection){.rule = RULE_COMPILES,
                        .message = arena_format(arena, "a copy of the kernel does not compile for %s: %s",
                                                target.name, first_error(arena, compiled.log))};
    } else {
        const int half = probes.count / 2;
        run_probes(arena, request, source, target, (ProbeList){probes.items, half});
        run_probes(arena, request, source, target, (ProbeList){probes.items + half, probes.count - half});
    }
}
