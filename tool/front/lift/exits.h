// Removes the jumps that the IR lacks: `return`, and `break` out of a switch. They are lifted as markers.
//
//     if (c) EXIT; rest;                =>   if (!c) { rest; }
//     for (...) { if (c) EXIT; } rest;  =>   done = false; for (...) { if (c) { done = true; break; } }
//                                            if (!done) { rest; }
#pragma once
#include "passes/ir/stmt.h"

// A statement that stands for a jump to the end of one block. It is recognised by its address.
const Stmt *new_exit_marker(Arena *arena);

// `flag_name` names the flag, if one is needed.
Block remove_exits(Arena *arena, Block block, const Stmt *marker, const char *flag_name);

// Whether control cannot reach the end of the block.
bool ends_in_jump(Block block);
