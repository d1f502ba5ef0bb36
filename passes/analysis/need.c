#include "passes/analysis/need.h"

static bool holds_already(Need need) {
    if (need.value->op != OP_INT)
        return false;
    const int64_t value = need.value->integer;
    switch (need.kind) {
    case NEED_SHAPE: return value == need.number;
    case NEED_AT_LEAST: return value >= need.number;
    case NEED_FITS: return value == (int32_t)value;
    case NEED_MULTIPLE: return value % need.number == 0;
    default: return false;
    }
}

static bool implies(Need strong, Need weak) {
    if (strong.kind != weak.kind || !same_expr(strong.value, weak.value))
        return false;
    switch (strong.kind) {
    case NEED_AT_LEAST: return strong.number >= weak.number;
    case NEED_FITS: return strong.number <= weak.number;
    case NEED_DIVISIBLE: return same_expr(strong.other, weak.other);
    case NEED_MULTIPLE:
    case NEED_ALIGNED: return strong.number % weak.number == 0;
    default: return strong.number == weak.number;
    }
}

bool needs_imply(Needs needs, Need need) {
    FOR_EACH (old, needs)
        if (implies(*old, need))
            return true;
    return holds_already(need);
}

void add_need(Arena *arena, Needs *needs, Need need) {
    if (needs_imply(*needs, need))
        return;
    Needs kept = {0};
    FOR_EACH (old, *needs)
        if (!implies(need, *old))
            APPEND(arena, kept, *old);
    APPEND(arena, kept, need);
    *needs = kept;
}
