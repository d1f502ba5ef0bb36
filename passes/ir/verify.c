// Checks the invariants that expr.h and stmt.h state.
#include "passes/ir/kernel.h"
#include "passes/ir/walk.h"

typedef struct {
    Arena *arena;
    VarList in_scope;
    int loop_depth;
    const Expr *may_have_effect; // the one node of the current statement that need not be pure
    const char *problem;
} Verifier;

static bool all_operands_are(const Expr *expr, const Type *type) {
    for (int i = 0; i < expr->count; i++)
        if (expr->operands[i]->type != type)
            return false;
    return true;
}

static bool all_operands_are_integers(const Expr *expr) {
    for (int i = 0; i < expr->count; i++)
        if (!is_integer(expr->operands[i]->type))
            return false;
    return true;
}

static bool types_agree(const Expr *expr) {
    const Expr *const *operands = expr->operands;
    switch (expr->op) {
    case OP_VAR:
        return expr->var && expr->type == expr->var->type && expr->count == expr->var->rank &&
               all_operands_are_integers(expr);
    case OP_ELEMENT:
        return expr->var && expr->var->type->element && is_scalar(expr->type) &&
               all_operands_are_integers(expr);
    case OP_ADDRESS: return operands[0]->op == OP_ELEMENT || operands[0]->op == OP_VAR;
    case OP_CAST: return is_scalar(expr->type);
    case OP_CALL: return true;
    case OP_SHL:
    case OP_SHR: return expr->type->size >= 4 && all_operands_are_integers(expr);
    case OP_NOT:
    case OP_AND:
    case OP_OR: return all_operands_are(expr, &type_bool);
    case OP_SELECT: return operands[0]->type == &type_bool && operands[1]->type == operands[2]->type;
    default:
        if (is_comparison(expr->op))
            return all_operands_are(expr, operands[0]->type);
        return all_operands_are(expr, expr->type) &&
               (!expr->count || expr->type->kind == TYPE_FLOAT || expr->type->size >= 4);
    }
}

static bool is_malformed(const Expr *expr, void *context) {
    Verifier *verifier = context;
    if (expr->var && expr->var->storage == STORAGE_LOCAL && !vars_contain(verifier->in_scope, expr->var))
        verifier->problem = arena_format(verifier->arena, "`%s` is used out of scope", expr->var->name);
    else if (!types_agree(expr))
        verifier->problem =
            arena_format(verifier->arena, "operation %d has operands of the wrong type", expr->op);
    else if (expr->effect != EFFECT_PURE && expr != verifier->may_have_effect)
        verifier->problem =
            arena_format(verifier->arena, "`%s` is called inside an expression", expr->callee);
    return verifier->problem;
}

static const char *header_problem(const Verifier *verifier, const Stmt *stmt) {
    if (!stmt->var && (stmt->kind == STMT_DECLARE || stmt->kind == STMT_FOR))
        return "declaration without a variable";
    if (stmt->var && vars_contain(verifier->in_scope, stmt->var))
        return arena_format(verifier->arena, "`%s` is declared twice", stmt->var->name);
    switch (stmt->kind) {
    case STMT_DECLARE:
        return stmt->value && stmt->value->type != stmt->var->type ? "ill-typed declaration" : NULL;
    case STMT_ASSIGN:
        if (stmt->target->op != OP_ELEMENT &&
            (stmt->target->op != OP_VAR || stmt->target->var->storage != STORAGE_LOCAL))
            return "assignment to something that is not a place";
        return stmt->target->type != stmt->value->type ? "ill-typed assignment" : NULL;
    case STMT_IF:
    case STMT_LOOP: return stmt->value->type != &type_bool ? "condition that is not bool" : NULL;
    case STMT_FOR: {
        const Type *type = stmt->var->type;
        return stmt->begin->type != type || stmt->end->type != type || stmt->step->type != type
                   ? "ill-typed loop bounds"
                   : NULL;
    }
    case STMT_BREAK:
    case STMT_CONTINUE: return verifier->loop_depth ? NULL : "jump outside a loop";
    default: return NULL;
    }
}

static const char *verify_in_scope(Verifier verifier, Block block) {
    FOR_EACH (item, block) {
        const Stmt *stmt = *item;
        verifier.may_have_effect = stmt->kind == STMT_DECLARE || stmt->kind == STMT_EVAL ? stmt->value : NULL;
        verifier.problem = header_problem(&verifier, stmt);
        if (verifier.problem || find_in_header(stmt, is_malformed, &verifier))
            return arena_format(verifier.arena, "line %d: %s", stmt->at.line, verifier.problem);
        if (stmt->kind == STMT_DECLARE)
            APPEND(verifier.arena, verifier.in_scope, stmt->var);

        Verifier inner = verifier;
        inner.loop_depth += is_loop(stmt);
        if (stmt->kind == STMT_FOR)
            APPEND(verifier.arena, inner.in_scope, stmt->var);
        const char *problem = verify_in_scope(inner, stmt->body);
        if (!problem)
            problem = verify_in_scope(inner, stmt->otherwise);
        if (problem)
            return problem;
    }
    return NULL;
}

const char *verify_block(Arena *arena, Block body) {
    return verify_in_scope((Verifier){.arena = arena}, body);
}
