// The syntax of a launch, `ns::name<T><<<grid, block>>>(arguments)`, in unpreprocessed tokens.
#pragma once
#include "tool/front/tokens.h"

// The first token of the `>>>` that closes the `<<<` at `opening`. NULL if no launch opens there, or if a
// macro hides its end.
const Token *closing_chevrons(const Token *opening);

// The first token of the qualified name that ends with `name`.
const Token *qualifier_start(const Token *name);

// Whether nothing but template arguments lies between `name` and `opening`.
bool is_callee(const Token *name, const Token *opening);
