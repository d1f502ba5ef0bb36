#include "passes/ir/walk.h"
#include "tool/emit/printer.h"

#include <string.h>

static bool reserve_names(const Expr *expr, void *context) {
    Printer *printer = context;
    const Type *pointee = expr->var ? expr->var->type->element : NULL;
    const char *name = expr->callee ? expr->callee : pointee ? pointee->name : NULL;
    if (name && !strings_contain(printer->reserved, name))
        APPEND(printer->out->arena, printer->reserved, name);
    return false;
}

Printer new_printer(Text *out, Block body) {
    static const char *const always[] = {"min",      "max",     "threadIdx", "blockIdx",
                                         "blockDim", "gridDim", "dim3"};
    Printer printer = {.out = out};
    for (int i = 0; i < COUNT_OF(always); i++)
        APPEND(out->arena, printer.reserved, always[i]);
    find_in_block(body, reserve_names, &printer);
    collect_written(out->arena, body, &printer.written);
    return printer;
}

static bool is_taken(const Printer *printer, const char *name) {
    FOR_EACH (binding, printer->scope)
        if (!strcmp(binding->name, name))
            return true;
    return strings_contain(printer->reserved, name);
}

const char *bind_var(Printer *printer, const Var *var) {
    Arena *arena = printer->out->arena;
    const char *name = var->name;
    for (int suffix = 2; is_taken(printer, name); suffix++)
        name = arena_format(arena, "%s_%d", var->name, suffix);
    APPEND(arena, printer->scope, (Binding){var, name});
    return name;
}

const char *name_of(const Printer *printer, const Var *var) {
    for (int i = printer->scope.count - 1; i >= 0; i--)
        if (printer->scope.items[i].var == var)
            return printer->scope.items[i].name;
    if (!var->spelling)
        internal_fault("`%s` is printed out of scope", var->name);
    return var->spelling;
}
