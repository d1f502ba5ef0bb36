// nvcc computes rsqrtf(3.0f) exactly, and the hardware approximates it. For rsqrtf(k) in a loop of four
// trips the bits therefore depend on whether the loop is unrolled, which a twin need not do alike.
#include "tool/rounding/constants.h"

#include "tool/rounding/flow.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Constants constants;
} Search;

static bool is_unknown(const Expr *expr, void *context) {
    const Constants *constants = context;
    if (expr->op >= OP_THREAD_IDX && expr->op <= OP_GRID_DIM)
        return true;
    if (expr->op == OP_CALL)
        return expr->effect != EFFECT_PURE;
    if (!expr->var || expr->var->storage == STORAGE_CONSTANT)
        return false;
    return expr->var->storage != STORAGE_LOCAL || vars_contain(constants->unknown, expr->var);
}

bool may_be_constant(const Constants *constants, const Expr *expr) {
    return !find_in_expr(expr, is_unknown, (void *)constants);
}

// `in_step` holds the variables declared since the last condition that no compiler can decide.
static void search_block(Search *search, Block block, VarList in_step) {
    Constants *constants = &search->constants;
    FOR_EACH (each, block) {
        const Stmt *stmt = *each;
        const bool is_known = !find_in_header(stmt, is_unknown, constants);
        if (stmt->var)
            APPEND(search->arena, in_step, stmt->var);
        const Var *var = stmt->kind == STMT_FOR ? stmt->var : written_var(stmt);
        if (var && (!is_known || !vars_contain(in_step, var)))
            add_var(search->arena, &constants->unknown, var);
        if (var && (stmt->kind != STMT_DECLARE || expr_mentions_any(stmt->value, constants->varying)))
            add_var(search->arena, &constants->varying, var);
        search_block(search, stmt->body, is_known ? in_step : (VarList){0});
        search_block(search, stmt->otherwise, is_known ? in_step : (VarList){0});
    }
}

Constants find_constants(Arena *arena, Block body) {
    Search search = {.arena = arena};
    collect_outputs(arena, body, &search.constants.unknown);
    for (int known = -1; known != search.constants.unknown.count + search.constants.varying.count;) {
        known = search.constants.unknown.count + search.constants.varying.count;
        search_block(&search, body, (VarList){0});
    }
    return search.constants;
}

typedef struct {
    Constants constants;
    bool approximates_division, approximates_roots;
    const Expr *found;
} Check;

// Whether an option such as --prec-div is off, by its own value or else by --use_fast_math.
static bool is_precision_off(StringList flags, const char *option) {
    bool is_fast = false;
    const char *value = NULL;
    for (int i = 0; i < flags.count; i++) {
        const char *name = flags.items[i] + strspn(flags.items[i], "-");
        is_fast |= !strcmp(name, "use_fast_math");
        if (strncmp(name, option, strlen(option)))
            continue;
        if (name[strlen(option)] == '=')
            value = name + strlen(option) + 1;
        else if (i + 1 < flags.count)
            value = flags.items[i + 1];
    }
    return value ? !strcmp(value, "false") : is_fast;
}

// Functions whose result IEEE 754 defines, with or without the suffix for float.
static bool is_exact_function(const Check *check, const char *callee) {
    static const char *const exact[] = {"abs",  "ceil", "copysign", "fabs",      "floor", "fma",   "fmax",
                                        "fmin", "max",  "min",      "nearbyint", "rint",  "round", "trunc"};
    static const char *const exact_parts[] = {"_as_", "_rd",     "_rn",    "_ru",
                                              "_rz",  "2bfloat", "2float", "2half"};
    const char *name = callee + strspn(callee, ":");
    for (int i = 0; i < COUNT_OF(exact); i++) {
        const size_t length = strlen(exact[i]);
        if (!strncmp(name, exact[i], length) && (!name[length] || !strcmp(name + length, "f")))
            return true;
    }
    for (int i = 0; i < COUNT_OF(exact_parts); i++)
        if (strstr(name, exact_parts[i]))
            return true;
    return !check->approximates_roots && (!strcmp(name, "sqrt") || !strcmp(name, "sqrtf"));
}

static bool is_varying_constant(const Check *check, const Expr *expr) {
    return may_be_constant(&check->constants, expr) && expr_mentions_any(expr, check->constants.varying);
}

static bool approximates_varying_constant(const Expr *expr, void *context) {
    const Check *check = context;
    if (expr->op == OP_DIV && expr->type->kind == TYPE_FLOAT && expr->type != &type_double)
        return (check->approximates_division || expr->type != &type_float) &&
               is_varying_constant(check, expr->operands[1]);
    if (expr->op != OP_CALL || expr->effect > EFFECT_OUTPUTS || is_exact_function(check, expr->callee))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (expr->operands[i]->type->kind == TYPE_FLOAT && is_varying_constant(check, expr->operands[i]))
            return true;
    return false;
}

static bool has_approximation(const Stmt *stmt, void *context) {
    Check *check = context;
    check->found = find_in_header(stmt, approximates_varying_constant, check);
    return check->found;
}

Objection check_constants(Arena *arena, const Toolchain *toolchain, Block body) {
    Check check = {.constants = find_constants(arena, body),
                   .approximates_division = is_precision_off(toolchain->device_flags, "prec-div"),
                   .approximates_roots = is_precision_off(toolchain->device_flags, "prec-sqrt")};
    const Stmt *stmt = find_stmt(body, has_approximation, &check);
    if (!stmt)
        return (Objection){0};
    return (Objection){RULE_CONSTANTS, stmt->at,
                       arena_format(arena,
                                    "%s gives other bits when its operand is known at compile time, which "
                                    "depends on unrolling; compute these values ahead and pass them in",
                                    check.found->callee ? check.found->callee : "an approximate division")};
}
