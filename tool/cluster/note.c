#include "tool/cluster/note.h"

#include "tool/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NOTE_FORMAT = 1 };

static const char *const verdict_names[] = {"running", "done", "failed", "node fault", "interrupted", "lost"};

const char *verdict_name(Verdict verdict) {
    return verdict_names[verdict];
}

const char *inbox_of(Arena *arena, const char *history_folder) {
    return path_join(arena, history_folder, "inbox");
}

// One layout packs and unpacks: FIELDS(&) gives the fields' addresses.
#define LAYOUT "{si ss ss si ss ss ss sf sf ss si si sf sf sf sf}"
#define FIELDS(of)                                                                                           \
    "format", of format, "verdict", of verdict, "batch", of note->batch, "job", of note->job, "attempt",     \
        of note->attempt, "node", of note->node, "fault", of note->fault, "started", of note->started,       \
        "ended", of note->ended, "gpu", of note->gpu, "architecture", of note->architecture, "memory_mib",   \
        of note->memory_mib, "first_celsius", of note->first_celsius, "last_celsius", of note->last_celsius, \
        "first_watts", of note->first_watts, "joules", of note->joules

// Unlike write_file(), this syncs: a note has to outlast its node.
bool write_attempt_note(Arena *arena, const char *path, const AttemptNote *note) {
    const int format = NOTE_FORMAT;
    const char *verdict = verdict_name(note->verdict);
    char *draft = arena_format(arena, "%s.XXXXXX", path);
    const int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    json_t *object = json_pack(LAYOUT, FIELDS());
    const bool written = json_dumpfd(object, descriptor, 0) == 0 && fsync(descriptor) == 0;
    json_decref(object);
    if (close(descriptor) == 0 && written && rename(draft, path) == 0)
        return true;
    const int reason = errno;
    unlink(draft);
    errno = reason;
    return false;
}

bool deliver_note(Arena *arena, const char *history_folder, const AttemptNote *note) {
    const char *name = arena_format(arena, "%s-%d-%s-%s.json", note->batch, note->job, note->attempt,
                                    note->verdict == VERDICT_RUNNING ? "running" : "ended");
    return write_attempt_note(arena, path_join(arena, inbox_of(arena, history_folder), name), note);
}

static bool find_verdict(const char *name, Verdict *verdict) {
    for (int i = 0; i < COUNT_OF(verdict_names); i++) {
        *verdict = (Verdict)i;
        if (!strcmp(name, verdict_names[i]))
            return true;
    }
    return false;
}

bool read_attempt_note(Arena *arena, const char *path, AttemptNote *note) {
    int format = 0;
    const char *verdict = NULL;
    json_t *object = json_load_file(path, 0, NULL);
    const bool is_sound = json_unpack(object, LAYOUT, FIELDS(&)) == 0 && format == NOTE_FORMAT &&
                          find_verdict(verdict, &note->verdict);
    const char **texts[] = {&note->batch, &note->attempt, &note->node, &note->fault, &note->gpu};
    for (int i = 0; is_sound && i < COUNT_OF(texts); i++)
        *texts[i] = arena_format(arena, "%s", *texts[i]);
    json_decref(object);
    return is_sound;
}
