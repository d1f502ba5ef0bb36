#include "tool/jobs/feed.h"

#include "tool/cli/flags.h"
#include "tool/system/json_cursor.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// As opposed to a job's line that was cut short, after which the next lines must not be held back.
static bool starts_document(Arena *arena, const char *line, size_t size) {
    JsonCursor cursor = open_json_cursor(arena, line, size, 1);
    const char *text = arena_string(arena, cursor.at, (size_t)(cursor.end - cursor.at));
    const bool is_bare = *text && !text[strspn(text, "{[ \t\r\n")];
    if (!is_bare && !strstr(text, "\"jobs\"") && !strstr(text, "\"format\""))
        return false;
    json_error_t error;
    json_t *value = take_json(&cursor, &error);
    const bool is_cut_short = !value && json_error_code(&error) == json_error_premature_end_of_input;
    json_decref(value);
    return is_cut_short;
}

static void refuse(Feed *feed, const char *mistake) {
    print_error("%s", mistake);
    feed->refusals++;
}

static void take_piece(Feed *feed, const char *bytes, size_t size, JobList *jobs) {
    const int count = jobs->count;
    const char *mistake = read_jobs(&feed->reader, bytes, size, jobs);
    if (mistake) {
        refuse(feed, mistake);
        jobs->count = count;
    }
}

// Returns how many bytes it took.
static size_t take_lines(Feed *feed, JobList *jobs) {
    const char *const start = text_string(&feed->pending), *const end = start + feed->pending.length;
    const char *line = start;
    for (const char *newline; !feed->is_document && (newline = memchr(line, '\n', (size_t)(end - line)));) {
        const size_t size = (size_t)(newline + 1 - line);
        feed->is_document = !feed->reader.names && starts_document(feed->reader.arena, line, size);
        if (!feed->is_document) {
            take_piece(feed, line, size, jobs);
            line += size;
        }
    }
    return (size_t)(line - start);
}

static void give_up(Feed *feed, const char *cause) {
    refuse(feed, arena_format(feed->reader.arena, "<stdin>:%d: %s", feed->reader.lines + 1, cause));
    feed->is_open = false;
}

JobList read_feed(Feed *feed) {
    JobList jobs = {0};
    Text *pending = &feed->pending;
    char block[1 << 16];
    const ssize_t size = read(STDIN_FILENO, block, sizeof block);
    if (size == 0) {
        take_piece(feed, text_string(pending), pending->length, &jobs);
        feed->is_open = false;
    } else if (size > 0) {
        text_add_bytes(pending, block, (size_t)size);
        const size_t taken = memchr(block, '\n', (size_t)size) ? take_lines(feed, &jobs) : 0;
        pending->length -= taken;
        memmove(pending->bytes, pending->bytes + taken, pending->length + 1);
        if (pending->length > JOB_FILE_MOST_BYTES)
            give_up(feed, "this value is too long; send one job on each line");
    } else if (errno != EINTR && errno != EAGAIN) {
        give_up(feed, strerror(errno));
    }
    return jobs;
}
