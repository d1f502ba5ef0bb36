// A window is a box of memory that some lanes read or write between them, held in an array of registers.
// Its last dimension runs along memory.
#pragma once
#include "passes/analysis/access.h"
#include "passes/transform/distribute.h"
#include "passes/transform/twin.h"

enum { MAX_WINDOW_CELLS = 256 };

typedef struct {
    Poly stride;     // in bytes; none if the address is not linear in `lane`, which then stays in the base
    const Var *lane; // one of those that it stands for
    int extent;
} Side;

typedef struct {
    const Access *access;
    Poly rows[MAX_RANK];
    Poly column; // in bytes from the base
} WindowUse;

typedef struct {
    const Expr *like; // one of its places
    bool is_stored;
    Poly base; // in bytes, without a constant term
    LIST(Side) sides;
    int64_t first; // of a row, in bytes from the base
    int length;
    bool is_used[MAX_WINDOW_CELLS]; // in each row
    LIST(WindowUse) uses;
    const Var *registers;
} Window;

// The window of one access over the lanes around it. False if it would be too large.
bool window_of(Arena *arena, const Access *access, Window *window);
// Whether the lane is one of those that the window's rows run along.
bool runs_along_rows(const Window *window, const Var *lane);
// Extends `into` by a window that lies beside or below it. False if the two make no box.
bool merge_columns(Arena *arena, Window *into, const Window *other);
bool merge_rows(Arena *arena, Window *into, const Window *other);

// Makes the registers, and returns their declaration.
Stmt *declare_window(Arena *arena, Window *window);
const Expr *register_for(Arena *arena, const Window *window, const WindowUse *window_use);
// Fills the registers or writes them back, with accesses of at most `*width` bytes. Sets `*width` to the
// widest that it used.
Block transfer_window(Twin *twin, const Window *window, int *width);
