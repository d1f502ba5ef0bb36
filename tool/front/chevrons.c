#include "tool/front/chevrons.h"

static bool opens_launch(const Token *token) {
    return tokens_spell(token, "<<<") && !token_is(token - 1, "operator");
}

// Code may hold directives, but a macro's body ends with its line.
static bool is_beyond(const Token *token, const Token *start) {
    return token->kind == TOKEN_END || (start->directive && token->directive != start->directive);
}

const Token *closing_chevrons(const Token *opening) {
    if (!opens_launch(opening))
        return NULL;
    // The last candidate wins: earlier ones close templates, as in `<<<f<g<h<1>>>(n), 256>>>()`.
    const Token *closing = NULL;
    int depth = 0;
    for (const Token *token = opening + 3; depth >= 0 && !is_beyond(token, opening); token++) {
        if (depth == 0 && (token_is(token, ";") || opens_launch(token)))
            break;
        if (depth == 0 && tokens_spell(token, ">>>("))
            closing = token;
        depth += bracket_step(token);
    }
    return closing;
}

static bool can_precede_expression(const Token *name) {
    return token_is(name, "return") || token_is(name, "else") || token_is(name, "do");
}

// `) ::name`, `else ::name` and a macro's own name before its body are not qualifiers.
static bool is_qualifier(const Token *token, const Token *name) {
    return token->kind == TOKEN_NAME && token->directive == name->directive &&
           !can_precede_expression(token) && !(token->directive && token_is(token - 1, "define"));
}

const Token *qualifier_start(const Token *name) {
    const Token *start = name;
    while (token_is(start - 1, ":") && token_is(start - 2, ":") && token_end(start - 2) == start[-1].offset) {
        if (!is_qualifier(start - 3, name))
            return start - 2;
        start -= 3;
    }
    return start;
}

bool is_callee(const Token *name, const Token *opening) {
    if (name + 1 == opening)
        return true;
    if (name > opening || !token_is(name + 1, "<") || !token_is(opening - 1, ">"))
        return false;
    int depth = 0;
    for (const Token *token = name; token < opening; token++) {
        depth += bracket_step(token);
        if (depth < 0 || token->directive != opening->directive || token_is(token, ";"))
            return false;
    }
    return depth == 0;
}
