#include "tool/report/report.h"

#include "tool/system/files.h"
#include "tool/system/words.h"

#include <string.h>

// Messages may quote a compiler, which names files by their absolute paths.
static Remark relative_remark(Arena *arena, const char *folder, Remark remark) {
    remark.at.file = relative_path(arena, folder, remark.at.file);
    if (strcmp(folder, "/") != 0)
        remark.message = delete_all(arena, remark.message, arena_format(arena, "%s/", folder));
    return remark;
}

// Remarks on one line keep the order in which the passes made them.
static void insert_by_line(Arena *arena, RemarkList *remarks, Remark remark) {
    APPEND(arena, *remarks, remark);
    int slot = remarks->count - 1;
    for (; slot > 0 && remarks->items[slot - 1].at.line > remark.at.line; slot--)
        remarks->items[slot] = remarks->items[slot - 1];
    remarks->items[slot] = remark;
}

void add_to_report(Arena *arena, Report *report, Outcome outcome) {
    const char *folder = real_path(arena, ".");
    FOR_EACH (remark, outcome.remarks)
        APPEND(arena, report->remarks, relative_remark(arena, folder, *remark));
    FOR_EACH (kernel, outcome.kernels) {
        KernelReport entry = *kernel;
        entry.at.file = relative_path(arena, folder, kernel->at.file);
        entry.remarks = (RemarkList){0};
        FOR_EACH (remark, kernel->remarks)
            insert_by_line(arena, &entry.remarks, relative_remark(arena, folder, *remark));
        APPEND(arena, report->kernels, entry);
    }
}

// Instantiations of one template repeat each other's remarks; add_remark() keeps the first.
static void select_remarks(Arena *arena, RemarkList *selected, RemarkList remarks, RemarkKind kind) {
    FOR_EACH (remark, remarks)
        if (remark->kind == kind)
            add_remark(arena, selected, *remark, "%s", remark->message);
}

RemarkList remarks_of_kind(Arena *arena, Report report, RemarkKind kind) {
    RemarkList selected = {0};
    select_remarks(arena, &selected, report.remarks, kind);
    FOR_EACH (kernel, report.kernels)
        select_remarks(arena, &selected, kernel->remarks, kind);
    return selected;
}

const char *remark_kind_name(RemarkKind kind) {
    static const char *const NAMES[] = {[REMARK_MISSED] = "missed",
                                        [REMARK_APPLIED] = "applied",
                                        [REMARK_WARNING] = "warning",
                                        [REMARK_FAULT] = "fault"};
    return NAMES[kind];
}

const char *kernel_status(const KernelReport *kernel) {
    return kernel->twins.count ? "rewritten" : "unchanged";
}
