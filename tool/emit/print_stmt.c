#include "passes/ir/walk.h"
#include "tool/emit/printer.h"

#include <inttypes.h>

void print_line(Printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format(printer->out, "\n%*s%s", 4 * printer->indent, "",
                arena_vformat(printer->out->arena, format, arguments));
    va_end(arguments);
}

static const char *alignment_of(Arena *arena, const Var *array) {
    return array->align > array->type->align ? arena_format(arena, "__align__(%d) ", array->align) : "";
}

static void print_declaration(Printer *printer, const Stmt *stmt) {
    Text *out = printer->out;
    const Var *var = stmt->var;
    const char *name = bind_var(printer, var);
    if (var->type->kind == TYPE_ARRAY) {
        text_format(out, "%s%s %s[%" PRId64 "]", alignment_of(out->arena, var), var->type->element->name,
                    name, var->type->length);
        return;
    }
    const bool is_const = stmt->value && !var->rank && !vars_contain(printer->written, var);
    text_format(out, "%s%s %s", is_const ? "const " : "", var->type->name, name);
    for (int i = 0; i < var->rank; i++)
        text_format(out, "[%d]", var->extents[i]);
    if (!stmt->value)
        return;
    text_add(out, " = ");
    if (var->rank) // the only value that all of a register array can start with is zero
        text_add(out, "{}");
    else
        print_expr(printer, stmt->value);
}

static void print_assignment(Printer *printer, const Expr *target, const Expr *value) {
    const bool is_arithmetic = value->op >= OP_ADD && value->op <= OP_BIT_XOR;
    const char *symbol = is_arithmetic ? infix_symbol(printer, value) : NULL;
    const bool is_update = symbol && same_expr(value->operands[0], target);
    print_expr(printer, target);
    text_format(printer->out, " %s= ", is_update ? symbol : "");
    print_expr(printer, is_update ? value->operands[1] : value);
}

static void print_copy(Printer *printer, const Stmt *copy) {
    Arena *arena = printer->out->arena;
    const char *helper = copy->role == ROLE_ASYNC     ? "copy_async"
                         : copy->target->op == OP_VAR ? "load"
                         : copy->value->op == OP_VAR  ? "store"
                                                      : "copy";
    text_format(printer->out, "cuhone::%s<%d>(", helper, copy->bytes);
    print_expr(printer, address_of(arena, copy->target));
    text_add(printer->out, ", ");
    print_expr(printer, address_of(arena, copy->value));
    text_add(printer->out, ")");
}

static bool needs_braces(const Printer *printer, Block block) {
    if (block.count != 1 || printer->line_marks)
        return true;
    const Stmt *only = block.items[0];
    return only->kind == STMT_DECLARE || only->kind == STMT_IF || is_loop(only);
}

static void print_nested(Printer *printer, Block block, bool braces) {
    text_add(printer->out, braces ? " {" : "");
    printer->indent++;
    print_block(printer, block);
    printer->indent--;
    if (braces)
        print_line(printer, "}");
}

static void print_if(Printer *printer, const Stmt *stmt) {
    const bool braces = stmt->otherwise.count || needs_braces(printer, stmt->body);
    text_add(printer->out, "if (");
    print_expr(printer, stmt->value);
    text_add(printer->out, ")");
    print_nested(printer, stmt->body, braces);
    if (!stmt->otherwise.count)
        return;
    text_add(printer->out, " else");
    if (stmt->otherwise.count == 1 && stmt->otherwise.items[0]->kind == STMT_IF && !printer->line_marks) {
        text_add(printer->out, " ");
        print_if(printer, stmt->otherwise.items[0]);
    } else {
        print_nested(printer, stmt->otherwise, true);
    }
}

static void print_for(Printer *printer, const Stmt *loop) {
    Printer inner = *printer;
    Text *out = printer->out;
    const char *counter = bind_var(&inner, loop->var);
    text_format(out, "for (%s %s = ", loop->var->type->name, counter);
    print_expr(&inner, loop->begin);
    text_add(out, "; ");
    print_expr(&inner, binary(out->arena, OP_LT, use(out->arena, loop->var), loop->end));
    text_format(out, is_int(loop->step, 1) ? "; %s++" : "; %s += ", counter);
    if (!is_int(loop->step, 1))
        print_expr(&inner, loop->step);
    text_add(out, ")");
    print_nested(&inner, loop->body, needs_braces(printer, loop->body));
}

static bool only_assigns(Block block) {
    FOR_EACH (stmt, block)
        if ((*stmt)->kind != STMT_ASSIGN)
            return false;
    return true;
}

// A latch that `continue` must reach and that does not fit a for statement runs at the top of every trip
// but the first.
static void print_rotated_loop(Printer *printer, const Stmt *loop) {
    Arena *arena = printer->out->arena;
    const Var *again = new_var(arena, "again", &type_bool, STORAGE_LOCAL);
    const Stmt *leave = new_stmt(arena, (Stmt){.kind = STMT_BREAK});
    Block body = block_of(arena, if_then(arena, loop->at, use(arena, again), loop->otherwise));
    APPEND(arena, body, if_then(arena, loop->at, unary(arena, OP_NOT, loop->value), block_of(arena, leave)));
    append_block(arena, &body, loop->body);

    Printer inner = *printer;
    const char *name = bind_var(&inner, again);
    text_format(printer->out, "for (bool %s = false;; %s = true)", name, name);
    print_nested(&inner, body, true);
}

static void print_loop(Printer *printer, const Stmt *loop) {
    Text *out = printer->out;
    const bool latch_in_header =
        loop->otherwise.count && only_assigns(loop->otherwise) && !printer->line_marks;
    if (!latch_in_header && loop->otherwise.count && block_continues(loop->body)) {
        print_rotated_loop(printer, loop);
        return;
    }
    Block body = loop->body;
    text_add(out, latch_in_header ? "for (; " : "while (");
    print_expr(printer, loop->value);
    if (latch_in_header) {
        FOR_EACH (step, loop->otherwise) {
            text_add(out, step == loop->otherwise.items ? "; " : ", ");
            print_assignment(printer, (*step)->target, (*step)->value);
        }
    } else {
        append_block(out->arena, &body, loop->otherwise);
    }
    text_add(out, ")");
    print_nested(printer, body, needs_braces(printer, body));
}

static void print_stmt(Printer *printer, const Stmt *stmt) {
    Text *out = printer->out;
    if (printer->line_marks && stmt->at.line) {
        text_format(out, "\n#line %d ", stmt->at.line);
        if (stmt->at.file)
            text_add_literal(out, stmt->at.file);
    }
    if (stmt->unroll)
        print_line(printer, "#pragma unroll%s",
                   stmt->unroll > 0 ? arena_format(out->arena, " %d", stmt->unroll) : "");
    print_line(printer, "%s", "");
    switch (stmt->kind) {
    case STMT_IF: print_if(printer, stmt); return;
    case STMT_LOOP: print_loop(printer, stmt); return;
    case STMT_FOR: print_for(printer, stmt); return;
    case STMT_DECLARE: print_declaration(printer, stmt); break;
    case STMT_ASSIGN: print_assignment(printer, stmt->target, stmt->value); break;
    case STMT_EVAL: print_expr(printer, stmt->value); break;
    case STMT_COPY: print_copy(printer, stmt); break;
    case STMT_BREAK: text_add(out, "break"); break;
    case STMT_CONTINUE: text_add(out, "continue"); break;
    case STMT_RETURN: text_add(out, "return"); break;
    case STMT_BARRIER: text_add(out, "__syncthreads()"); break;
    }
    text_add(out, ";");
}

void print_block(Printer *printer, Block block) {
    Printer inner = *printer;
    FOR_EACH (stmt, block)
        print_stmt(&inner, *stmt);
}

void print_shared_arrays(Printer *printer, Block block) {
    Arena *arena = printer->out->arena;
    VarList vars = {0};
    collect_vars(arena, block, &vars);
    FOR_EACH (item, vars) {
        const Var *var = *item;
        if (var->storage != STORAGE_SHARED)
            continue;
        const char *name = bind_var(printer, var), *element_name = var->type->element->name;
        if (var->type->length) {
            print_line(printer, "__shared__ %s%s %s[%" PRId64 "];", alignment_of(arena, var), element_name,
                       name, var->type->length);
        } else { // under one name and type, which no other kernel's declaration can contradict
            print_line(printer, "extern __shared__ __align__(16) unsigned char cuhone_dynamic_shared[];");
            print_line(printer, "%s *const %s = (%s *)cuhone_dynamic_shared;", element_name, name,
                       element_name);
        }
    }
}

void print_parameters(Printer *printer, VarList params, VarList restricted) {
    Text *out = printer->out;
    text_add(out, "(");
    FOR_EACH (item, params) {
        const Var *param = *item;
        text_add(out, item == params.items ? "" : ", ");
        if (param->type->kind == TYPE_POINTER)
            text_format(out, "%s%s *%s", vars_contain(printer->written, param) ? "" : "const ",
                        param->type->element->name, vars_contain(restricted, param) ? "__restrict__ " : "");
        else
            text_format(out, "%s ", param->type->name);
        text_add(out, bind_var(printer, param));
    }
    text_add(out, ")");
}
