#include "tool/cluster/collect.h"

#include "tool/cluster/note.h"
#include "tool/system/files.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

typedef LIST(AttemptNote) AttemptNoteList;

void record_outcome(ClusterHistory *history, const char *batch, int job, bool is_done, const char *detail) {
    EXECUTE(history->database, "INSERT OR IGNORE INTO outcomes VALUES (?, ?, ?, ?)", sql_text(batch),
            sql_integer(job), sql_integer(is_done), sql_text(detail));
}

static void record_fault(ClusterHistory *history, const char *node, double at, const char *cause) {
    if (count_failure(&node_record(history, node)->wear, at, history->least_rest))
        list_failure(history, node, at, cause);
}

// Slurm warns a job before it stops it. So an attempt that never said that it ended, of a job that has
// started again, went down with its node, even if nobody saw the node down.
static void record_lost_attempts(ClusterHistory *history, const AttemptNote *later) {
    FOR_EACH_ROW(row, history->database,
                 "SELECT rowid, node, ended FROM attempts "
                 "WHERE batch = ? AND job = ? AND verdict = 'running' AND started < ?",
                 sql_text(later->batch), sql_integer(later->job), sql_real(later->started)) {
        record_fault(history, column_text(row, 1), column_real(row, 2), "fell silent under a job");
        EXECUTE(history->database, "UPDATE attempts SET verdict = ? WHERE rowid = ?",
                sql_text(verdict_name(VERDICT_LOST)), sql_integer(column_integer(row, 0)));
    }
}

static void record_readings(NodeRecord *record, const AttemptNote *note) {
    if (*note->gpu) {
        record->gpu = note->gpu;
        record->architecture = note->architecture;
        record->memory_mib = note->memory_mib;
    }
    count_temperature(&record->wear, note->started, note->first_celsius);
    count_temperature(&record->wear, note->ended, note->last_celsius);
    if (note->first_watts > 0 && (!record->idle_watts || note->first_watts < record->idle_watts))
        record->idle_watts = note->first_watts;
}

// Adds what the note knows beyond the earlier ones on its attempt. False if the attempt had ended.
static bool record_attempt(ClusterHistory *history, NodeRecord *record, const AttemptNote *note) {
    double counted_joules = 0, counted_until = note->started;
    FOR_EACH_ROW(row, history->database,
                 "SELECT verdict IN ('running', 'lost'), joules, ended FROM attempts "
                 "WHERE batch = ? AND job = ? AND attempt = ?",
                 sql_text(note->batch), sql_integer(note->job), sql_text(note->attempt)) {
        if (!column_integer(row, 0) || column_real(row, 2) > note->ended)
            return false;
        counted_joules = column_real(row, 1);
        counted_until = counted_joules ? column_real(row, 2) : note->started;
    }
    if (note->joules > 0) {
        record->joules += note->joules - counted_joules;
        record->metered_seconds += note->ended - counted_until;
    }
    return EXECUTE(history->database, "REPLACE INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                   sql_text(note->batch), sql_integer(note->job), sql_text(note->attempt),
                   sql_text(note->node), sql_text(verdict_name(note->verdict)), sql_real(note->started),
                   sql_real(note->ended), sql_real(note->joules));
}

static void record_note(ClusterHistory *history, const AttemptNote *note) {
    NodeRecord *record = node_record(history, note->node);
    if (!record_attempt(history, record, note))
        return;
    count_activity(&record->wear, note->started, note->ended, history->least_rest);
    record_readings(record, note);
    if (*note->fault && note->verdict != VERDICT_RUNNING)
        record_fault(history, note->node, note->ended, note->fault);
    if (!note->job)
        return;
    record_lost_attempts(history, note);
    if (note->verdict == VERDICT_DONE || note->verdict == VERDICT_FAILED)
        record_outcome(history, note->batch, note->job, note->verdict == VERDICT_DONE,
                       arena_format(history->arena, "on %s", note->node));
}

// A note that cannot be read stays, for a cuhone that can.
static AttemptNoteList read_inbox(ClusterHistory *history) {
    Arena *arena = history->arena;
    const char *inbox = inbox_of(arena, history->folder);
    AttemptNoteList notes = {0};
    DIR *folder = opendir(inbox);
    if (!folder)
        return notes;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *path = path_join(arena, inbox, entry->d_name);
        AttemptNote note = {0};
        if (!strcmp(path_extension(path), ".json") && read_attempt_note(arena, path, &note)) {
            APPEND(arena, notes, note);
            APPEND(arena, history->collected, path);
        }
    }
    closedir(folder);
    return notes;
}

static int earlier_first(const void *left, const void *right) {
    const AttemptNote *first = left, *second = right;
    if (first->started != second->started)
        return first->started < second->started ? -1 : 1;
    return (int)first->verdict - (int)second->verdict;
}

void collect_notes(ClusterHistory *history) {
    const AttemptNoteList notes = read_inbox(history);
    if (notes.count)
        qsort(notes.items, (size_t)notes.count, sizeof *notes.items, earlier_first);
    FOR_EACH (note, notes)
        record_note(history, note);
}
