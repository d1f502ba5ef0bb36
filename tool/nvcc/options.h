// What each of nvcc's options means to cuhone.
#pragma once
#include <stddef.h>

typedef enum {
    ROLE_DEVICE,       // bears on device code, so our own compiles get it too
    ROLE_HOST,         // for the host compiler, whose preprocessor reads device code too
    ROLE_OTHER,        // bears on outputs, diagnostics or the link only
    ROLE_ARCHITECTURE, // selects what to compile for
    ROLE_LANGUAGE,
    ROLE_RELOCATABLE, // -dc, which is -c with -rdc=true
    ROLE_OUTPUT,
    ROLE_OUTPUT_FOLDER,
    ROLE_DEPENDENCIES, // writes a dependency file beside the compile
    ROLE_DEPENDENCY_FILE,
    ROLE_OPTIONS_FILE,
    ROLE_FORWARD_UNKNOWN,
    ROLE_NO_HOST_CODE, // the command compiles no launch, so there is nothing to gain
    ROLE_UNSUPPORTED,  // the original is compiled; `why` gives the reason

    // Not in the table.
    ROLE_INPUT,
    ROLE_UNKNOWN,
} Role;

typedef enum {
    TAKES_NOTHING,
    TAKES_VALUE,  // -name value, -name=value
    TAKES_JOINED, // those, and -Ivalue
    TAKES_NUMBER, // those, and -O3
} Takes;

typedef struct {
    const char *long_name, *short_name; // without dashes
    Takes takes;
    Role role;
    const char *why;
} NvccOption;

// The option that `word` spells, or NULL. `*value` is its value if the word holds one, else NULL.
const NvccOption *find_nvcc_option(const char *word, const char **value);
