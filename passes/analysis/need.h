// What a twin assumes of a launch. The guard checks each need and runs the original if one fails.
#pragma once
#include "passes/ir/expr.h"

typedef enum {
    NEED_SHAPE,     // `value` == `number`, where `value` is an extent of the launch
    NEED_AT_LEAST,  // the enclosure `value` >= `number`
    NEED_FITS,      // the terms of the enclosure `value`, summed in any order, fit `number` signed bytes
    NEED_DIVISIBLE, // `value` is a multiple of `other`, for the iterations to be the same
    NEED_MULTIPLE,  // `value` is a multiple of `number`, for a stride to be aligned
    NEED_ALIGNED,   // the pointer `value` is a multiple of `number`
} NeedKind;

typedef struct {
    NeedKind kind;
    const Expr *value, *other;
    int64_t number;
} Need;

typedef LIST(Need) Needs;

// Adds a need unless another implies it, or it is known to hold.
void add_need(Arena *arena, Needs *needs, Need need);
bool needs_imply(Needs needs, Need need);

// The bytes that a kernel can touch through one pointer or symbol.
typedef struct {
    const Var *root;
    bool is_written;
    ExprList spans; // enclosures of offsets in bytes; none if some offset depends on data
} Reach;

typedef LIST(Reach) ReachList;

// Two reaches that must not overlap, unless they may be exactly the same array.
typedef struct {
    const Reach *first, *second;
    bool may_coincide;
} Separation;

typedef LIST(Separation) SeparationList;
