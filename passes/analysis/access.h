// The reads and writes of memory in a piece of a kernel.
#pragma once
#include "passes/analysis/poly.h"
#include "passes/ir/stmt.h"

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_CALL /* an atomic, or a call's output */ } AccessKind;

typedef struct {
    AccessKind kind;
    const Expr *place; // an OP_ELEMENT
    const Var *root;
    Poly bytes; // from the root
    const Stmt *stmt;
    Block path;   // the loops and branches around it, outermost first
    int position; // of the statement of the block that holds it
    bool is_lazy; // an operator or an earlier jump can skip it even where its path is taken
} Access;

typedef LIST(Access) AccessList;

// In program order. A thread's own arrays are not memory.
AccessList collect_accesses(Arena *arena, Block block);
AccessList accesses_of(Arena *arena, AccessList accesses, const Var *root);

bool is_memory(const Expr *expr);
bool reads_memory(const Expr *expr);
bool has_loaded_address(const Expr *place);
// Whether it happens on every trip of the loops of its path.
bool is_unconditional(const Access *access);
bool is_in_loop(const Access *access);
// Whether the expression is the access's element, however it spells the index.
bool names_element(Arena *arena, const Expr *expr, const Access *access);
// Whether two accesses to one root share no byte when the same variables have the same values.
bool are_distinct(Arena *arena, const Access *left, const Access *right);
// A barrier, or a call that orders or exchanges memory with other threads.
const Stmt *find_synchronisation(Block block);
