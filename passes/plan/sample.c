#include "passes/plan/sample.h"

#include "passes/ir/arithmetic.h"

#include <string.h>

static int64_t scattered(uint64_t seed) {
    enum { BITS = 16 };
    return (int64_t)((seed + 1) * 0x9e3779b97f4a7c15U >> (64 - BITS));
}

static int64_t spread_value(const Sample *sample, const Var *param) {
    const VarList params = sample->nest->kernel->params;
    int place = 0;
    while (place < params.count && params.items[place] != param)
        place++;
    return sample->argument + place * sample->spread;
}

static int64_t argument_value(const Sample *sample, const Var *param) {
    enum { TYPICAL_BLOCK_SIDE = 32, TYPICAL_SHARED_BYTES = 16 /* of a thread */ };
    const Nest *nest = sample->nest;
    if (param->definition)
        return sample_value(sample, param->definition);
    for (int d = 0; d < 3; d++) {
        if (param == nest->block[d])
            return nest->hints.block[d] ? nest->hints.block[d] : TYPICAL_BLOCK_SIDE;
        if (param == nest->grid[d] && nest->hints.grid[d])
            return nest->hints.grid[d];
    }
    FOR_EACH (known, nest->hints.arguments)
        if (known->param == param)
            return known->value;
    if (sample->spread)
        return spread_value(sample, param);
    FOR_EACH (guess, nest->guesses)
        if (guess->param == param)
            return guess->value;
    return param == nest->dynamic_bytes
               ? TYPICAL_SHARED_BYTES * nest->hints.block[0] * nest->hints.block[1] * nest->hints.block[2]
               : sample->argument;
}

static int64_t variable_value(const Sample *sample, const Expr *expr) {
    const Var *var = expr->var;
    if (var->storage == STORAGE_PARAM)
        return argument_value(sample, var);
    for (int i = sample->definitions.count - 1; i >= 0; i--)
        if (sample->definitions.items[i].var == var)
            return sample_value(sample, sample->definitions.items[i].value) +
                   (var == sample->stepped ? sample->step : 0);
    uint64_t seed = (uint64_t)(sample->thread[0] + 1024 * sample->thread[1] + 77 * sample->block[0]);
    for (int i = 0; i < expr->count; i++)
        seed = seed * 31 + (uint64_t)sample_value(sample, expr->operands[i]);
    return is_integer(expr->type) && expr->type->size == 1 ? scattered(seed) % 256 : scattered(seed);
}

// Sums and products wrap, since made-up arguments may be larger than the kernel allows.
static int64_t operate(Op op, int64_t left, int64_t right) {
    const uint64_t a = (uint64_t)left, b = (uint64_t)right;
    switch (op) {
    case OP_ADD: return (int64_t)(a + b);
    case OP_SUB: return (int64_t)(a - b);
    case OP_MUL: return (int64_t)(a * b);
    case OP_DIV: return right > 0 ? left / right : 0;
    case OP_REM: return right > 0 ? left % right : 0;
    case OP_SHL: return (int64_t)(a << (b & 63));
    case OP_SHR: return left >> (b & 63);
    case OP_AND:
    case OP_BIT_AND: return left & right;
    case OP_OR:
    case OP_BIT_OR: return left | right;
    case OP_BIT_XOR: return left ^ right;
    case OP_MIN: return least_of(left, right);
    case OP_MAX: return most_of(left, right);
    case OP_EQ: return left == right;
    case OP_NE: return left != right;
    case OP_LT: return left < right;
    case OP_LE: return left <= right;
    case OP_GT: return left > right;
    case OP_GE: return left >= right;
    default: return scattered(a * 31 + b);
    }
}

static int64_t call_value(const Sample *sample, const Expr *call) {
    const int64_t first = sample_value(sample, call->operands[0]);
    if (!strcmp(call->callee, "__brev")) {
        int64_t reversed = 0;
        for (int bit = 0; bit < 32; bit++)
            reversed = 2 * reversed + (first >> bit & 1);
        return reversed;
    }
    const Op op = !strcmp(call->callee, "cuhone::divide")      ? OP_DIV
                  : !strcmp(call->callee, "cuhone::remainder") ? OP_REM
                                                               : OP_CALL;
    return operate(op, first, sample_value(sample, call->operands[call->count > 1]));
}

int64_t sample_value(const Sample *sample, const Expr *expr) {
    const Expr *const *operands = expr->operands;
    switch (expr->op) {
    case OP_INT: return expr->integer;
    case OP_VAR: return variable_value(sample, expr);
    case OP_THREAD_IDX: return sample->thread[expr->integer];
    case OP_BLOCK_IDX: return sample->block[expr->integer];
    case OP_ELEMENT: {
        const int64_t value = scattered((uint64_t)sample_address(sample, expr));
        return expr->type->size == 1 ? value % 256 : value;
    }
    case OP_CALL: return expr->count ? call_value(sample, expr) : 1;
    case OP_CAST: return sample_value(sample, operands[0]);
    case OP_NEG: return operate(OP_SUB, 0, sample_value(sample, operands[0]));
    case OP_NOT: return !sample_value(sample, operands[0]);
    case OP_SELECT: return sample_value(sample, operands[sample_value(sample, operands[0]) ? 1 : 2]);
    default:
        if (!expr->count)
            return 1;
        return operate(expr->op, sample_value(sample, operands[0]),
                       sample_value(sample, operands[expr->count - 1]));
    }
}

int64_t sample_address(const Sample *sample, const Expr *place) {
    const int64_t bytes =
        operate(OP_MUL, sample_value(sample, place->operands[0]), place->var->type->element->size);
    return place->count > 1 ? operate(OP_ADD, bytes, sample_value(sample, place->operands[1])) : bytes;
}

// Arguments that nothing in a kernel is likely to make equal.
enum { FIRST_PROBE = (1 << 30) + 1, SECOND_PROBE = (1 << 29) + 6 };

// The other samples' arguments rise and fall from one to the next, or `n - k` would seem to be 0 and `n /
// k` 1.
int64_t hinted_value(const Nest *nest, const Expr *expr) {
    const Sample even = {.nest = nest, .argument = FIRST_PROBE},
                 rising = {.nest = nest, .argument = SECOND_PROBE, .spread = 1 << 26},
                 falling = {.nest = nest, .argument = SECOND_PROBE, .spread = -(1 << 20)};
    const int64_t value = sample_value(&even, expr);
    return value == sample_value(&rising, expr) && value == sample_value(&falling, expr) ? value : -1;
}

bool grows_with_size(const Nest *nest, const Expr *expr) {
    return sample_value(&(Sample){.nest = nest, .argument = FIRST_PROBE}, expr) !=
           sample_value(&(Sample){.nest = nest, .argument = SECOND_PROBE}, expr);
}
