// Writes what `cuhone opt` made: a file, a folder, a patch or standard output.
#pragma once
#include "tool/cli/options.h"
#include "tool/hone.h"

// Returns the exit status.
int write_outputs(Arena *arena, const Options *options, const Outcome *outcome, const char *scratch);
