#include "tool/meter/export.h"

#include "tool/cli/flags.h"
#include "tool/meter/tables.h"
#include "tool/report/phrases.h"
#include "tool/system/files.h"
#include "tool/system/json_text.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

enum { JSON_FORMAT = 1, MOST_KERNELS_IN_TEXT = 30 };

static const struct {
    const char *name, *extension;
} formats[] = {
    [RUN_AS_TEXT] = {"text", ".txt"},           [RUN_AS_CSV] = {"csv", ".csv"},
    [RUN_AS_JSON] = {"json", ".json"},          [RUN_AS_HTML] = {"html", ".html"},
    [RUN_AS_PERFETTO] = {"perfetto", ".trace"},
};

RunFormat run_format_of(const char *path) {
    RunFormat format = RUN_AS_PERFETTO;
    while (format != RUN_AS_NOTHING && strcasecmp(path_extension(path), formats[format].extension) != 0)
        format--;
    return format;
}

RunFormat run_format_named(const char *name) {
    RunFormat format = RUN_AS_PERFETTO;
    while (format != RUN_AS_NOTHING && strcmp(name, formats[format].name) != 0)
        format--;
    return format;
}

const char *run_as_text(Arena *arena, const Run *run) {
    Text text = {.arena = arena};
    const char *number = isnan(run->id) ? "" : arena_format(arena, " %.0f", run->id);
    text_format(&text, "cuhone: run%s of %s: %s, %s\n", number, run->command,
                with_unit(arena, run->seconds, "s"), run_state(arena, run));
    add_grid_text(&text, kernel_grid(arena, run, MOST_KERNELS_IN_TEXT));
    if (run->kernels.count > MOST_KERNELS_IN_TEXT)
        text_format(&text, "and %d more, which the other formats list\n",
                    run->kernels.count - MOST_KERNELS_IN_TEXT);
    add_grid_text(&text, region_grid(arena, run));
    add_grid_text(&text, outcome_grid(arena, run));
    add_grid_text(&text, source_grid(arena, run));
    text_add(&text, run->notes.count ? "\n" : "");
    FOR_EACH (note, run->notes)
        text_format(&text, "note: %s\n", note->text);
    return text_string(&text);
}

// A spreadsheet takes a cell that starts with one of these for a formula, unless a quote comes first.
static void add_csv_text(Text *csv, const char *text) {
    text_add(csv, *text && strchr("=+-@\t\r", *text) ? "\"'" : "\"");
    for (; *text; text++)
        text_add(csv, *text == '"' ? "\"\"" : (char[]){*text, '\0'});
    text_add(csv, "\"");
}

static const char *as_csv(Arena *arena, const Run *run, const Sheet *sheet) {
    Text csv = {.arena = arena};
    for (int index = -1; index < row_count(run, sheet); index++) {
        const void *row = index < 0 ? NULL : row_at(run, sheet, index);
        for (const SheetField *field = sheet->fields; field != sheet->fields + sheet->field_count; field++) {
            text_add(&csv, field == sheet->fields ? "" : ",");
            if (!row)
                text_add(&csv, field->name);
            else if (field->is_text && TEXT_IN(row, field))
                add_csv_text(&csv, TEXT_IN(row, field));
            else if (!field->is_text && isfinite(NUMBER_IN(row, field)))
                text_format(&csv, "%.12g", NUMBER_IN(row, field));
        }
        text_add(&csv, "\n");
    }
    return text_string(&csv);
}

json_t *json_figure(double figure) {
    if (!isfinite(figure))
        return json_null();
    return figure == floor(figure) && fabs(figure) < 1e15 ? json_integer((json_int_t)figure)
                                                          : json_real(figure);
}

const char *dumped_json(Arena *arena, json_t *value, bool indents) {
    return json_text(arena, value, JSON_REAL_PRECISION(13) | (indents ? JSON_INDENT(1) : JSON_COMPACT));
}

static json_t *add_fields(Arena *arena, json_t *object, const Sheet *sheet, const void *row) {
    for (const SheetField *field = sheet->fields; field != sheet->fields + sheet->field_count; field++)
        json_object_set_new(object, field->name,
                            !field->is_text       ? json_figure(NUMBER_IN(row, field))
                            : TEXT_IN(row, field) ? json_string(as_utf8(arena, TEXT_IN(row, field)))
                                                  : json_null());
    return object;
}

static const char *as_json(Arena *arena, const Run *run) {
    json_t *root = add_fields(arena, json_pack("{si}", "format", JSON_FORMAT), &run_sheet, run);
    for (const Sheet *sheet = sheets; sheet != &sheets[SHEET_RUNNING]; sheet++) {
        json_t *rows = json_array();
        for (int index = 0; index < row_count(run, sheet); index++)
            json_array_append_new(rows, add_fields(arena, json_object(), sheet, row_at(run, sheet, index)));
        json_object_set_new(root, sheet->name, rows);
    }
    return dumped_json(arena, root, true);
}

static const char *render(Arena *arena, const Run *run, Export export) {
    switch (export.format) {
    case RUN_AS_CSV: return as_csv(arena, run, export.sheet ?: &sheets[SHEET_KERNELS]);
    case RUN_AS_JSON: return as_json(arena, run);
    case RUN_AS_HTML: return run_as_page(arena, run);
    case RUN_AS_PERFETTO: return run_as_trace(arena, run);
    default: return run_as_text(arena, run);
    }
}

bool write_run(Arena *arena, const Run *run, Export export) {
    const char *text = render(arena, run, export);
    if (!export.path)
        return fputs(text, stdout) >= 0;
    if (write_file(arena, export.path, text, strlen(text)))
        return true;
    print_error("cannot write %s: %s", export.path, strerror(errno));
    return false;
}
