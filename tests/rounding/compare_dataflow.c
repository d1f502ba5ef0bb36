// Compiles a file and compares the floating-point dataflow of each twin, NAME_honed_*, with that of the
// kernel NAME: every sum of either must occur in the other, on the same terms and fused alike. A twin is
// expected to start with its original's parameters. Fails if any pair differs, or if there is none.
//
//     compare_dataflow FILE.cu NVCC [NVCC_FLAGS...]
#include "tests/rounding/command.h"
#include "tool/rounding/ptxas.h"
#include "tool/rounding/rounding.h"

#include <string.h>

enum { DEPTH = 2 }; // down to the factors of a sum's terms

typedef struct {
    Dataflow original, twin;
    uint64_t stored_roots; // of the original
} Pair;

static uint64_t stored_roots(Arena *arena, const Entry *entry) {
    Origins *origins = new_origins(arena, entry);
    uint64_t roots = 0;
    FOR_EACH (instruction, entry->instructions)
        if (is_opcode(instruction, "st"))
            roots |= operand_origin(origins, &instruction->operands.items[0]).roots;
    return roots;
}

// A twin may keep in a register what the original stores and loads again.
static bool may_be_forwarded(const Pair *pair, const Value *original) {
    return original->kind == VALUE_INPUT &&
           (!original->origin.roots || original->origin.roots & pair->stored_roots);
}

static const Value *without_unit_factor(const Value *value) {
    for (int side = 0; value->kind == VALUE_PRODUCT && side < 2; side++) {
        const Value *factor = value->terms.items[side].value;
        if (factor->kind == VALUE_CONSTANT && factor->magnitude == 1)
            return value->terms.items[!side].value;
    }
    return value;
}

static bool may_be_same(const Pair *pair, const Term *original, const Term *twin, int depth);

static bool have_same_terms(const Pair *pair, const Value *original, const Value *twin, int crossed,
                            int depth) {
    return may_be_same(pair, &original->terms.items[0], &twin->terms.items[crossed], depth) &&
           may_be_same(pair, &original->terms.items[1], &twin->terms.items[!crossed], depth);
}

static bool values_may_be_same(const Pair *pair, const Value *original, const Value *twin, int depth) {
    // A twin may also pass a value through shared memory, or read a constant from a table.
    if (may_be_forwarded(pair, original) || (twin->kind == VALUE_INPUT && !twin->origin.roots))
        return true;
    if (twin->kind == VALUE_MERGE)
        return may_be_same(pair, &(Term){original, false}, &(Term){twin, false}, depth);
    if (original->kind != twin->kind)
        return false;
    if (original->kind == VALUE_CONSTANT)
        return same_value(original, twin);
    if (original->kind == VALUE_INPUT)
        return original->origin.roots & twin->origin.roots;
    return original->kind != VALUE_PRODUCT || depth == 1 ||
           have_same_terms(pair, original, twin, 0, depth - 1) ||
           have_same_terms(pair, original, twin, 1, depth - 1);
}

static bool may_be_same(const Pair *pair, const Term *original, const Term *twin, int depth) {
    FOR_EACH (left, alternatives(original))
        FOR_EACH (right, alternatives(twin))
            if (values_may_be_same(pair, left->value, without_unit_factor(right->value), depth))
                return true;
    return false;
}

// Fusing a product by 1 changes nothing.
static int fused_side(const Value *sum) {
    const Value *product = sum->fused == NOT_FUSED ? NULL : sum->terms.items[sum->fused].value;
    return product && without_unit_factor(product) == product ? sum->fused : NOT_FUSED;
}

static bool round_alike(const Pair *pair, const Value *original, const Value *twin) {
    const int fused = fused_side(original);
    for (int crossed = 0; crossed < 2; crossed++)
        if (fused_side(twin) == (fused == NOT_FUSED ? NOT_FUSED : fused ^ crossed) &&
            !strcmp(float_format(original->instruction), float_format(twin->instruction)) &&
            have_same_terms(pair, original, twin, crossed, DEPTH))
            return true;
    return false;
}

static bool has_counterpart(const Pair *pair, const Value *sum, bool is_original) {
    FOR_EACH (other, is_original ? pair->twin.values : pair->original.values)
        if ((*other)->kind == VALUE_SUM &&
            (is_original ? round_alike(pair, sum, *other) : round_alike(pair, *other, sum)))
            return true;
    return false;
}

static const char *difference(Arena *arena, const Pair *pair, bool in_original) {
    FOR_EACH (sum, in_original ? pair->original.values : pair->twin.values)
        if ((*sum)->kind == VALUE_SUM && !has_counterpart(pair, *sum, in_original))
            return arena_format(arena, "only the %s has the %s sum %s %s", in_original ? "original" : "twin",
                                (*sum)->fused == NOT_FUSED ? "unfused" : "fused", (*sum)->instruction->opcode,
                                (*sum)->instruction->results.items[0]);
    return NULL;
}

// NULL if they round alike.
static const char *compare_entries(Arena *arena, const Toolchain *toolchain, Target target, const char *ptx,
                                   const char *original, const char *twin) {
    Pair pair = {.original = read_dataflow(arena, read_entry(arena, ptx, original)),
                 .twin = read_dataflow(arena, read_entry(arena, ptx, twin))};
    pair.stored_roots = stored_roots(arena, pair.original.entry);
    if (!twin_fuses_alike(arena, toolchain, target, ptx, twin))
        return "an add_fusing is not fused";
    if (toolchain->fuses_products && (!settle_fusions(arena, toolchain, target, &pair.original) ||
                                      !settle_fusions(arena, toolchain, target, &pair.twin)))
        return "cannot tell what ptxas fuses";
    const char *lost = difference(arena, &pair, true);
    return lost ? lost : difference(arena, &pair, false);
}

static StringList entry_names(Arena *arena, const char *ptx) {
    static const char key[] = ".entry ";
    StringList names = {0};
    for (const char *found = strstr(ptx, key); found; found = strstr(found + 1, key)) {
        const char *name = arena_string(arena, found + strlen(key), strcspn(found + strlen(key), "("));
        if (!strings_contain(names, name))
            APPEND(arena, names, name);
    }
    return names;
}

// Of several instantiations or overloads, one has to agree.
static bool check_twin(Arena *arena, const Toolchain *toolchain, Target target, const char *ptx,
                       const char *twin) {
    const char *name = arena_string(arena, twin, (size_t)(strstr(twin, "_honed_") - twin));
    const char *mangled = arena_format(arena, "%zu%s", strlen(name), name);
    const char *problem = "no original";
    const StringList entries = entry_names(arena, ptx);
    FOR_EACH (entry, entries)
        if (problem && (!strcmp(*entry, name) || strstr(*entry, mangled)))
            problem = compare_entries(arena, toolchain, target, ptx, *entry, twin);
    printf("%s, %s: %s\n", name, target.name, problem ? problem : "same roundings");
    return !problem;
}

static int compare_dataflow(Arena *arena, const Toolchain *toolchain, const char *path) {
    StringList flags = {0};
    APPEND(arena, flags, "-lineinfo");
    int twins = 0, differences = 0;
    FOR_EACH (target, toolchain->targets) {
        const DeviceCompile compiled = compile_to_ptx(arena, toolchain, *target, path, "", flags);
        fputs(compiled.log, stderr);
        differences += !compiled.ok;
        const StringList entries = entry_names(arena, compiled.ptx);
        FOR_EACH (entry, entries)
            if (strstr(*entry, "_honed_")) {
                twins++;
                differences += !check_twin(arena, toolchain, *target, compiled.ptx, *entry);
            }
    }
    return twins && !differences ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **words) {
    return run_command(compare_dataflow, count - 1, words + 1);
}
