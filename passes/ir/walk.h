// Shared ways to search and rewrite the IR.
#pragma once
#include "passes/ir/stmt.h"

// Searches stop at, and return, the first node for which the test holds. Parents come before children.
typedef bool ExprTest(const Expr *expr, void *context);
typedef bool StmtTest(const Stmt *stmt, void *context);

const Expr *find_in_expr(const Expr *expr, ExprTest *test, void *context);   // `expr` may be NULL
const Expr *find_in_header(const Stmt *stmt, ExprTest *test, void *context); // not in nested blocks
const Expr *find_in_stmt(const Stmt *stmt, ExprTest *test, void *context);
const Expr *find_in_block(Block block, ExprTest *test, void *context);
const Stmt *find_stmt(Block block, StmtTest *test, void *context);
const Stmt *find_kind(Block block, StmtKind kind);
const Stmt *find_rolled_loop(Block block); // any loop but one over lanes

bool expr_mentions(const Expr *expr, const Var *var);
bool expr_mentions_any(const Expr *expr, VarList vars);
bool stmt_mentions(const Stmt *stmt, const Var *var);
bool block_mentions(Block block, const Var *var);
bool expr_has_op(const Expr *expr, Op op);
bool block_has_expr(Block block, const Expr *wanted);
// Adds each variable that is read or written, in order of appearance.
void collect_expr_vars(Arena *arena, const Expr *expr, VarList *vars);
void collect_vars(Arena *arena, Block block, VarList *vars);
// Adds each variable whose address a call gets.
void collect_outputs(Arena *arena, Block block, VarList *vars);
// Adds each variable that is assigned, stored through, or whose address a call gets.
void collect_written(Arena *arena, Block block, VarList *vars);
bool block_writes(Arena *arena, Block block, const Var *var);
// Adds each variable that a STMT_DECLARE or STMT_FOR introduces.
void collect_declared(Arena *arena, Block block, VarList *vars);
// Whether a break, continue or return can take control out of the statement.
bool jumps_out(const Stmt *stmt);
bool block_jumps_out(Block block);
bool block_continues(Block block); // the loop around it
int count_stmts(Block block);

// Called on each node after its operands were rewritten. Returns the node or its replacement.
typedef const Expr *ExprRewriter(Arena *arena, const Expr *expr, void *context);
// Called on each statement after its nested blocks were rewritten. Appends what replaces it to `out`.
typedef void StmtRewriter(Arena *arena, const Stmt *stmt, Block *out, void *context);

const Expr *rewrite_expr(Arena *arena, const Expr *expr, ExprRewriter *rewriter, void *context);
Stmt *rewrite_header(Arena *arena, const Stmt *stmt, ExprRewriter *rewriter, void *context);
Block rewrite_exprs(Arena *arena, Block block, ExprRewriter *rewriter, void *context);
Block rewrite_stmts(Arena *arena, Block block, StmtRewriter *rewriter, void *context);

// Replaces every expression that equals `from`.
const Expr *replace_in_expr(Arena *arena, const Expr *expr, const Expr *from, const Expr *to);
Block replace_in_block(Arena *arena, Block block, const Expr *from, const Expr *to);
// Replaces one variable by another, also where it is declared or is the root of an element.
Block rename_var(Arena *arena, Block block, const Var *from, const Var *to);
// A copy that declares variables of its own, so that it can stand beside the block.
Block fresh_copy(Arena *arena, Block block);
