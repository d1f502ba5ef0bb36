#include "tool/report/report.h"

#include "tool/system/files.h"
#include "tool/system/words.h"

#include <stdlib.h>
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

// No one roof holds for forecasts that were made for different GPUs.
static Peaks joint_peaks(Peaks first, Peaks second) {
    if (first.name && second.name && strcmp(first.name, second.name) != 0)
        return (Peaks){.name = "several GPUs"};
    return first.name ? first : second;
}

void add_to_report(Arena *arena, Report *report, Outcome outcome) {
    const char *folder = real_path(arena, ".");
    report->peaks = joint_peaks(report->peaks, outcome.peaks);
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

static int compare_kernels(const KernelReport *left, const KernelReport *right) {
    const int by_file = strcmp(left->at.file, right->at.file);
    if (by_file)
        return by_file;
    return left->at.line != right->at.line ? left->at.line - right->at.line : strcmp(left->name, right->name);
}

// Copies of one kernel keep their order, which qsort() alone does not promise.
static int compare_slots(const void *left_slot, const void *right_slot) {
    const KernelReport *left = *(const KernelReport *const *)left_slot;
    const KernelReport *right = *(const KernelReport *const *)right_slot;
    const int order = compare_kernels(left, right);
    return order ? order : (left > right) - (left < right);
}

static bool has_twin(const KernelReport *kernel, const TwinReport *wanted) {
    FOR_EACH (twin, kernel->twins)
        if (!strcmp(twin->name, wanted->name))
            return true;
    return false;
}

static void absorb_copy(Arena *arena, KernelReport *kernel, const KernelReport *copy) {
    FOR_EACH (twin, copy->twins)
        if (!has_twin(kernel, twin))
            APPEND(arena, kernel->twins, *twin);
    FOR_EACH (remark, copy->remarks)
        if (!has_remark(kernel->remarks, remark))
            insert_by_line(arena, &kernel->remarks, *remark);
    if (!kernel->forecast.class_name)
        kernel->forecast = copy->forecast;
    if (!copy->lacks)
        kernel->lacks = NULL;
}

// The definition of a kernel that was only declared, or an instantiation of a template that had none.
static KernelReport *find_lacking_part(Report report, const KernelReport *mention) {
    FOR_EACH (kernel, report.kernels) {
        const char *rest = kernel->lacks ? NULL : after_prefix(kernel->name, mention->name);
        if (rest && *rest == (strcmp(mention->lacks, "instantiation") ? '\0' : '<'))
            return kernel;
    }
    return NULL;
}

// A declaration has remarks on its source's launches, which the definition takes over.
static Report without_mentions(Arena *arena, Report report) {
    LIST(const KernelReport *) kept = {0};
    FOR_EACH (kernel, report.kernels) {
        KernelReport *whole = kernel->lacks ? find_lacking_part(report, kernel) : NULL;
        if (!whole)
            APPEND(arena, kept, kernel);
        else if (!strcmp(whole->name, kernel->name))
            absorb_copy(arena, whole, kernel);
    }
    Report result = {.remarks = report.remarks, .peaks = report.peaks};
    FOR_EACH (kernel, kept)
        APPEND(arena, result.kernels, **kernel);
    return result;
}

Report merge_reports(Arena *arena, ReportList reports) {
    Report merged = {0};
    LIST(KernelReport) all = {0};
    FOR_EACH (report, reports) {
        merged.peaks = joint_peaks(merged.peaks, report->peaks);
        FOR_EACH (remark, report->remarks)
            if (!has_remark(merged.remarks, remark))
                APPEND(arena, merged.remarks, *remark);
        FOR_EACH (kernel, report->kernels)
            APPEND(arena, all, *kernel);
    }
    const KernelReport **sorted = NEW_ARRAY(arena, const KernelReport *, all.count);
    for (int i = 0; i < all.count; i++)
        sorted[i] = &all.items[i];
    qsort((void *)sorted, (size_t)all.count, sizeof *sorted, compare_slots);
    for (int next = 0; next < all.count;) {
        KernelReport kernel = *sorted[next++];
        while (next < all.count && !compare_kernels(&kernel, sorted[next]))
            absorb_copy(arena, &kernel, sorted[next++]);
        APPEND(arena, merged.kernels, kernel);
    }
    return without_mentions(arena, merged);
}

// Instantiations of one template repeat each other's remarks.
static void select_remarks(Arena *arena, RemarkList *selected, RemarkList remarks, RemarkKind kind) {
    FOR_EACH (remark, remarks)
        if (remark->kind == kind && !has_remark(*selected, remark))
            APPEND(arena, *selected, *remark);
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

int count_rewritten(Report report) {
    int count = 0;
    FOR_EACH (kernel, report.kernels)
        count += kernel->twins.count > 0;
    return count;
}

const char *place_name(Arena *arena, Location at) {
    return at.line ? arena_format(arena, "%s:%d", at.file, at.line) : at.file;
}

const char *remark_sentence(Arena *arena, const Remark *remark) {
    return remark->rule ? arena_format(arena, "%s (rule %d)", remark->message, remark->rule)
                        : remark->message;
}
