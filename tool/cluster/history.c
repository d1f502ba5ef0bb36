#include "tool/cluster/history.h"

#include "tool/cluster/note.h"
#include "tool/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const migrations[] = {
    "CREATE TABLE nodes (name TEXT PRIMARY KEY, gpu TEXT, architecture INTEGER, memory_mib INTEGER,"
    "  seconds REAL, failures INTEGER, served_until REAL, active_seconds REAL, busy_until REAL,"
    "  failed_until REAL, is_broken INTEGER, seen_at REAL, celsius REAL, read_at REAL, idle_celsius REAL,"
    "  imported_seconds REAL, imported_failures INTEGER, idle_watts REAL, joules REAL, metered_seconds REAL);"
    "CREATE TABLE failures (node TEXT NOT NULL, at REAL NOT NULL, cause TEXT NOT NULL);"
    "CREATE TABLE batches (name TEXT PRIMARY KEY, digest TEXT NOT NULL, started REAL NOT NULL);"
    "CREATE TABLE attempts (batch TEXT, job INTEGER, attempt TEXT, node TEXT NOT NULL, verdict TEXT NOT NULL,"
    "  started REAL, ended REAL, joules REAL, PRIMARY KEY (batch, job, attempt));"
    "CREATE TABLE outcomes (batch TEXT, job INTEGER, is_done INTEGER NOT NULL, detail TEXT NOT NULL,"
    "  PRIMARY KEY (batch, job));",
};

static const Schema schema = {"history of a cluster", 0x6375434C, migrations, COUNT_OF(migrations)};

NodeRecord *node_record(ClusterHistory *history, const char *name) {
    const json_t *position = json_object_get(history->positions, name);
    if (position && history->records.items)
        return history->records.items[json_integer_value(position)];
    NodeRecord *record = NEW(history->arena, NodeRecord);
    record->name = name;
    json_object_set_new_nocheck(history->positions, name, json_integer(history->records.count));
    APPEND(history->arena, history->records, record);
    return record;
}

static void load_record(ClusterHistory *history, const Row *row) {
    int column = 0;
    NodeRecord *record = node_record(history, column_text(row, column++));
    Wear *wear = &record->wear;
    record->gpu = column_text(row, column++);
    record->architecture = (int)column_integer(row, column++);
    record->memory_mib = (int)column_integer(row, column++);
    wear->service.seconds = column_real(row, column++);
    wear->service.failures = (int)column_integer(row, column++);
    wear->served_until = column_real(row, column++);
    wear->active_seconds = column_real(row, column++);
    wear->busy_until = column_real(row, column++);
    wear->failed_until = column_real(row, column++);
    wear->is_broken = column_integer(row, column++);
    wear->seen_at = column_real(row, column++);
    wear->celsius = column_real(row, column++);
    wear->read_at = column_real(row, column++);
    wear->idle_celsius = column_real(row, column++);
    record->imported.seconds = column_real(row, column++);
    record->imported.failures = (int)column_integer(row, column++);
    record->idle_watts = column_real(row, column++);
    record->joules = column_real(row, column++);
    record->metered_seconds = column_real(row, column);
}

static void save_record(Database *database, const NodeRecord *record) {
    const Wear *wear = &record->wear;
    EXECUTE(
        database, "REPLACE INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        sql_text(record->name), sql_text(record->gpu), sql_integer(record->architecture),
        sql_integer(record->memory_mib), sql_real(wear->service.seconds), sql_integer(wear->service.failures),
        sql_real(wear->served_until), sql_real(wear->active_seconds), sql_real(wear->busy_until),
        sql_real(wear->failed_until), sql_integer(wear->is_broken), sql_real(wear->seen_at),
        sql_real(wear->celsius), sql_real(wear->read_at), sql_real(wear->idle_celsius),
        sql_real(record->imported.seconds), sql_integer(record->imported.failures),
        sql_real(record->idle_watts), sql_real(record->joules), sql_real(record->metered_seconds));
}

static Database *open_locked(ClusterHistory *history) {
    Arena *arena = history->arena;
    const char *lock = path_join(arena, history->folder, "writer.lock");
    if (make_folders(arena, inbox_of(arena, history->folder)))
        history->lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (history->lock >= 0 && flock(history->lock, LOCK_EX) == 0)
        return open_database(arena, path_join(arena, history->folder, "history.db"), &schema);
    Database *none = NEW(arena, Database);
    none->error = arena_format(arena, "cannot lock %s: %s; --cluster-history names another folder", lock,
                               strerror(errno));
    return none;
}

ClusterHistory *open_cluster_history(Arena *arena, const char *folder, double least_rest) {
    ClusterHistory *history = NEW(arena, ClusterHistory);
    *history = (ClusterHistory){
        .arena = arena, .folder = folder, .least_rest = least_rest, .positions = json_object(), .lock = -1};
    history->database = open_locked(history);
    begin_transaction(history->database);
    FOR_EACH_ROW(row, history->database, "SELECT * FROM nodes") {
        load_record(history, row);
    }
    return history;
}

const char *close_cluster_history(ClusterHistory *history, bool save) {
    FOR_EACH (record, history->records)
        save_record(history->database, *record);
    if (save && end_transaction(history->database))
        FOR_EACH (note, history->collected)
            unlink(*note);
    close_database(history->database);
    json_decref(history->positions);
    if (history->lock >= 0)
        close(history->lock);
    return history->database->error;
}

void list_failure(ClusterHistory *history, const char *node, double at, const char *cause) {
    EXECUTE(history->database, "INSERT INTO failures VALUES (?, ?, ?)", sql_text(node), sql_real(at),
            sql_text(cause));
}
