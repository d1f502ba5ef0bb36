#include "tool/rounding/definitions.h"

#include "passes/support/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    InstructionList definitions;
} Register;

typedef struct {
    LIST(int) predecessors;
    bool ends_in_jump; // so that control does not fall into the next block
    int last_search;
} BasicBlock;

typedef struct {
    Arena *arena;
    Entry *entry;
    BasicBlock *blocks;
    Register *registers; // an open hash table
    size_t capacity;
    int search;
} Linker;

bool is_jump(const Instruction *instruction) {
    return is_opcode(instruction, "bra") || is_opcode(instruction, "brx") || is_opcode(instruction, "ret") ||
           is_opcode(instruction, "exit");
}

static Register *find_register(const Linker *linker, const char *name) {
    size_t slot = hash_bytes(name, strlen(name)) % linker->capacity;
    while (linker->registers[slot].name && strcmp(linker->registers[slot].name, name))
        slot = (slot + 1) % linker->capacity;
    return &linker->registers[slot];
}

static void collect_registers(Linker *linker) {
    linker->capacity = 1;
    FOR_EACH (instruction, linker->entry->instructions)
        linker->capacity += 2 * (size_t)instruction->results.count;
    linker->registers = NEW_ARRAY(linker->arena, Register, linker->capacity);
    FOR_EACH (instruction, linker->entry->instructions)
        FOR_EACH (result, instruction->results) {
            Register *defined = find_register(linker, *result);
            defined->name = *result;
            APPEND(linker->arena, defined->definitions, instruction);
        }
}

static bool may_jump_to(const Instruction *jump, const Label *label) {
    return is_opcode(jump, "brx") || (is_opcode(jump, "bra") && jump->operands.count &&
                                      !strcmp(jump->operands.items[0].name, label->name));
}

static void connect_blocks(Linker *linker, LabelList labels, int block_count) {
    linker->blocks = NEW_ARRAY(linker->arena, BasicBlock, block_count);
    FOR_EACH (instruction, linker->entry->instructions) {
        if (!is_jump(instruction))
            continue;
        linker->blocks[instruction->block].ends_in_jump = !instruction->guard.name;
        FOR_EACH (label, labels)
            if (may_jump_to(instruction, label))
                APPEND(linker->arena, linker->blocks[label->block].predecessors, instruction->block);
    }
    for (int block = 1; block < block_count; block++)
        if (!linker->blocks[block - 1].ends_in_jump)
            APPEND(linker->arena, linker->blocks[block].predecessors, block - 1);
}

static void add_definition(Arena *arena, Operand *operand, const Instruction *definition) {
    FOR_EACH (known, operand->definitions)
        if (*known == definition)
            return;
    APPEND(arena, operand->definitions, definition);
}

// Walks back from the instruction numbered `before` until every path has met a definition.
static void search_back(Linker *linker, Operand *operand, InstructionList candidates, int block, int before) {
    for (int i = candidates.count - 1; i >= 0; i--) {
        const Instruction *candidate = candidates.items[i];
        if (candidate->block != block || candidate->index >= before)
            continue;
        add_definition(linker->arena, operand, candidate);
        if (!candidate->guard.name)
            return;
    }
    FOR_EACH (predecessor, linker->blocks[block].predecessors)
        if (linker->blocks[*predecessor].last_search != linker->search) {
            linker->blocks[*predecessor].last_search = linker->search;
            search_back(linker, operand, candidates, *predecessor, linker->entry->instructions.count);
        }
}

static int compare_indices(const void *left, const void *right) {
    return (*(const Instruction *const *)left)->index - (*(const Instruction *const *)right)->index;
}

static void link_operand(Linker *linker, const Instruction *user, Operand *operand) {
    const InstructionList candidates = find_register(linker, operand->name)->definitions;
    if (candidates.count <= 1) {
        operand->definitions = candidates;
    } else {
        linker->search++;
        search_back(linker, operand, candidates, user->block, user->index);
        if (operand->definitions.count > 1)
            qsort(operand->definitions.items, (size_t)operand->definitions.count, sizeof(Instruction *),
                  compare_indices);
    }
    FOR_EACH (definition, operand->definitions)
        linker->entry->instructions.items[(*definition)->index].uses++;
}

static void mark_live(Entry *entry, int index) {
    Instruction *instruction = &entry->instructions.items[index];
    if (instruction->is_live)
        return;
    instruction->is_live = true;
    FOR_EACH (definition, instruction->guard.definitions)
        mark_live(entry, (*definition)->index);
    FOR_EACH (operand, instruction->operands)
        FOR_EACH (definition, operand->definitions)
            mark_live(entry, (*definition)->index);
}

void link_definitions(Arena *arena, Entry *entry, LabelList labels, int block_count) {
    Linker linker = {.arena = arena, .entry = entry};
    collect_registers(&linker);
    connect_blocks(&linker, labels, block_count);
    FOR_EACH (instruction, entry->instructions) {
        if (instruction->guard.name)
            link_operand(&linker, instruction, &instruction->guard);
        FOR_EACH (operand, instruction->operands)
            link_operand(&linker, instruction, operand);
    }
    FOR_EACH (instruction, entry->instructions)
        if (!is_note(instruction) && (!instruction->results.count || is_opcode(instruction, "atom")))
            mark_live(entry, instruction->index);
}
