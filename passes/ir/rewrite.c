// The rewriting half of walk.h.
#include "passes/ir/walk.h"

const Expr *rewrite_expr(Arena *arena, const Expr *expr, ExprRewriter *rewriter, void *context) {
    if (!expr)
        return NULL;
    const Expr **changed = NULL;
    for (int i = 0; i < expr->count; i++) {
        const Expr *operand = rewrite_expr(arena, expr->operands[i], rewriter, context);
        if (operand != expr->operands[i] && !changed) {
            changed = NEW_ARRAY(arena, const Expr *, expr->count);
            for (int j = 0; j < i; j++)
                changed[j] = expr->operands[j];
        }
        if (changed)
            changed[i] = operand;
    }
    return rewriter(arena, changed ? with_operands(arena, expr, changed) : expr, context);
}

Stmt *rewrite_header(Arena *arena, const Stmt *stmt, ExprRewriter *rewriter, void *context) {
    Stmt *copy = new_stmt(arena, *stmt);
    const Expr **const exprs[] = {&copy->value, &copy->target, &copy->begin, &copy->end, &copy->step};
    for (int i = 0; i < COUNT_OF(exprs); i++)
        *exprs[i] = rewrite_expr(arena, *exprs[i], rewriter, context);
    return copy;
}

Block rewrite_exprs(Arena *arena, Block block, ExprRewriter *rewriter, void *context) {
    Block out = {0};
    FOR_EACH (stmt, block) {
        Stmt *copy = rewrite_header(arena, *stmt, rewriter, context);
        copy->body = rewrite_exprs(arena, copy->body, rewriter, context);
        copy->otherwise = rewrite_exprs(arena, copy->otherwise, rewriter, context);
        APPEND(arena, out, copy);
    }
    return out;
}

Block rewrite_stmts(Arena *arena, Block block, StmtRewriter *rewriter, void *context) {
    Block out = {0};
    FOR_EACH (item, block) {
        const Stmt *stmt = *item;
        if (stmt->body.count || stmt->otherwise.count) {
            Stmt *copy = with_body(arena, stmt, rewrite_stmts(arena, stmt->body, rewriter, context));
            copy->otherwise = rewrite_stmts(arena, stmt->otherwise, rewriter, context);
            stmt = copy;
        }
        rewriter(arena, stmt, &out, context);
    }
    return out;
}

typedef struct {
    const Expr *from, *to;
} Replacement;

static const Expr *replace_node(Arena *arena, const Expr *expr, void *context) {
    (void)arena;
    const Replacement *replacement = context;
    return same_expr(expr, replacement->from) ? replacement->to : expr;
}

const Expr *replace_in_expr(Arena *arena, const Expr *expr, const Expr *from, const Expr *to) {
    return rewrite_expr(arena, expr, replace_node, &(Replacement){from, to});
}

Block replace_in_block(Arena *arena, Block block, const Expr *from, const Expr *to) {
    return rewrite_exprs(arena, block, replace_node, &(Replacement){from, to});
}

typedef struct {
    VarList from, to;
} Renaming;

static const Var *renamed(const Renaming *renaming, const Var *var) {
    for (int i = 0; var && i < renaming->from.count; i++)
        if (renaming->from.items[i] == var)
            return renaming->to.items[i];
    return var;
}

static const Expr *rename_node(Arena *arena, const Expr *expr, void *renaming) {
    const Var *var = renamed(renaming, expr->var);
    if (var == expr->var)
        return expr;
    Expr *copy = NEW(arena, Expr);
    *copy = *expr;
    copy->var = var;
    return copy;
}

static void rename_header(Arena *arena, const Stmt *stmt, Block *out, void *renaming) {
    Stmt *copy = rewrite_header(arena, stmt, rename_node, renaming);
    copy->var = renamed(renaming, stmt->var);
    APPEND(arena, *out, copy);
}

Block rename_var(Arena *arena, Block block, const Var *from, const Var *to) {
    return rewrite_stmts(arena, block, rename_header, &(Renaming){{&from, 1}, {&to, 1}});
}

Block fresh_copy(Arena *arena, Block block) {
    Renaming renaming = {0};
    collect_declared(arena, block, &renaming.from);
    FOR_EACH (var, renaming.from)
        APPEND(arena, renaming.to, copy_var(arena, *var));
    return rewrite_stmts(arena, block, rename_header, &renaming);
}
