#include "passes/support/text.h"
#include "tool/report/report.h"

static void add_location(Text *text, Location at, bool with_column) {
    text_add(text, at.file);
    if (at.line)
        text_format(text, ":%d", at.line);
    if (at.line && at.column && with_column)
        text_format(text, ":%d", at.column);
    text_add(text, ": ");
}

static void add_remarks(Text *text, RemarkList remarks, const char *indent) {
    FOR_EACH (remark, remarks) {
        text_add(text, indent);
        add_location(text, remark->at, false);
        text_format(text, "%s: %s: %s", remark_kind_name(remark->kind), remark->pass, remark->message);
        if (remark->rule)
            text_format(text, " (rule %d)", remark->rule);
        text_add(text, "\n");
    }
}

static void add_twin(Text *text, const TwinReport *twin) {
    text_format(text, "  twin %s\n", twin->name);
    text_format(text, "    recipe:    %s\n", twin->recipe);
    text_format(text, "    runs when: %s\n", twin->when);
    text_format(
        text, "    uses:      %d threads, %d registers, %d spill bytes, %d shared bytes, %.0f%% occupancy\n",
        twin->threads, twin->registers, twin->spill_bytes, twin->shared_bytes, 100 * twin->occupancy);
    text_format(text, "    predicted: %.2fx\n", twin->predicted_gain);
}

const char *render_text(Arena *arena, Report report) {
    Text text = {.arena = arena};
    add_remarks(&text, report.remarks, "");
    if (report.remarks.count)
        text_add(&text, "\n");
    int rewritten = 0;
    FOR_EACH (kernel, report.kernels) {
        add_location(&text, kernel->at, false);
        text_format(&text, "%s: %s\n", kernel->name, kernel_status(kernel));
        FOR_EACH (twin, kernel->twins)
            add_twin(&text, twin);
        add_remarks(&text, kernel->remarks, "  ");
        text_add(&text, "\n");
        rewritten += kernel->twins.count > 0;
    }
    text_format(&text, "%d of %d kernel%s rewritten\n", rewritten, report.kernels.count,
                report.kernels.count == 1 ? "" : "s");
    return text_string(&text);
}

const char *render_diagnostics(Arena *arena, Report report, RemarkKind kind, const char *severity) {
    Text text = {.arena = arena};
    const RemarkList remarks = remarks_of_kind(arena, report, kind);
    FOR_EACH (remark, remarks) {
        add_location(&text, remark->at, true);
        text_format(&text, "%s: %s [cuhone-%s]\n", severity, remark->message, remark->pass);
    }
    return text_string(&text);
}
