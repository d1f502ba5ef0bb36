// Prints expressions and statements under names that are unique in their scope. Internal to the emitter.
#pragma once
#include "passes/ir/stmt.h"
#include "passes/support/text.h"

typedef struct {
    const Var *var;
    const char *name;
} Binding;

typedef struct {
    Text *out;
    LIST(Binding) scope;
    StringList reserved; // names that the code uses for something else
    VarList written;     // everything else is declared const
    int indent;
    bool line_marks;
    bool on_host;
} Printer;

// Reserves the names of the functions and types that the block uses.
Printer new_printer(Text *out, Block body);
// Brings a variable into scope and returns its name.
const char *bind_var(Printer *printer, const Var *var);
const char *name_of(const Printer *printer, const Var *var);

// The operator that a binary operation is printed with, or NULL.
const char *infix_symbol(const Printer *printer, const Expr *expr);
void print_expr(Printer *printer, const Expr *expr);
void print_block(Printer *printer, Block block);
// Declares the shared arrays that the block uses.
void print_shared_arrays(Printer *printer, Block block);
// Prints `(float *a, int n)`, and binds the parameters.
void print_parameters(Printer *printer, VarList params, VarList restricted);
// Starts a line at the current indentation.
void print_line(Printer *printer, const char *format, ...) PRINTF_LIKE(2);
