// `cuhone cache`: shows or clears the cache.
#include "tool/driver/cache.h"
#include "tool/cli/subcommands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const Flag FLAGS[] = {{"--clear", NULL, "remove every entry; builds that are running carry on"}};

static const char *ask_to_clear(Arena *arena, void *clears, int flag, const char *value) {
    (void)arena, (void)flag, (void)value;
    *(bool *)clears = true;
    return NULL;
}

static const Syntax SYNTAX = {
    .usage = "cache [--clear]",
    .summary = "Shows where rewritten sources and their objects are kept, and how much room they take.",
    .flags = FLAGS,
    .flag_count = COUNT_OF(FLAGS),
    .apply = ask_to_clear};

int run_cache(Arena *arena, StringList arguments) {
    bool clears = false;
    Operands operands;
    const int status = read_flags(arena, &SYNTAX, &clears, arguments, &operands);
    if (status != CARRY_ON)
        return status;
    if (operands.words.count || operands.program.count)
        return print_mistake("cache takes no operands; `cuhone cache --clear` empties it");
    Cache cache;
    const char *mistake = configure_cache(arena, &cache);
    if (mistake)
        return print_mistake("%s", mistake);
    if (clears && !clear_cache(arena, &cache))
        return print_error("cannot clear %s: %s", cache.folder, strerror(errno));

    const CacheUsage usage = measure_cache(arena, &cache);
    printf("folder:  %s\n", cache.folder ? cache.folder : "none; set CUHONE_CACHE_DIR or HOME");
    printf("state:   %s\n", cache.is_on ? "on" : "off");
    printf("entries: %d\n", usage.entries);
    printf("size:    %.1f of %.0f MiB\n", (double)usage.bytes / MEGABYTE, (double)cache.limit / MEGABYTE);
    return EXIT_SUCCESS;
}
