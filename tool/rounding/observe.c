#include "tool/rounding/observe.h"

#include "tool/rounding/match.h"
#include "tool/rounding/ptxas.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Numbering *numbering;
    const Dataflow *original, *probe;
    MatchList sums;
    ObservationList observations;
} Observer;

static const char SIMPLIFY[] =
    "nvcc arranges the arithmetic in a way that cuhone cannot trace back to the source; "
    "write fmaf() or __fmul_rn() where a product is added";

int unchanged_operand(const Observation *observation) {
    for (int side = 0; side < 2; side++)
        if (same_value(observation->result.value, observation->operands[side].value))
            return side;
    return -1;
}

static ObservationList read_notes(Arena *arena, const Numbering *numbering, const Dataflow *probe) {
    ObservationList notes = {0};
    FOR_EACH (note, probe->notes) {
        const int site = (int)strtol(note->instruction->opcode + strlen(PTX_NOTE), NULL, 10);
        const Term *terms = note->terms.items;
        if (site_numbered(numbering, site) && note->terms.count == 3)
            APPEND(arena, notes,
                   (Observation){site, terms[0], {terms[1], terms[2]}, .fusions = FUSES_NEITHER});
    }
    return notes;
}

static bool is_live(const Value *value) {
    return !value->instruction || value->instruction->is_live;
}

static Observation recomputed_as(Observation note, const Value *copy) {
    const Term *terms = copy->terms.items;
    const bool is_crossed = !may_be_recomputed(note.operands[0].value, terms[0].value);
    note.result.value = copy;
    for (int side = 0; side < 2; side++)
        if (may_be_recomputed(note.operands[side].value, terms[side ^ is_crossed].value))
            note.operands[side].value = terms[side ^ is_crossed].value;
    return note;
}

// To save a register nvcc may compute a value again where it is used. That copy has no note of its own.
static ObservationList live_copies(Arena *arena, ObservationList notes, const Dataflow *probe) {
    ObservationList copies = {0};
    bool *is_noted = NEW_ARRAY(arena, bool, probe->values.count);
    FOR_EACH (note, notes) {
        is_noted[note->result.value->id] |= unchanged_operand(note) < 0;
        if (is_live(note->result.value))
            APPEND(arena, copies, *note);
    }
    FOR_EACH (each, probe->values) {
        const Value *value = *each;
        if ((value->kind != VALUE_SUM && value->kind != VALUE_PRODUCT) || is_noted[value->id] ||
            !is_live(value))
            continue;
        FOR_EACH (note, notes)
            if (unchanged_operand(note) < 0 && may_be_recomputed(note->result.value, value))
                APPEND(arena, copies, recomputed_as(*note, value));
    }
    return copies;
}

static bool calls(const Entry *entry, const char *function) {
    FOR_EACH (instruction, entry->instructions)
        FOR_EACH (operand, instruction->operands)
            if (is_opcode(instruction, "call") && !strcmp(operand->name, function))
                return true;
    return false;
}

// The probe has all of the user's functions inlined, so a call that it lacks is to one of those.
static bool calls_user_function(const Observer *observer) {
    FOR_EACH (instruction, observer->original->entry->instructions)
        FOR_EACH (operand, instruction->operands)
            if (is_opcode(instruction, "call") && strncmp(operand->name, "param", strlen("param")) &&
                strncmp(operand->name, "retval", strlen("retval")) &&
                !calls(observer->probe->entry, operand->name))
                return true;
    return false;
}

static bool has_unmatched_fusion(const Observer *observer) {
    FOR_EACH (value, observer->original->values) {
        bool is_matched = (*value)->fused == NOT_FUSED || !(*value)->instruction->is_live;
        FOR_EACH (match, observer->sums)
            is_matched |= match->original == *value;
        if (!is_matched)
            return true;
    }
    return false;
}

// The term of the probe's sum that the original fuses.
static int fused_term(const Match *match) {
    return match->straight ? match->original->fused : !match->original->fused;
}

static unsigned fusions_of(const Match *match, const Observation *observation) {
    if (match->original->fused == NOT_FUSED)
        return FUSES_NEITHER;
    if (match->straight && match->crossed)
        return 0;
    // Should the probe have fused a product too, only its other term is as the note has it.
    const Term *terms = match->probe->terms.items;
    const bool is_in_order = same_value(terms[0].value, observation->operands[0].value) ||
                             same_value(terms[1].value, observation->operands[1].value);
    return (fused_term(match) == 0) == is_in_order ? FUSES_LEFT : FUSES_RIGHT;
}

static bool takes_product(const Observation *observation) {
    for (int side = 0; side < 2; side++)
        FOR_EACH (term, alternatives(&observation->operands[side]))
            if (ends_in_product(term->value))
                return true;
    return false;
}

// Whether the site is an instruction that could be fused. Where the hardware lacks arithmetic on 16-bit
// floats, the library spells it with an fma, which is not.
static bool is_open_sum(const Site *site, const Observation *observation) {
    const Value *result = observation->result.value;
    const bool is_native = site->type == &type_float || site->type == &type_double;
    return is_sum_site(site) && result->kind == VALUE_SUM && unchanged_operand(observation) < 0 &&
           (is_native || !is_rounded(result->instruction));
}

static Objection observe_sum(const Observer *observer, const Site *site, Observation *observation) {
    unsigned fusions = FUSES_ANY;
    FOR_EACH (match, observer->sums)
        if (match->probe == observation->result.value)
            fusions &= fusions_of(match, observation);
    if (fusions != FUSES_ANY)
        observation->fusions = fusions;
    else if (takes_product(observation))
        return (Objection){RULE_SAME_DATAFLOW, site->at, SIMPLIFY};
    return (Objection){0};
}

static const Site *site_giving(const Observer *observer, const Value *value) {
    FOR_EACH (observation, observer->observations)
        if (same_magnitude(observation->result.value, value) && unchanged_operand(observation) < 0)
            return site_numbered(observer->numbering, observation->site);
    return NULL;
}

// A product that is fused into an addition inside a library function cannot be pinned.
static Objection check_library_sums(const Observer *observer) {
    FOR_EACH (match, observer->sums) {
        if (match->original->fused == NOT_FUSED || site_giving(observer, match->probe))
            continue;
        FOR_EACH (term, alternatives(&match->probe->terms.items[fused_term(match)])) {
            const Site *site = site_giving(observer, term->value);
            if (site && term->value->kind == VALUE_PRODUCT)
                return (Objection){
                    RULE_PRODUCT_IN_REACH, site->at,
                    "nvcc fuses this product into a library function; write it as __fmul_rn()"};
        }
    }
    return (Objection){0};
}

static void observe_scalings(Arena *arena, const Observer *observer) {
    bool has_scaling = false;
    FOR_EACH (value, observer->original->values)
        has_scaling |= is_scaling(*value);
    if (!has_scaling)
        return;
    const MatchList products = match_values(arena, observer->original, observer->probe, VALUE_PRODUCT);
    FOR_EACH (match, products) {
        if (!is_scaling(match->original))
            continue;
        FOR_EACH (observation, observer->observations) {
            observation->is_scaling |= observation->result.value == match->probe;
            FOR_EACH (factor, match->probe->terms)
                observation->is_scaled |= observation->result.value == factor->value;
        }
    }
}

Objection observe(Arena *arena, const Numbering *numbering, const Dataflow *original, const Dataflow *probe,
                  ObservationList *observations) {
    Observer observer = {numbering, original, probe,
                         .observations = live_copies(arena, read_notes(arena, numbering, probe), probe)};
    if (calls_user_function(&observer))
        return (Objection){.rule = RULE_SAME_DATAFLOW,
                           .message = "nvcc does not inline a function that the kernel calls; "
                                      "declare it __forceinline__"};
    if (!is_small_enough_to_match(original, probe))
        return (Objection){.rule = RULE_SAME_DATAFLOW,
                           .message = "the compiled kernel has too many floating-point operations to trace"};
    observer.sums = match_values(arena, original, probe, VALUE_SUM);
    FOR_EACH (observation, observer.observations) {
        const Site *site = site_numbered(numbering, observation->site);
        const Objection objection =
            is_open_sum(site, observation) ? observe_sum(&observer, site, observation) : (Objection){0};
        if (objection.rule)
            return objection;
    }
    if (has_unmatched_fusion(&observer))
        return (Objection){.rule = RULE_SAME_DATAFLOW, .message = SIMPLIFY};
    observe_scalings(arena, &observer);
    FOR_EACH (observation, observer.observations)
        APPEND(arena, *observations, *observation);
    return check_library_sums(&observer);
}
