#include "tool/rounding/fold.h"

#include "tool/rounding/factors.h"

#include <math.h>

typedef enum { FOLD_NONE, FOLD_CONSTANT, FOLD_OPERAND, FOLD_RECIPROCAL } FoldKind;

typedef struct {
    FoldKind kind;
    int side;      // FOLD_OPERAND
    double number; // the constant, the divisor, or the sign that the operand gets
} Fold;

typedef struct {
    Numbering *numbering;
    ObservationList observations;
    Objection objection;
} Folder;

static bool is_number(Term term) {
    return term.value->kind == VALUE_CONSTANT && !isnan(term.value->magnitude);
}

static double number_of(Term term) {
    return term.is_negated ? -term.value->magnitude : term.value->magnitude;
}

static Fold fold_of(const Site *site, const Observation *observation) {
    const Term result = observation->result;
    if (site->type != &type_float && site->type != &type_double)
        return (Fold){0};
    if (is_number(result))
        return (Fold){.kind = FOLD_CONSTANT, .number = number_of(result)};
    const int side = unchanged_operand(observation);
    if (side >= 0)
        return (Fold){FOLD_OPERAND, side,
                      result.is_negated == observation->operands[side].is_negated ? 1 : -1};
    if (site->op == OP_DIV && result.value->kind == VALUE_PRODUCT && is_number(observation->operands[1]))
        return (Fold){.kind = FOLD_RECIPROCAL, .number = number_of(observation->operands[1])};
    return (Fold){0};
}

static bool same_fold(Fold left, Fold right) {
    return left.kind == right.kind && left.side == right.side && left.number == right.number &&
           signbit(left.number) == signbit(right.number);
}

static Fold common_fold(Folder *folder, int number) {
    const Site *site = site_numbered(folder->numbering, number);
    Fold common = {0};
    bool is_first = true, vanishes = false, flushes = false;
    FOR_EACH (observation, folder->observations) {
        if (observation->site != number)
            continue;
        const Fold fold = fold_of(site, observation);
        const Instruction *instruction = observation->result.value->instruction;
        vanishes |= fold.kind == FOLD_OPERAND;
        flushes |= fold.kind != FOLD_OPERAND && instruction && has_modifier(instruction, "ftz");
        common = is_first || same_fold(common, fold) ? fold : (Fold){0};
        is_first = false;
    }
    // A sum flushes its operands anyway.
    if (vanishes && flushes && !site->feeds_sum)
        folder->objection =
            (Objection){RULE_COPIES_AGREE, site->at,
                        "this operation flushes subnormal numbers in some trips of an unrolled "
                        "loop, and vanishes in others; write it as __fmul_rn() or __fadd_rn()"};
    return common;
}

static const Expr *fold_site(Arena *arena, const Expr *expr, void *context) {
    Folder *folder = context;
    Site *site = site_of(folder->numbering, expr);
    if (!site)
        return expr;
    const Fold fold = common_fold(folder, (int)expr->integer);
    switch (fold.kind) {
    case FOLD_CONSTANT: return real_of(arena, expr->type, fold.number);
    case FOLD_OPERAND:
        return fold.number > 0 ? expr->operands[fold.side] : negated(arena, expr->operands[fold.side]);
    case FOLD_RECIPROCAL:
        site->op = OP_MUL;
        return with_operands(arena, expr,
                             (const Expr *[]){expr->operands[0], real_of(arena, expr->type, 1 / fold.number),
                                              expr->operands[2]});
    default: return expr;
    }
}

Objection fold_sites(Arena *arena, Numbering *numbering, ObservationList observations) {
    Folder folder = {.numbering = numbering, .observations = observations};
    numbering->body = rewrite_exprs(arena, numbering->body, fold_site, &folder);
    return folder.objection;
}
