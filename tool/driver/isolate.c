#include "tool/driver/isolate.h"

#include "tool/report/transfer.h"
#include "tool/system/files.h"
#include "tool/system/host.h"
#include "tool/system/time_limit.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *module_path(Arena *arena) {
    return installed_path(arena, CUHONE_MODULE);
}

Compiler *load_compiler(Arena *arena, const char **problem) {
    void *module = dlopen(module_path(arena), RTLD_NOW);
    Compiler *compiler = module ? (Compiler *)dlsym(module, "hone") : NULL;
    if (!compiler)
        *problem = arena_format(arena, "%s", dlerror());
    return compiler;
}

static Outcome fault(Arena *arena, const char *message) {
    Outcome outcome = {0};
    add_remark(arena, &outcome.remarks, (Remark){.kind = REMARK_FAULT, .pass = "driver"}, "%s", message);
    return outcome;
}

static _Noreturn void run_child(Arena *arena, const Request *request, int log, FILE *result) {
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    const char *problem = NULL;
    Compiler *compiler = load_compiler(arena, &problem);
    Outcome outcome =
        compiler
            ? compiler(arena, request)
            : fault(arena, arena_format(arena, "cannot load the parser (%s); run `cuhone doctor`", problem));
    const bool sent = send_outcome(result, &outcome);
    fflush(NULL);
    _exit(sent ? EXIT_SUCCESS : EXIT_FAILURE);
}

const char *describe_timeout(Arena *arena, int time_limit) {
    return arena_format(arena, "cuhone gave up after %d s; --time-limit gives it longer", time_limit);
}

static const char *describe_failure(Arena *arena, int status, int time_limit, const char *printed) {
    if (status == EXIT_OUT_OF_TIME)
        return describe_timeout(arena, time_limit);
    if (status > EXIT_SIGNAL_BASE)
        return arena_format(arena, "cuhone crashed: %s", strsignal(status - EXIT_SIGNAL_BASE));
    const char *reason = strstr(printed, "internal fault: ");
    if (reason)
        return arena_string(arena, reason, strcspn(reason, "\n"));
    return arena_format(arena, "cuhone ended with status %d and no result", status);
}

Outcome hone_in_isolation(Arena *arena, const Request *request, int time_limit, const char **printed) {
    *printed = "";
    const char *result_path = path_join(arena, request->toolchain->scratch, "outcome");
    FILE *result = fopen(result_path, "w+be");
    if (!result)
        return fault(arena, arena_format(arena, "cannot write to the temporary folder: %s", strerror(errno)));
    const int log = open_capture();
    const pid_t child = fork_with_limit(time_limit, request->toolchain->scratch);
    if (child == 0)
        run_child(arena, request, log, result);
    const int status = wait_for_limited_child(child);
    *printed = close_capture(arena, log, NULL);

    Outcome outcome;
    const bool received =
        status == 0 && fseek(result, 0, SEEK_SET) == 0 && receive_outcome(arena, result, &outcome);
    fclose(result);
    return received ? outcome : fault(arena, describe_failure(arena, status, time_limit, *printed));
}
