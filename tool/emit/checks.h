// The parts that a kernel's guard and its other host functions are printed from. Internal to the emitter.
#pragma once
#include "tool/emit/host.h"
#include "tool/emit/twins.h"

// Prints `static RESULT ATTEMPT_SUFFIX(LEADING dim3 grid, ..., parameters) {`, and returns a printer for its
// body.
Printer open_function(Text *out, const Guard *guard, const char *result, const char *suffix,
                      const char *leading);
void close_function(const Printer *printer);
// "grid, block, shared, stream, a, n"
const char *passed_on(const Printer *printer, const Guard *guard);
// Wrapped to continue at `column`.
const char *joined(const Printer *printer, StringList items, const char *separator, int column);
const char *quoted(const Printer *printer, const char *string);

// Each of these prints code that returns the reason why no twin can take the launch.
void check_launch(Printer *printer, const Guard *guard); // it is switched off, or invalid
void check_points(Printer *printer, const Nest *nest);   // it has none
void check_size(Printer *printer, const Guard *guard);   // no twin would gain
void check_needs(Printer *printer, Needs needs);
void check_with_cuda(Printer *printer, const Guard *guard); // fills in `cuhone_original`
// `offsets` is an array that holds those of each reach, or NULL to compute them.
void check_overlaps(Printer *printer, const Nest *nest, const char *offsets);
// What the twin may read beyond the original must exist.
void check_lookaheads(Printer *printer, const Twin *twin);

// What every twin of the nest needs, and what one needs beyond that.
Needs common_needs(Arena *arena, const Nest *nest);
Needs own_needs(const Twin *twin, Needs common);

// Whether some pair that must be apart includes it.
bool is_separated(const Nest *nest, const Reach *reach);
// A span of bytes from the root.
const char *offsets_value(Printer *printer, const Reach *reach);
// The initialiser of a cuhone::Reach.
const char *reach_value(Printer *printer, const Reach *reach);
// Whether the choice is for this GPU and this size; NULL if it is for all.
const char *suits_condition(Printer *printer, const Choice *choice, const char *saves_energy);

// Prints branches that set `cuhone_outcome` if the twin cannot take the launch, and opens one for when it
// can. Returns a printer for that, and the names of the spans that are the twin's grid.
Printer open_twin_branch(Printer *printer, const Twin *twin, Needs common, const char *sides[3]);
// The values of those of the twin's parameters that the launcher computes, in their order, and then the
// bytes of its own dynamic shared memory if it has any.
StringList derived_arguments(Printer *printer, const Twin *twin);
// Launches the twin, and returns.
void launch_twin(Printer *printer, const Twin *twin, const char *name, const char *grid, StringList derived);

// Prints ATTEMPT_count(), which tells libcuhone of a launch's work.
void emit_count(Text *out, const Guard *guard);
// Prints ATTEMPT_audition(), which shows a launch to the tuner.
void emit_audition(Text *out, const Guard *guard);
