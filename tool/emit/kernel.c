#include "tool/emit/emit.h"
#include "tool/emit/printer.h"

const char *emit_helpers(void) {
    static const char helpers[] = {
#include "helpers.inc"
    };
    return helpers;
}

void emit_kernel(Text *out, const Kernel *kernel, const char *name, bool line_marks) {
    Printer printer = new_printer(out, kernel->body);
    printer.line_marks = line_marks;
    VarList restricted = {0};
    FOR_EACH (param, kernel->params)
        if ((*param)->is_restrict)
            APPEND(out->arena, restricted, *param);

    text_add(out, "extern \"C\" __global__ void ");
    if (kernel->launch_bounds)
        text_format(out, "__launch_bounds__(%d) ", kernel->launch_bounds);
    text_add(out, name);
    print_parameters(&printer, kernel->params, restricted);
    text_add(out, " {");
    printer.indent = 1;
    print_shared_arrays(&printer, kernel->body);
    print_block(&printer, kernel->body);
    text_add(out, "\n}\n");
}
