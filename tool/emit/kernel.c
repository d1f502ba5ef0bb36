#include "passes/analysis/access.h"
#include "passes/ir/walk.h"
#include "tool/emit/printer.h"
#include "tool/emit/twins.h"

const char *emit_helpers(void) {
    static const char helpers[] = {
#include "helpers.inc"
    };
    return helpers;
}

const char *emit_guard_helpers(void) {
    static const char helpers[] = {
#include "guard.inc"
    };
    return helpers;
}

static void print_function(Text *out, VarList params, VarList restricted, Block body, bool line_marks) {
    Printer printer = new_printer(out, body);
    printer.line_marks = line_marks;
    print_parameters(&printer, params, restricted);
    text_add(out, " {");
    printer.indent = 1;
    print_shared_arrays(&printer, body);
    print_block(&printer, body);
    text_add(out, "\n}\n");
}

void emit_kernel(Text *out, const Kernel *kernel, const char *name, bool line_marks) {
    VarList restricted = {0};
    FOR_EACH (param, kernel->params)
        if ((*param)->is_restrict)
            APPEND(out->arena, restricted, *param);

    text_add(out, "extern \"C\" __global__ void ");
    if (kernel->launch_bounds)
        text_format(out, "__launch_bounds__(%d) ", kernel->launch_bounds);
    text_add(out, name);
    print_function(out, kernel->params, restricted, kernel->body, line_marks);
}

VarList twin_parameters(const Twin *twin) {
    VarList used = {0}, params = {0};
    collect_vars(twin->arena, twin->body, &used);
    FOR_EACH (param, twin->nest->kernel->params)
        if (vars_contain(used, *param))
            APPEND(twin->arena, params, *param);
    FOR_EACH (var, used)
        if ((*var)->storage == STORAGE_PARAM)
            add_var(twin->arena, &params, *var);
    return params;
}

// nvcc may keep what a restricted pointer reaches in a register across a barrier.
static VarList restricted_in(const Twin *twin) {
    VarList exchanged = {0}, restricted = {0};
    if (find_synchronisation(twin->body))
        collect_written(twin->arena, twin->body, &exchanged);
    FOR_EACH (root, twin->nest->unaliased)
        if (!vars_contain(exchanged, *root))
            APPEND(twin->arena, restricted, *root);
    return restricted;
}

void emit_twin(Text *out, const Twin *twin, const char *name, bool line_marks) {
    text_format(out, "__global__ void __launch_bounds__(%d", threads_of(twin));
    if (twin->recipe.values[REMAP_RESIDENT])
        text_format(out, ", %d", twin->recipe.values[REMAP_RESIDENT]);
    text_format(out, ")\n%s", name);
    print_function(out, twin_parameters(twin), restricted_in(twin), twin->body, line_marks);
}

void emit_dump(Text *out, Block body) {
    Printer printer = new_printer(out, body);
    VarList vars = {0};
    collect_vars(out->arena, body, &vars);
    FOR_EACH (var, vars)
        if ((*var)->storage == STORAGE_PARAM)
            bind_var(&printer, *var);
    print_shared_arrays(&printer, body);
    print_block(&printer, body);
}
