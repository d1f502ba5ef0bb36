// The searching half of walk.h.
#include "passes/ir/walk.h"

const Expr *find_in_expr(const Expr *expr, ExprTest *test, void *context) {
    if (!expr || test(expr, context))
        return expr;
    const Expr *found = NULL;
    for (int i = 0; !found && i < expr->count; i++)
        found = find_in_expr(expr->operands[i], test, context);
    return found;
}

const Expr *find_in_header(const Stmt *stmt, ExprTest *test, void *context) {
    const Expr *const exprs[] = {stmt->value, stmt->target, stmt->begin, stmt->end, stmt->step};
    const Expr *found = NULL;
    for (int i = 0; !found && i < COUNT_OF(exprs); i++)
        found = find_in_expr(exprs[i], test, context);
    return found;
}

const Expr *find_in_stmt(const Stmt *stmt, ExprTest *test, void *context) {
    const Expr *found = find_in_header(stmt, test, context);
    if (!found)
        found = find_in_block(stmt->body, test, context);
    return found ? found : find_in_block(stmt->otherwise, test, context);
}

const Expr *find_in_block(Block block, ExprTest *test, void *context) {
    const Expr *found = NULL;
    for (int i = 0; !found && i < block.count; i++)
        found = find_in_stmt(block.items[i], test, context);
    return found;
}

const Stmt *find_stmt(Block block, StmtTest *test, void *context) {
    FOR_EACH (stmt, block) {
        const Stmt *found = test(*stmt, context) ? *stmt : find_stmt((*stmt)->body, test, context);
        if (!found)
            found = find_stmt((*stmt)->otherwise, test, context);
        if (found)
            return found;
    }
    return NULL;
}

static bool has_kind(const Stmt *stmt, void *kind) {
    return stmt->kind == *(const StmtKind *)kind;
}

const Stmt *find_kind(Block block, StmtKind kind) {
    return find_stmt(block, has_kind, &kind);
}

static bool names_var(const Expr *expr, void *var) {
    return expr->var == var;
}

static bool names_any(const Expr *expr, void *vars) {
    return expr->var && vars_contain(*(const VarList *)vars, expr->var);
}

static bool has_op(const Expr *expr, void *op) {
    return expr->op == *(const Op *)op;
}

bool expr_mentions(const Expr *expr, const Var *var) {
    return find_in_expr(expr, names_var, (void *)var);
}

bool expr_mentions_any(const Expr *expr, VarList vars) {
    return find_in_expr(expr, names_any, &vars);
}

bool stmt_mentions(const Stmt *stmt, const Var *var) {
    return find_in_stmt(stmt, names_var, (void *)var);
}

bool block_mentions(Block block, const Var *var) {
    return find_in_block(block, names_var, (void *)var);
}

static bool equals(const Expr *expr, void *wanted) {
    return same_expr(expr, wanted);
}

bool block_has_expr(Block block, const Expr *wanted) {
    return find_in_block(block, equals, (void *)wanted);
}

bool expr_has_op(const Expr *expr, Op op) {
    return find_in_expr(expr, has_op, &op);
}

typedef struct {
    Arena *arena;
    VarList *vars;
} Collector;

static bool collect_var(const Expr *expr, void *context) {
    const Collector *collector = context;
    if (expr->var)
        add_var(collector->arena, collector->vars, expr->var);
    return false;
}

void collect_expr_vars(Arena *arena, const Expr *expr, VarList *vars) {
    find_in_expr(expr, collect_var, &(Collector){arena, vars});
}

void collect_vars(Arena *arena, Block block, VarList *vars) {
    find_in_block(block, collect_var, &(Collector){arena, vars});
}

static bool collect_addressed(const Expr *expr, void *collector) {
    return expr->op == OP_ADDRESS && collect_var(expr->operands[0], collector);
}

void collect_outputs(Arena *arena, Block block, VarList *vars) {
    find_in_block(block, collect_addressed, &(Collector){arena, vars});
}

static bool collect_target(const Stmt *stmt, void *collector) {
    if (stmt->target)
        collect_var(stmt->target, collector);
    return find_in_expr(stmt->value, collect_addressed, collector);
}

void collect_written(Arena *arena, Block block, VarList *vars) {
    find_stmt(block, collect_target, &(Collector){arena, vars});
}

bool block_writes(Arena *arena, Block block, const Var *var) {
    VarList written = {0};
    collect_written(arena, block, &written);
    return vars_contain(written, var);
}

static bool collect_declaration(const Stmt *stmt, void *context) {
    const Collector *collector = context;
    if (stmt->var)
        add_var(collector->arena, collector->vars, stmt->var);
    return false;
}

void collect_declared(Arena *arena, Block block, VarList *vars) {
    find_stmt(block, collect_declaration, &(Collector){arena, vars});
}

static bool is_rolled_loop(const Stmt *stmt, void *context) {
    (void)context;
    return is_loop(stmt) && stmt->role != ROLE_LANES;
}

const Stmt *find_rolled_loop(Block block) {
    return find_stmt(block, is_rolled_loop, NULL);
}

bool jumps_out(const Stmt *stmt) {
    if (is_loop(stmt))
        return find_kind(stmt->body, STMT_RETURN) || find_kind(stmt->otherwise, STMT_RETURN);
    return stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE || stmt->kind == STMT_RETURN ||
           block_jumps_out(stmt->body) || block_jumps_out(stmt->otherwise);
}

bool block_jumps_out(Block block) {
    FOR_EACH (stmt, block)
        if (jumps_out(*stmt))
            return true;
    return false;
}

bool block_continues(Block block) {
    FOR_EACH (stmt, block)
        if ((*stmt)->kind == STMT_CONTINUE ||
            (!is_loop(*stmt) && (block_continues((*stmt)->body) || block_continues((*stmt)->otherwise))))
            return true;
    return false;
}

int count_stmts(Block block) {
    int count = block.count;
    FOR_EACH (stmt, block)
        count += count_stmts((*stmt)->body) + count_stmts((*stmt)->otherwise);
    return count;
}
