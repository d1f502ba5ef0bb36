// Values: what an rvalue is. Structs and arrays are trees of scalars and pointers.
#pragma once
#include "tool/front/lift/place.h"

typedef LIST(const Value *) ValueList;

// At most one field is set; none for void and empty records.
struct Value {
    const Expr *scalar;
    const Place *target; // a pointer's
    ValueList parts;
    const Closure *closure;
};

// What an expression yields. An assignment has both fields, so that its result needs no second load.
typedef struct {
    const Shape *shape;
    const Place *place; // NULL for an rvalue
    const Value *value;
    bool is_snapshot; // an lvalue of which only the present value is known, so no reference can bind to it
} Operand;

const Value *new_value(Lifter *lifter, Value value);
const Value *scalar_value(Lifter *lifter, const Expr *scalar);
const Value *pointer_value(Lifter *lifter, const Place *target);
const Value *builtin_value(Lifter *lifter, Op op); // threadIdx or its kin

Operand place_operand(const Place *place);
Operand value_operand(const Shape *shape, const Value *value);
Operand scalar_operand(Lifter *lifter, const Expr *scalar);
Operand pointer_operand(Lifter *lifter, const Place *target);
Operand void_operand(Lifter *lifter);

const Value *load_value(Lifter *lifter, const Place *place);
// Initialises the place if it is undeclared. The value has the place's shape.
void store_value(Lifter *lifter, const Place *place, const Value *value);
const Value *choose_value(Lifter *lifter, const Expr *condition, const Value *then, const Value *otherwise);

const Value *operand_value(Lifter *lifter, Operand operand);
const Expr *operand_scalar(Lifter *lifter, Operand operand);
// Where a pointer points, or an array's first element.
const Place *operand_target(Lifter *lifter, Operand operand);
// What a reference to the operand binds to. An rvalue is put in a temporary that `maker` identifies.
const Place *operand_place(Lifter *lifter, Operand operand, const char *name, CXCursor maker);

// The operand's value after a standard conversion.
const Value *convert_operand(Lifter *lifter, Operand operand, const Shape *shape);
