#include "tool/rounding/ptx.h"

#include "passes/support/text.h"
#include "tool/rounding/definitions.h"
#include "tool/system/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *cursor;
    Entry *entry;
    LabelList labels;
    int block;
    const char *function;
} Reader;

bool is_opcode(const Instruction *instruction, const char *base) {
    const size_t length = strlen(base);
    return after_prefix(instruction->opcode, base) && strcspn(instruction->opcode, ".") == length;
}

bool has_modifier(const Instruction *instruction, const char *modifier) {
    for (const char *dot = strchr(instruction->opcode, '.'); dot; dot = strchr(dot + 1, '.'))
        if (after_prefix(dot + 1, modifier) && strcspn(dot + 1, ".") == strlen(modifier))
            return true;
    return false;
}

bool is_note(const Instruction *instruction) {
    return after_prefix(instruction->opcode, PTX_NOTE);
}

int result_index(const Instruction *definition, const Operand *operand) {
    int index = 0;
    while (index + 1 < definition->results.count && strcmp(definition->results.items[index], operand->name))
        index++;
    return index;
}

static void skip_to(Reader *reader, const char *stops) {
    reader->cursor += strcspn(reader->cursor, stops);
}

static void skip_spaces(Reader *reader) {
    while (isspace((unsigned char)*reader->cursor))
        reader->cursor++;
}

static const char *read_word(Reader *reader) {
    const char *start = reader->cursor;
    skip_to(reader, " \t\r\n,;{}[]()|+");
    return arena_string(reader->arena, start, (size_t)(reader->cursor - start));
}

// Debug strings are spelled as rows of decimal bytes after their label.
static const char *debug_string(Arena *arena, const char *text, const char *label) {
    const char *definition = strstr(text, arena_format(arena, "\n%s:", label));
    Text string = {.arena = arena};
    const char *cursor = definition ? strstr(definition, ".b8") : NULL;
    while (cursor) {
        cursor += strspn(cursor, ", \t\r\n");
        if (after_prefix(cursor, ".b8"))
            cursor += strlen(".b8");
        char *end;
        const char byte = (char)strtol(cursor, &end, 10);
        text_add_bytes(&string, &byte, 1);
        cursor = byte ? end : NULL;
    }
    return text_string(&string);
}

static void read_location(Reader *reader) {
    static const char key[] = "function_name ";
    const size_t length = strcspn(reader->cursor, "\n");
    const char *label = memmem(reader->cursor, length, key, strlen(key));
    reader->entry->has_line_info = true;
    reader->function = "";
    if (label) {
        reader->cursor = label + strlen(key);
        const char *name = read_word(reader);
        reader->function = debug_string(reader->arena, reader->cursor, name);
    }
    skip_to(reader, "\n");
}

static bool writes_first_operand(const Instruction *instruction) {
    static const char *const without_result[] = {"bra", "brx", "call", "nanosleep"};
    for (int i = 0; i < COUNT_OF(without_result); i++)
        if (is_opcode(instruction, without_result[i]))
            return false;
    if (is_opcode(instruction, "bar") || is_opcode(instruction, "barrier"))
        return has_modifier(instruction, "red");
    return !is_note(instruction);
}

static void read_operands(Reader *reader, Instruction *instruction) {
    skip_spaces(reader);
    bool in_results = *reader->cursor != '[' && writes_first_operand(instruction);
    int depth = 0;
    while (*reader->cursor && *reader->cursor != ';') {
        const char next = *reader->cursor;
        const char *word = read_word(reader);
        if (*word && in_results) {
            APPEND(reader->arena, instruction->results, word);
        } else if (*word) {
            const int64_t offset = *reader->cursor == '+' ? strtoll(++reader->cursor, NULL, 0) : 0;
            skip_to(reader, ",;}])");
            APPEND(reader->arena, instruction->operands,
                   (Operand){.name = word + (*word == '!'), .offset = offset});
        } else {
            depth += (next == '{') - (next == '}');
            in_results &= next != ',' || depth > 0;
            reader->cursor++;
        }
    }
}

static void read_label_or_instruction(Reader *reader) {
    Instruction instruction = {
        .index = reader->entry->instructions.count, .block = reader->block, .function = reader->function};
    if (*reader->cursor == '@') {
        reader->cursor += 1 + (reader->cursor[1] == '!');
        instruction.guard.name = read_word(reader);
        skip_spaces(reader);
    }
    instruction.position = (size_t)(reader->cursor - reader->entry->module);
    instruction.opcode = read_word(reader);
    const size_t length = strlen(instruction.opcode);
    if (length && instruction.opcode[length - 1] == ':') {
        const char *name = arena_string(reader->arena, instruction.opcode, length - 1);
        APPEND(reader->arena, reader->labels, (Label){name, ++reader->block});
        return;
    }
    read_operands(reader, &instruction);
    APPEND(reader->arena, reader->entry->instructions, instruction);
    reader->block += is_jump(&instruction);
}

// Returns whether the body is closed.
static bool read_body(Reader *reader) {
    int depth = 0;
    do {
        skip_spaces(reader);
        const char next = *reader->cursor;
        if (next == '{' || next == '}' || next == ';') {
            depth += (next == '{') - (next == '}');
            reader->cursor++;
        } else if (after_prefix(reader->cursor, "//") && !after_prefix(reader->cursor, PTX_NOTE)) {
            skip_to(reader, "\n");
        } else if (after_prefix(reader->cursor, ".loc") && isspace((unsigned char)reader->cursor[4])) {
            read_location(reader);
        } else if (next == '.') {
            skip_to(reader, ";");
        } else if (next) {
            read_label_or_instruction(reader);
        }
    } while (depth > 0 && *reader->cursor);
    return depth == 0;
}

// The opening brace of the kernel's definition. Declarations, which end in a semicolon, may precede it.
static const char *find_body(Arena *arena, const char *module, const char *name) {
    const char *header = arena_format(arena, ".entry %s(", name);
    for (const char *found = strstr(module, header); found; found = strstr(found + 1, header)) {
        const char *end = found + strcspn(found, "{;");
        if (*end == '{')
            return end;
    }
    return NULL;
}

const Entry *read_entry(Arena *arena, const char *module, const char *name) {
    Entry *entry = NEW(arena, Entry);
    *entry = (Entry){.module = module, .name = name};
    Reader reader = {
        .arena = arena, .cursor = find_body(arena, module, name), .entry = entry, .function = ""};
    if (!reader.cursor)
        return NULL;
    entry->body_start = (size_t)(reader.cursor - module) + 1;
    if (!read_body(&reader))
        return NULL;
    entry->body_end = (size_t)(reader.cursor - module) - 1;
    link_definitions(arena, entry, reader.labels, reader.block + 1);
    return entry;
}

// What follows the block that opens at `c`, or NULL if it is not closed.
static const char *skip_block(const char *c) {
    for (int depth = 0; (c = strpbrk(c, "{}/")); c++) {
        depth += (*c == '{') - (*c == '}');
        if (!depth)
            return c + 1;
        if (after_prefix(c, "//"))
            c = strchrnul(c, '\n') - 1;
    }
    return NULL;
}

const char *without_kernel_bodies(Arena *arena, const char *ptx, size_t length) {
    Text text = {.arena = arena};
    const char *rest = arena_string(arena, ptx, length);
    for (const char *header; (header = strstr(rest, ".entry "));) {
        const char *body = header + strcspn(header, "{;");
        const char *end = *body == '{' ? skip_block(body) : NULL;
        text_add_bytes(&text, rest, (size_t)(body - rest));
        text_add(&text, end ? "{ ret; }" : "");
        rest = end ? end : body;
    }
    text_add(&text, rest);
    return text_string(&text);
}
