// A report as a page: the headlines, the plots, a table of kernels, and then each kernel.
#include "tool/report/page.h"

#include "tool/report/figures.h"
#include "tool/report/html.h"
#include "tool/report/phrases.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char STYLE[] = {
#include "report_style.inc"
};

static const char *page_title(Arena *arena, Report report) {
    StringList files = {0};
    FOR_EACH (kernel, report.kernels)
        if (!strings_contain(files, kernel->at.file))
            APPEND(arena, files, kernel->at.file);
    if (!files.count)
        return "cuhone report";
    return arena_format(arena, "cuhone report: %s",
                        files.count == 1 ? files.items[0] : counted(arena, files.count, "file"));
}

// Does not depend on the other kernels, so a link outlives changes to them.
static const char *anchor_of(Arena *arena, const KernelReport *kernel) {
    const char *key =
        as_utf8(arena, arena_format(arena, "%s %s", place_name(arena, kernel->at), kernel->name));
    return arena_format(arena, "k%016" PRIx64, hash_bytes(key, strlen(key)));
}

// The first twin speaks for its kernel. A gain that is not known is 0.
typedef double Gain(const TwinReport *twin);

static double predicted_time_gain(const TwinReport *twin) {
    return twin->predicted_gain;
}

static double predicted_energy_gain(const TwinReport *twin) {
    return gain_of(twin->before.joules, twin->after.joules);
}

static double measured_time_gain(const TwinReport *twin) {
    return gain_of(twin->measured_before.seconds, twin->measured_after.seconds);
}

static double measured_energy_gain(const TwinReport *twin) {
    return gain_of(twin->measured_before.joules, twin->measured_after.joules);
}

static const struct {
    const char *title;
    Gain *of;
} GAINS[] = {{"predicted gain in time", predicted_time_gain},
             {"measured gain in time", measured_time_gain},
             {"predicted gain in energy", predicted_energy_gain},
             {"measured gain in energy", measured_energy_gain}};

static double kernel_gain(const KernelReport *kernel, Gain *gain) {
    return kernel->twins.count ? gain(&kernel->twins.items[0]) : 0;
}

typedef struct {
    double value;
    int count;
} Mean;

static Mean geometric_mean(Report report, Gain *gain) {
    Mean mean = {0};
    FOR_EACH (kernel, report.kernels)
        if (kernel_gain(kernel, gain) > 0) {
            mean.value += log(kernel_gain(kernel, gain));
            mean.count++;
        }
    return (Mean){mean.count ? exp(mean.value / mean.count) : 0, mean.count};
}

static void add_summary(Text *page, Report report) {
    Arena *arena = page->arena;
    LIST(Headline) headlines = {0};
    APPEND(arena, headlines,
           (Headline){arena_format(arena, "%d of %d", count_rewritten(report), report.kernels.count),
                      "kernels rewritten"});
    for (int i = 0; i < COUNT_OF(GAINS); i++) {
        const Mean mean = geometric_mean(report, GAINS[i].of);
        if (mean.count)
            APPEND(arena, headlines,
                   (Headline){arena_format(arena, "%.2f×", mean.value),
                              mean.count == count_rewritten(report)
                                  ? GAINS[i].title
                                  : arena_format(arena, "%s (%s)", GAINS[i].title,
                                                 counted(arena, mean.count, "kernel"))});
    }
    add_headlines(page, headlines.items, headlines.count);
    if (headlines.count > 1)
        add_element(page, "p", "note",
                    "Gains are the original's cost over the twin's, as geometric means over the rewritten "
                    "kernels. Predictions come from the cost model%s%s, and "
                    "measurements from a profile.",
                    report.peaks.name ? " for " : "", report.peaks.name ? report.peaks.name : "");
}

// What a reader must not have to look for.
static void add_alerts(Text *page, Report report) {
    FOR_EACH (remark, report.remarks)
        add_placed_remark(page, remark);
    FOR_EACH (kernel, report.kernels)
        FOR_EACH (remark, kernel->remarks)
            if (remark->kind == REMARK_WARNING || remark->kind == REMARK_FAULT)
                add_placed_remark(page, remark);
}

static const char *occupancy_change(Arena *arena, const KernelReport *kernel) {
    const TwinReport *twin = kernel->twins.count ? &kernel->twins.items[0] : NULL;
    const double before = original_forecast(kernel).occupancy;
    const char *original = before > 0 ? arena_format(arena, "%.0f%%", 100 * before) : "";
    return twin ? arena_format(arena, "%s%s%.0f%%", original, *original ? " → " : "", 100 * twin->occupancy)
                : original;
}

static void add_kernel_row(Table *table, const KernelReport *kernel, const bool *has_gain) {
    Arena *arena = table->page->arena;
    add_markup_cell(table, arena_format(arena, "<a href=\"#%s\">%s</a>", anchor_of(arena, kernel),
                                        escape_html(arena, kernel->name)));
    add_cell(table, "%s", place_name(arena, kernel->at));
    add_markup_cell(table, arena_format(arena, "<span class=\"%s\">%s</span>",
                                        kernel->twins.count ? "good" : "note", kernel_status(kernel)));
    add_cell(table, "%s", as_utf8(arena, original_forecast(kernel).class_name));
    add_cell(table, "%s", occupancy_change(arena, kernel));
    for (int i = 0; i < COUNT_OF(GAINS); i++) {
        const double gain = kernel_gain(kernel, GAINS[i].of);
        if (has_gain[i])
            add_cell(table, "%s", gain > 0 ? arena_format(arena, "%.2f×", gain) : "");
    }
}

static void add_kernel_table(Text *page, Report report) {
    enum { FIXED_COLUMNS = 5 };
    TableColumn columns[FIXED_COLUMNS + COUNT_OF(GAINS)] = {{"kernel", false},
                                                            {"place", false},
                                                            {"status", false},
                                                            {"class of the original", false},
                                                            {"occupancy", true}};
    int column_count = FIXED_COLUMNS;
    bool has_gain[COUNT_OF(GAINS)];
    for (int i = 0; i < COUNT_OF(GAINS); i++) {
        has_gain[i] = geometric_mean(report, GAINS[i].of).count > 0;
        if (has_gain[i])
            columns[column_count++] = (TableColumn){GAINS[i].title, true};
    }
    add_element(page, "h2", NULL, "Kernels");
    Table table = open_table(page, columns, column_count);
    FOR_EACH (kernel, report.kernels)
        add_kernel_row(&table, kernel, has_gain);
    close_table(&table);
}

typedef struct {
    const char *text;
    const KernelReport *last_kernel;
    int kernels;
} Reason;

typedef LIST(Reason) ReasonList;

// Leaves out what is particular to one kernel: names, which are in backquotes, and asides.
static const char *gist_of(Arena *arena, const char *message) {
    Text gist = {.arena = arena};
    for (const char *c = message; *c; c++) {
        const char *end = *c == '`' ? strchr(c + 1, '`') : !strncmp(c, " (", 2) ? strchr(c, ')') : NULL;
        if (end)
            text_add(&gist, *c == '`' ? "…" : "");
        else
            text_add_bytes(&gist, c, 1);
        c = end ? end : c;
    }
    return text_string(&gist);
}

static void count_reason(Arena *arena, ReasonList *reasons, const KernelReport *kernel,
                         const Remark *remark) {
    Remark general = *remark;
    general.message = gist_of(arena, as_utf8(arena, remark->message));
    const char *text = arena_format(arena, "%s: %s", remark->pass, remark_sentence(arena, &general));
    FOR_EACH (reason, *reasons)
        if (!strcmp(reason->text, text)) {
            reason->kernels += reason->last_kernel != kernel;
            reason->last_kernel = kernel;
            return;
        }
    APPEND(arena, *reasons, (Reason){text, kernel, 1});
}

static int commoner_first(const void *left, const void *right) {
    const Reason *first = left, *second = right;
    return first->kernels != second->kernels ? second->kernels - first->kernels
                                             : strcmp(first->text, second->text);
}

static void add_reason_table(Text *page, Report report) {
    enum { MOST_REASONS = 10 };
    static const TableColumn COLUMNS[] = {{"reason", false}, {"kernels", true}};
    ReasonList reasons = {0};
    FOR_EACH (kernel, report.kernels)
        FOR_EACH (remark, kernel->remarks)
            if (!kernel->twins.count && remark->kind != REMARK_APPLIED)
                count_reason(page->arena, &reasons, kernel, remark);
    if (!reasons.count)
        return;
    qsort(reasons.items, (size_t)reasons.count, sizeof *reasons.items, commoner_first);
    add_element(page, "h2", NULL, "The commonest reasons for leaving kernels unchanged");
    Table table = open_table(page, COLUMNS, COUNT_OF(COLUMNS));
    for (int i = 0; i < reasons.count && i < MOST_REASONS; i++) {
        add_cell(&table, "%s", reasons.items[i].text);
        add_cell(&table, "%d", reasons.items[i].kernels);
    }
    close_table(&table);
}

// Colouring code takes many times the memory of its result, so each kernel's is given back.
static void add_kernel_sections(Text *page, Report report) {
    FOR_EACH (kernel, report.kernels) {
        Arena scratch = {0};
        Text section = {.arena = &scratch};
        add_kernel_section(&section, kernel, anchor_of(&scratch, kernel));
        text_add(page, text_string(&section));
        arena_free(&scratch);
    }
}

const char *render_page(Arena *arena, Report report) {
    Text page = {.arena = arena};
    open_styled_page(&page, page_title(arena, report), STYLE);
    add_summary(&page, report);
    add_alerts(&page, report);
    add_plots(&page, report);
    if (report.kernels.count > 1) {
        add_kernel_table(&page, report);
        add_reason_table(&page, report);
    }
    add_kernel_sections(&page, report);
    close_page(&page);
    return text_string(&page);
}
