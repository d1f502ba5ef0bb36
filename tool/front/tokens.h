// Splits C++ text into tokens without preprocessing it, so that macro bodies and skipped branches are
// there too. libclang's tokenizer cannot be used before a parse, and fails on extents that start in a macro.
#pragma once
#include "passes/support/list.h"

typedef enum {
    TOKEN_END, // lies before the first token and after the last
    TOKEN_NAME,
    TOKEN_LITERAL,
    TOKEN_MARK, // one character of punctuation: `<<<` is three tokens
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text; // not NUL-terminated
    int offset, length;
    int directive; // numbers the preprocessor directive that holds the token; 0 outside
} Token;

// A TOKEN_END lies on either side, so a scan may look one token past each end.
typedef struct {
    const Token *items;
    int count;
} Tokens;

Tokens tokenize(Arena *arena, const char *bytes, size_t size);

// The first token that ends after `offset`.
const Token *token_at(Tokens tokens, int offset);

bool token_is(const Token *token, const char *text);
// Whether the tokens from `token` on are the characters of `marks`.
bool tokens_spell(const Token *token, const char *marks);
int token_end(const Token *token);
const char *token_string(Arena *arena, const Token *token);

// 1 for an opening round, square or curly bracket, -1 for a closing one, else 0.
int bracket_step(const Token *token);
