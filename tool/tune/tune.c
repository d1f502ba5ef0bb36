// `cuhone tune`: runs a tuning build with the tuner in it, and keeps the profile up to date meanwhile.
#include "tool/cli/subcommands.h"
#include "tool/system/files.h"
#include "tool/system/host.h"
#include "tool/system/process.h"
#include "tool/system/scratch.h"
#include "tool/tune/profile_file.h"
#include "tool/tune/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum { FLAG_PROFILE, FLAG_BUDGET, FLAG_ENERGY, FLAG_COUNT } FlagId;

static const Flag flags[FLAG_COUNT] = {
    [FLAG_PROFILE] = {"--profile", "FILE", "the profile to write or add to (default cuhone-profile.json)"},
    [FLAG_BUDGET] = {"--budget", "SECONDS", "stop replaying after this much of it (default 120)"},
    [FLAG_ENERGY] = {"--energy", "WHICH", "meter none, the best (default) or all candidates; 0.6 s each"},
};

typedef struct {
    const char *profile;
    double budget;
    CuhoneMetering metering;
} TuneOptions;

static const char *apply_flag(Arena *arena, void *context, int flag, const char *value) {
    static const char *const meterings[] = {
        [CUHONE_METER_NONE] = "none", [CUHONE_METER_BEST] = "best", [CUHONE_METER_ALL] = "all"};
    TuneOptions *options = context;
    if (flag == FLAG_BUDGET)
        return read_number(arena, value, 1e-6, 1e6, &options->budget);
    if (flag == FLAG_PROFILE) {
        options->profile = value;
        return NULL;
    }
    for (int i = 0; i < COUNT_OF(meterings); i++)
        if (!strcmp(value, meterings[i])) {
            options->metering = i;
            return NULL;
        }
    return arena_format(arena, "'%s' is not none, best or all", value);
}

typedef struct {
    Arena *arena;
    const TuneOptions *options;
    CuhoneControl *control;
    Journal journal;
    Progress progress;
    Profile unsaved;
    const char *save_problem;
} Session;

// A profile that is not there yet is empty.
static const char *read_profile_if_any(Arena *arena, const char *path, Profile *profile) {
    return access(path, F_OK) == 0 ? read_profile(arena, path, profile) : NULL;
}

// It is read again under a lock on its folder, since another `cuhone tune` may be adding to it too.
static void save_entries(Session *session) {
    Arena scratch = {0};
    const char *path = session->options->profile;
    const int folder = open(path_folder(&scratch, path), O_RDONLY | O_CLOEXEC);
    if (folder >= 0)
        flock(folder, LOCK_EX);
    Profile profile = {0};
    const char *problem = read_profile_if_any(&scratch, path, &profile);
    FOR_EACH (entry, session->unsaved)
        put_entry(&scratch, &profile, *entry);
    if (!problem && !write_profile(&scratch, path, profile))
        problem = arena_format(&scratch, "cannot write %s: %s", path, strerror(errno));
    if (folder >= 0)
        close(folder);
    session->save_problem = problem ? arena_format(session->arena, "%s", problem) : NULL;
    if (!problem)
        session->unsaved = (Profile){0};
    arena_free(&scratch);
}

// What is shown has been saved.
static void take_notes(Session *session) {
    LIST(Note) notes = {0};
    for (Note note; read_note(session->arena, &session->journal, &note);) {
        APPEND(session->arena, notes, note);
        if (note.kind == CUHONE_NOTE_TIMED || note.kind == CUHONE_NOTE_DONE)
            APPEND(session->arena, session->unsaved, note.entry);
    }
    if (notes.count && session->unsaved.count)
        save_entries(session);
    FOR_EACH (note, notes)
        show_note(session->arena, &session->progress, note,
                  (double)session->control->microseconds_left * 1e-6);
}

// Returns the program's status. A signal that ends us goes to the program instead, and ends the replays.
static int supervise(Session *session, pid_t child, const sigset_t *signals) {
    static const struct timespec pause = {.tv_nsec = 100L * 1000 * 1000};
    for (;;) {
        siginfo_t caught, ending = {0};
        const int number = sigtimedwait(signals, &caught, &pause);
        if (number > 0 && number != SIGCHLD) {
            session->control->microseconds_left = 0;
            if (caught.si_code != SI_KERNEL) // the terminal's reach the program by themselves
                kill(child, number);
        }
        const bool has_ended =
            waitid(P_PID, (id_t)child, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid;
        take_notes(session);
        if (has_ended)
            return wait_for_child(child);
    }
}

static int run_program(Session *session, StringList program) {
    sigset_t signals, before;
    sigemptyset(&signals);
    static const int watched[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    for (int i = 0; i < COUNT_OF(watched); i++)
        if (!is_signal_ignored(watched[i]))
            sigaddset(&signals, watched[i]);
    sigprocmask(SIG_BLOCK, &signals, &before);
    const pid_t child = start_with_mask(session->arena, program, &before);
    if (child < 0) {
        print_error("cannot run %s: %s", program.items[0], strerror(errno));
        return EXIT_NOT_STARTED;
    }
    const int status = supervise(session, child, &signals);
    if (session->unsaved.count)
        save_entries(session);
    if (session->save_problem)
        return print_error("%s", session->save_problem);
    show_summary(&session->progress, session->options->profile);
    return status || (session->progress.measured && !session->progress.rejected) ? status : EXIT_FAILURE;
}

static bool open_session(Session *session, const char *folder) {
    Arena *arena = session->arena;
    const int mode = S_IRUSR | S_IWUSR, creating = O_RDWR | O_CREAT | O_CLOEXEC;
    session->journal.descriptor = open(path_join(arena, folder, CUHONE_JOURNAL_FILE), creating, mode);
    const int file = open(path_join(arena, folder, CUHONE_CONTROL_FILE), creating, mode);
    const CuhoneControl control = {session->options->metering, (int64_t)(session->options->budget * 1e6)};
    if (session->journal.descriptor < 0 || file < 0 ||
        write(file, &control, sizeof control) != sizeof control)
        return false;
    session->control = mmap(NULL, sizeof control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return session->control != MAP_FAILED &&
           setenv(CUHONE_SESSION_VARIABLE, absolute_path(arena, folder), 1) == 0;
}

// Mistakes that would otherwise show only when the program has run.
static const char *check_paths(Arena *arena, const char *profile, const char *tuner) {
    if (!is_file(tuner))
        return arena_format(arena, "%s is missing; install cuhone again", tuner);
    if (access(arena_format(arena, "%s/.", path_folder(arena, profile)), W_OK) != 0)
        return arena_format(arena, "cannot write %s: %s", profile, strerror(errno));
    return read_profile_if_any(arena, profile, &(Profile){0});
}

int run_tune(Arena *arena, StringList arguments) {
    enum { DEFAULT_BUDGET = 120 };
    static const Syntax syntax = {"tune [OPTIONS] -- PROGRAM [ARGS...]",
                                  "Runs a program that was built with --candidates, checks and times the "
                                  "candidates on its own launches,\n"
                                  "and writes a profile for --profile.",
                                  flags, FLAG_COUNT, apply_flag};
    TuneOptions options = {"cuhone-profile.json", DEFAULT_BUDGET, CUHONE_METER_BEST};
    Operands operands = {0};
    const int early_status = read_flags(arena, &syntax, &options, arguments, &operands);
    if (early_status != CARRY_ON)
        return early_status;
    if (operands.words.count || !operands.program.count)
        return print_mistake("the program goes after `--`: cuhone tune -- PROGRAM");

    const char *tuner = installed_path(arena, CUHONE_TUNER_MODULE);
    const char *problem = check_paths(arena, options.profile, tuner);
    if (problem)
        return print_error("%s", problem);
    const Scratch scratch = open_scratch(arena);
    Session session = {.arena = arena, .options = &options};
    const int status =
        scratch.path && open_session(&session, scratch.path) && setenv("CUHONE_TUNER", tuner, 1) == 0
            ? run_program(&session, operands.program)
            : print_error("cannot make a temporary folder: %s; set TMPDIR", strerror(errno));
    close_scratch(scratch);
    return status;
}
