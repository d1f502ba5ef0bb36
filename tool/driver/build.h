// One nvcc command on its way through cuhone: its sources are honed, and then it is run on the result or
// on the originals.
#pragma once
#include "passes/support/text.h"
#include "tool/driver/cache.h"
#include "tool/driver/fingerprint.h"
#include "tool/nvcc/arguments.h"
#include "tool/report/report.h"
#include "tool/system/process.h"
#include "tool/system/scratch.h"

typedef struct {
    const char *source;      // as the command spells it
    Location at;             // the file as a whole
    Outcome outcome;         // its locations are real paths
    Fingerprint fingerprint; // taken if the cache is on and the source is parsed
} Unit;

typedef struct {
    Arena *arena;
    const char *nvcc;
    StringList words; // the command as given, without the program
    ArgumentList arguments;
    ArgumentList effective; // with the flags that nvcc takes from the environment
    const char *launcher;   // a compiler cache for the commands that stay as they are, or NULL
    Cache cache;            // off unless the caller sets it
    const char *scratch;    // NULL if there is none, which is a fault
    LIST(Unit) units;       // one for each CUDA source
    Text log;               // the details behind the faults
    // Where nvcc's output is not the product, the caller may give the whole build this many seconds.
    int time_limit;
    double started;
} Build;

typedef struct {
    const Settings *settings;
    StringList options; // the words that gave the settings
    int time_limit;     // in seconds, for each source
    bool edit_headers;
    bool report_unlaunched; // parse for the sake of the report, even where no kernel can be launched
} Honing;

Build start_build(Arena *arena, const char *nvcc, StringList words, const char *scratch);
void hone_sources(Build *build, Honing honing);

// Runs the command on the edited files. False if there are none, or if nvcc rejects them or the time
// runs out; that is a fault, and every rewrite is withdrawn.
bool compile_honed(Build *build, Finished *finished);

// The command as given, behind the launcher.
StringList original_command(const Build *build);

// Runs the command on the originals, and throws its outputs away. It finds nothing wrong if the time runs
// out.
Finished check_original(const Build *build);

bool has_fault(const Build *build);
Report build_report(const Build *build);
