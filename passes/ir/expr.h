// Variables and expressions. Both are immutable once built, so kernels share them freely.
#pragma once
#include "passes/ir/type.h"

typedef struct Expr Expr;

typedef enum {
    STORAGE_LOCAL,    // a thread's own: a scalar, or an array that is reached through OP_ELEMENT
    STORAGE_PARAM,    // comes from the launcher and is never assigned: a scalar or a pointer
    STORAGE_SHARED,   // an array; all `extern __shared__` arrays are one variable of length 0
    STORAGE_GLOBAL,   // an array that stands for a __device__ or __managed__ variable
    STORAGE_CONSTANT, // an array that stands for a __constant__ or const __device__ variable
} Storage;

enum { MAX_RANK = 10 };

typedef struct {
    int id;
    const char *name; // the user's where there is one; the emitter makes it unique
    const Type *type;
    Storage storage;
    int align;        // of an array, where it is more than its element's
    int multiple;     // an integer's value is always a multiple of this, if it is not 0
    bool is_ordered;  // a lane that stands for trips of a loop which may meet in memory
    bool is_restrict; // the user declared the pointer __restrict__

    // STORAGE_PARAM: the host expression, of exactly this type, in terms of the launcher's parameters:
    //   "n", "image.pixels", "(int)mode". NULL where `definition` is set.
    // STORAGE_GLOBAL, STORAGE_CONSTANT: the device expression for a pointer to the first element:
    //   "::table", "((float *)::ns::grid)", "(&::counter)".
    const char *spelling;
    const char *symbol; // STORAGE_GLOBAL, STORAGE_CONSTANT: the variable's qualified name
    // How the launcher computes it: a STORAGE_PARAM from other parameters, or a STORAGE_LOCAL of the
    // launcher's own, such as a span.
    const Expr *definition;

    // Passes widen a local scalar into a small array of registers, which OP_VAR then subscripts.
    int rank;
    int extents[MAX_RANK];
} Var;

typedef LIST(const Var *) VarList;

// Both operands of a binary operation have the same type, shifts aside, and it is at least as wide as
// int: every conversion is an OP_CAST. Conditions are bool.
typedef enum {
    OP_INT,  // `integer`; also true and false
    OP_REAL, // `real`; float or double
    OP_VAR,  // `var`, with one operand for each of its `rank` subscripts
    // Unsigned; `integer` is the dimension, 0 to 2.
    OP_THREAD_IDX,
    OP_BLOCK_IDX,
    OP_BLOCK_DIM,
    OP_GRID_DIM,
    // The scalar of this type at `(char *)&var[operands[0]] + operands[1]`, where `var` is a pointer
    // parameter or an array, and the second operand may be absent. This is the only way to memory.
    OP_ELEMENT,
    OP_ADDRESS, // of an OP_ELEMENT or OP_VAR; only as an operand of a call
    OP_CAST,    // also from a pointer parameter to bool
    OP_NEG,
    OP_NOT,
    OP_COMPLEMENT,
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_REM,
    OP_SHL,
    OP_SHR,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_MIN, // integers only
    OP_MAX,
    OP_EQ,
    OP_NE,
    OP_LT,
    OP_LE,
    OP_GT,
    OP_GE,
    OP_AND, // these three evaluate their later operands only when needed
    OP_OR,
    OP_SELECT,
    // Floating-point operations whose rounding is pinned: no compiler fuses or splits them.
    OP_ADD_RN,
    OP_SUB_RN,
    OP_MUL_RN,
    OP_FMA,
    // An addition that the original fuses with a product hidden in a library function, as in
    // `expf(x) + y`. It cannot be pinned, so the compiled twin is checked instead.
    OP_ADD_FUSING,
    // `callee`, a function of the CUDA library or of cuhone's helpers; the user's functions are inlined.
    // `integer` is an Opacity, or the number of a site while roundings are pinned.
    OP_CALL,
} Op;

// A call that is not pure is the whole value of a STMT_DECLARE or STMT_EVAL.
typedef enum {
    EFFECT_PURE,
    EFFECT_OUTPUTS, // writes through its OP_ADDRESS operands: sincosf, frexp
    EFFECT_ATOMIC,  // reads and writes through its first operand
    EFFECT_WARP,    // depends on which threads share a warp or block: shuffles, votes, __syncthreads_or
    EFFECT_FENCE,
} Effect;

struct Expr {
    Op op;
    const Type *type;
    int count;
    const Expr *const *operands;
    int64_t integer;
    double real;
    const Var *var;
    const char *callee;
    Effect effect;
};

typedef LIST(const Expr *) ExprList;

// The caller may fill in the other fields before the variable's first use.
Var *new_var(Arena *arena, const char *name, const Type *type, Storage storage);
Var *copy_var(Arena *arena, const Var *var); // a different variable, alike in all else
bool vars_contain(VarList vars, const Var *var);
void add_var(Arena *arena, VarList *vars, const Var *var); // unless it is there already

// Constructors fold integer and boolean constants and identities, and never floating-point ones.
const Expr *int_of(Arena *arena, const Type *type, int64_t value);
const Expr *int_const(Arena *arena, int64_t value); // of type int
const Expr *bool_const(Arena *arena, bool value);
const Expr *real_of(Arena *arena, const Type *type, double value);
const Expr *use(Arena *arena, const Var *var);
const Expr *subscripted(Arena *arena, const Var *var, ExprList subscripts);
const Expr *builtin(Arena *arena, Op op, int dimension);
const Expr *element(Arena *arena, const Type *type, const Var *root, const Expr *index, const Expr *offset);
const Expr *address_of(Arena *arena, const Expr *place);
const Expr *cast(Arena *arena, const Type *type, const Expr *value);
const Expr *unary(Arena *arena, Op op, const Expr *operand);
const Expr *binary(Arena *arena, Op op, const Expr *left, const Expr *right);
const Expr *choose(Arena *arena, const Expr *condition, const Expr *then, const Expr *otherwise);
const Expr *fused(Arena *arena, const Expr *left, const Expr *right, const Expr *addend);
const Expr *call(Arena *arena, const Type *type, const char *callee, Effect effect, ExprList arguments);
// The same operation on other operands, folded again.
const Expr *with_operands(Arena *arena, const Expr *expr, const Expr *const *operands);

bool is_int(const Expr *expr, int64_t value);
bool is_comparison(Op op);
// A total order on the structure of expressions; 0 for equal ones.
int compare_exprs(const Expr *left, const Expr *right);
bool same_expr(const Expr *left, const Expr *right);
