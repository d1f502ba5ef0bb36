// Lifts a kernel from clang's AST to the IR. docs/language.md says what is lifted and what is refused.
#pragma once
#include "passes/ir/kernel.h"
#include "tool/front/lift/cursor.h"

typedef struct {
    const Kernel *kernel; // NULL if refused; a remark of pass "lift" then says why

    // As in Instance. The spellings of the kernel's parameters use these names.
    StringList parameters, parameter_names;
} Lifted;

// `definition` is the kernel's definition; for a template, that of one instantiation.
Lifted lift_kernel(Arena *arena, CXCursor definition, RemarkList *remarks);
