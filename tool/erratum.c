#include "tool/erratum.h"

#include "tool/rounding/ptx.h"

#include <string.h>

typedef bool DefinitionTest(const Instruction *definition, const Instruction *user);

// Looks through moves, which may form a cycle.
static bool reads(const Instruction *instruction, DefinitionTest *test, const Instruction *user, int moves) {
    FOR_EACH (operand, instruction->operands)
        FOR_EACH (definition, operand->definitions)
            if (test(*definition, user) ||
                (moves && is_opcode(*definition, "mov") && reads(*definition, test, user, moves - 1)))
                return true;
    return false;
}

enum { MAX_MOVES = 3 };

static bool negates(const Instruction *definition, const Instruction *user) {
    (void)user;
    return is_opcode(definition, "neg") ||
           (is_opcode(definition, "sub") && !strcmp(definition->operands.items[0].name, "0"));
}

static bool is_inner_half(const Instruction *definition, const Instruction *user) {
    return !strcmp(definition->opcode, user->opcode) && reads(definition, negates, definition, MAX_MOVES);
}

bool meets_ptxas_erratum(Arena *arena, const char *ptx, const char *entry) {
    const Entry *kernel = read_entry(arena, ptx, entry);
    if (!kernel)
        return false;
    FOR_EACH (outer, kernel->instructions)
        if ((is_opcode(outer, "min") || is_opcode(outer, "max")) && has_modifier(outer, "s32") &&
            reads(outer, is_inner_half, outer, MAX_MOVES))
            return true;
    return false;
}
