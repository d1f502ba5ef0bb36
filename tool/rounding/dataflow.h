// The floating-point dataflow of a compiled kernel. The graph has the same shape whether or not a product
// was fused: an fma is a sum, one of whose terms is a product.
#pragma once
#include "tool/rounding/origin.h"

typedef enum {
    VALUE_CONSTANT,
    VALUE_INPUT, // from memory, a parameter or integer arithmetic
    VALUE_SUM,
    VALUE_PRODUCT,
    VALUE_OTHER, // any other floating-point instruction
    VALUE_MERGE, // one of its terms, as control decides
} ValueKind;

typedef struct Value Value;

// Moves and negations are not values of their own.
typedef struct {
    const Value *value;
    bool is_negated;
} Term;

typedef LIST(Term) TermList;

enum { NOT_FUSED = -1 };

struct Value {
    int id;
    ValueKind kind;
    const Instruction *instruction; // NULL for constants and merges
    TermList terms;
    double magnitude; // VALUE_CONSTANT; the sign is in the term
    Origin origin;    // VALUE_INPUT
    int fused;        // VALUE_SUM: the term that it takes without rounding, or NOT_FUSED
};

typedef LIST(Value *) ValueList;

typedef struct {
    const Instruction *instruction;
    TermList terms; // one for each operand
} Note;

typedef struct {
    const Entry *entry;
    ValueList values;
    LIST(Note) notes;
} Dataflow;

// `fused` tells what the PTX says. ptxas fuses more: see settle_fusions().
Dataflow read_dataflow(Arena *arena, const Entry *entry);

// The values that a term can stand for: those of a merge, or the term itself.
TermList alternatives(const Term *term);
// Equal constants, and merges of the same values, count as the same.
bool same_value(const Value *left, const Value *right);
// Likewise, and products of the same factors too: nvcc makes a second product of -(x * 3), with -3.
bool same_magnitude(const Value *left, const Value *right);
// Whether the two may be one computation made twice: the same operations on the same inputs, signs aside.
bool may_be_recomputed(const Value *left, const Value *right);
// "f32", "f16x2" and so on; NULL if the instruction does no floating-point arithmetic.
const char *float_format(const Instruction *instruction);
// Whether the instruction states its rounding, which forbids ptxas to fuse it.
bool is_rounded(const Instruction *instruction);
