// Where a kernel's launcher can be declared.
#pragma once
#include "tool/front/catalog.h"

#define HEADER_REMEDY "`cuhone nvcc` and --out-dir can edit headers, if they are given one source at a time"

// The first byte of a declaration, with its template head, linkage and attributes.
Position declaration_start(const Unit *unit, CXCursor declaration);

// The start of the declaration at file scope that holds `place`. No file if there is none in its file.
Position file_scope_before(const Unit *unit, Position place);

// Why no launcher can be declared at `family->start`, or NULL. `last_other` is the position of the latest
// declaration before it of anything but a function.
const char *declaration_refusal(const Parser *parser, const Unit *unit, const Family *family,
                                Position last_other);

// Why one of the family's declarations, the first included, rules a launcher out, or NULL.
const char *redeclaration_refusal(Arena *arena, const Family *family, CXCursor declaration);

// The reason to give if cuhone wrote the source, or the file that declares the kernel, else NULL.
const char *own_output_refusal(const Parser *parser, const Family *family);

// The reason to give if the comment `cuhone: off` stands above the declaration, else NULL.
const char *opt_out_refusal(const Unit *unit, CXCursor declaration);
