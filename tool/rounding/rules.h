// Why a kernel's roundings could not be pinned. The head of rounding.c states the rules.
#pragma once
#include "passes/support/remark.h"

typedef enum {
    RULE_KEPT,
    RULE_CONSTANTS,
    RULE_COMPILES,
    RULE_SAME_DATAFLOW,
    RULE_PTXAS,
    RULE_COPIES_AGREE,
    RULE_PRODUCT_IN_REACH,
} RoundingRule;

// `{0}` is no objection.
typedef struct {
    RoundingRule rule;
    Location at; // line 0 for the kernel as a whole
    const char *message;
} Objection;
