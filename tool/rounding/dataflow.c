#include "tool/rounding/dataflow.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Dataflow dataflow;
    Origins *origins;
    Value **first_result; // of each instruction; the others follow it
    int *last_search;     // for each instruction
    int search;
} Builder;

TermList alternatives(const Term *term) {
    return term->value->kind == VALUE_MERGE ? term->value->terms : (TermList){(Term *)term, 1};
}

const char *float_format(const Instruction *instruction) {
    static const char *const formats[] = {"f32", "f64", "f16", "f16x2", "bf16", "bf16x2"};
    if (is_opcode(instruction, "ld") || !instruction->results.count)
        return NULL;
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (has_modifier(instruction, formats[i]))
            return formats[i];
    return NULL;
}

bool is_rounded(const Instruction *instruction) {
    return has_modifier(instruction, "rn") || has_modifier(instruction, "rz") ||
           has_modifier(instruction, "rm") || has_modifier(instruction, "rp");
}

static Value *add_value(Builder *builder, Value *value, ValueKind kind, const Instruction *instruction) {
    *value = (Value){
        .id = builder->dataflow.values.count, .kind = kind, .instruction = instruction, .fused = NOT_FUSED};
    APPEND(builder->arena, builder->dataflow.values, value);
    return value;
}

static Value *new_value(Builder *builder, ValueKind kind, const Instruction *instruction) {
    return add_value(builder, NEW(builder->arena, Value), kind, instruction);
}

static Term constant_term(Builder *builder, double number) {
    Value *value = new_value(builder, VALUE_CONSTANT, NULL);
    value->magnitude = fabs(number);
    return (Term){value, signbit(number)};
}

// A number, as 0f3F800000 or 0d3FF0000000000000, or else an integer or a symbol.
static Term literal_term(Builder *builder, const Operand *operand) {
    const char *name = operand->name;
    if (name[0] == '0' && name[1] == 'f') {
        const union {
            uint32_t bits;
            float number;
        } single = {(uint32_t)strtoul(name + 2, NULL, 16)};
        return constant_term(builder, single.number);
    }
    if (name[0] == '0' && name[1] == 'd') {
        const union {
            uint64_t bits;
            double number;
        } wide = {strtoull(name + 2, NULL, 16)};
        return constant_term(builder, wide.number);
    }
    Value *value = new_value(builder, VALUE_INPUT, NULL);
    value->origin = operand_origin(builder->origins, operand);
    return (Term){value, false};
}

// How many leading operands the instruction only hands on, one or another.
static int forwarded_operands(const Instruction *instruction) {
    if (is_opcode(instruction, "selp") && instruction->operands.count == 3)
        return 2;
    const bool copies =
        is_opcode(instruction, "mov") || (is_opcode(instruction, "neg") && float_format(instruction));
    return copies && instruction->operands.count == 1 && instruction->results.count == 1;
}

static void collect_sources(Builder *builder, const Operand *operand, bool is_negated, TermList *sources) {
    if (!operand->definitions.count) {
        Term literal = literal_term(builder, operand);
        literal.is_negated ^= is_negated;
        APPEND(builder->arena, *sources, literal);
    }
    FOR_EACH (each, operand->definitions) {
        const Instruction *definition = *each;
        const int forwarded = forwarded_operands(definition);
        if (!forwarded) {
            const Value *source =
                builder->first_result[definition->index] + result_index(definition, operand);
            APPEND(builder->arena, *sources, (Term){source, is_negated});
        } else if (builder->last_search[definition->index] != builder->search) {
            builder->last_search[definition->index] = builder->search;
            for (int i = 0; i < forwarded; i++)
                collect_sources(builder, &definition->operands.items[i],
                                is_negated ^ is_opcode(definition, "neg"), sources);
        }
    }
}

static Term operand_term(Builder *builder, const Operand *operand) {
    TermList sources = {0};
    builder->search++;
    collect_sources(builder, operand, false, &sources);
    if (sources.count == 1)
        return sources.items[0];
    Value *merge = new_value(builder, VALUE_MERGE, NULL);
    merge->terms = sources;
    return (Term){merge, false};
}

static TermList operand_terms(Builder *builder, const Instruction *instruction) {
    TermList terms = {0};
    FOR_EACH (operand, instruction->operands)
        APPEND(builder->arena, terms, operand_term(builder, operand));
    return terms;
}

static ValueKind kind_of(const Instruction *instruction) {
    const char *format = float_format(instruction);
    // A move that remains packs or unpacks a pair of halves.
    if (!format)
        return is_opcode(instruction, "mov") ? VALUE_OTHER : VALUE_INPUT;
    if ((is_opcode(instruction, "add") || is_opcode(instruction, "sub")) && instruction->operands.count == 2)
        return VALUE_SUM;
    if (is_opcode(instruction, "mul") && instruction->operands.count == 2)
        return VALUE_PRODUCT;
    if (is_opcode(instruction, "fma") && instruction->operands.count == 3)
        return VALUE_SUM;
    return VALUE_OTHER;
}

static TermList pair(Arena *arena, Term first, Term second) {
    TermList terms = {0};
    APPEND(arena, terms, first);
    APPEND(arena, terms, second);
    return terms;
}

static bool same_term(Term left, Term right) {
    return left.is_negated == right.is_negated && same_value(left.value, right.value);
}

bool same_value(const Value *left, const Value *right) {
    if (left == right || left->kind != right->kind)
        return left == right;
    if (left->kind == VALUE_CONSTANT)
        return left->magnitude == right->magnitude || (isnan(left->magnitude) && isnan(right->magnitude));
    if (left->kind != VALUE_MERGE || left->terms.count != right->terms.count)
        return false;
    for (int i = 0; i < left->terms.count; i++)
        if (!same_term(left->terms.items[i], right->terms.items[i]))
            return false;
    return true;
}

bool same_magnitude(const Value *left, const Value *right) {
    if (left->kind != VALUE_PRODUCT || right->kind != VALUE_PRODUCT)
        return same_value(left, right);
    for (int side = 0; side < 2; side++)
        if (same_value(left->terms.items[0].value, right->terms.items[side].value) &&
            same_value(left->terms.items[1].value, right->terms.items[!side].value))
            return true;
    return false;
}

static bool are_recomputed(const Value *left, const Value *right, int depth) {
    if (same_value(left, right))
        return true;
    const int count = left->terms.count;
    if (left->kind != right->kind || count != right->terms.count || left->kind == VALUE_CONSTANT)
        return false;
    if (left->kind == VALUE_INPUT)
        return left->origin.number == right->origin.number;
    if (depth == 0)
        return true;
    bool straight = true, crossed = count == 2;
    for (int i = 0; i < count && straight; i++)
        straight = are_recomputed(left->terms.items[i].value, right->terms.items[i].value, depth - 1);
    for (int i = 0; i < count && !straight && crossed; i++)
        crossed = are_recomputed(left->terms.items[i].value, right->terms.items[!i].value, depth - 1);
    return straight || crossed;
}

bool may_be_recomputed(const Value *left, const Value *right) {
    enum { DEPTH = 6 };
    return are_recomputed(left, right, DEPTH);
}

static bool is_product_of(Term term, Term first, Term second) {
    const Value *product = term.value;
    return !term.is_negated && product->kind == VALUE_PRODUCT && product->terms.count == 2 &&
           same_term(product->terms.items[0], first) && same_term(product->terms.items[1], second);
}

// nvcc spells 2 * x as x + x, and 2 * (a * b) as fma(a, b, a * b), which rounds to the same bits.
static void make_doubling(Builder *builder, Value *value, Term doubled) {
    value->kind = VALUE_PRODUCT;
    value->terms = pair(builder->arena, doubled, constant_term(builder, 2));
}

static void connect_sum(Builder *builder, Value *sum) {
    Term *terms = sum->terms.items;
    if (!is_opcode(sum->instruction, "fma")) {
        terms[1].is_negated ^= is_opcode(sum->instruction, "sub");
        const Operand *operands = sum->instruction->operands.items;
        if (is_opcode(sum->instruction, "add") && !strcmp(operands[0].name, operands[1].name))
            make_doubling(builder, sum, terms[0]);
    } else if (is_product_of(terms[2], terms[0], terms[1])) {
        make_doubling(builder, sum, terms[2]);
    } else {
        Value *product = new_value(builder, VALUE_PRODUCT, sum->instruction);
        product->terms = pair(builder->arena, terms[0], terms[1]);
        sum->terms = pair(builder->arena, (Term){product, false}, terms[2]);
        sum->fused = 0;
    }
}

static void connect_results(Builder *builder, const Instruction *instruction) {
    for (int result = 0; result < instruction->results.count; result++) {
        Value *value = builder->first_result[instruction->index] + result;
        if (value->kind == VALUE_INPUT)
            value->origin = result_origin(builder->origins, instruction, result);
        else
            value->terms = operand_terms(builder, instruction);
        if (value->kind == VALUE_SUM && value->terms.count)
            connect_sum(builder, value);
    }
}

Dataflow read_dataflow(Arena *arena, const Entry *entry) {
    Builder builder = {.arena = arena,
                       .dataflow = {.entry = entry},
                       .origins = new_origins(arena, entry),
                       .first_result = NEW_ARRAY(arena, Value *, entry->instructions.count),
                       .last_search = NEW_ARRAY(arena, int, entry->instructions.count)};
    // Loops make cycles, so all values exist before any is connected.
    FOR_EACH (instruction, entry->instructions) {
        if (forwarded_operands(instruction))
            continue;
        Value *results = NEW_ARRAY(arena, Value, instruction->results.count);
        builder.first_result[instruction->index] = results;
        for (int result = 0; result < instruction->results.count; result++)
            add_value(&builder, &results[result], kind_of(instruction), instruction);
    }
    FOR_EACH (instruction, entry->instructions) {
        if (is_note(instruction))
            APPEND(arena, builder.dataflow.notes, (Note){instruction, operand_terms(&builder, instruction)});
        else if (!forwarded_operands(instruction))
            connect_results(&builder, instruction);
    }
    return builder.dataflow;
}
