#include "tool/jobs/file.h"

#include "passes/support/text.h"
#include "tool/jobs/fields.h"
#include "tool/system/files.h"
#include "tool/system/json_cursor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

PRINTF_LIKE(3) static const char *refuse(const JobReader *reader, JsonCursor at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(reader->arena, format, arguments);
    va_end(arguments);
    return arena_format(reader->arena, "%s:%d:%d: %s", reader->source, at.line, at.column, cause);
}

static const char *claim_name(JobReader *reader, JsonCursor at, const Job *job) {
    const json_t *earlier = json_object_get(reader->names, job->name);
    if (earlier)
        return refuse(reader, at, "the job on line %d is named \"%s\" too; give each job its own name",
                      (int)json_integer_value(earlier), job->name);
    if (!reader->names)
        reader->names = json_object();
    json_object_set_new(reader->names, job->name, json_integer(job->line));
    return NULL;
}

static const char *read_job(JobReader *reader, JsonCursor at, json_t *object, JobList *jobs) {
    Arena *arena = reader->arena;
    Job job = {.name = arena_format(arena, "job-%d", ++reader->count), .line = at.line, .retries = -1};
    if (!json_is_object(object))
        return refuse(reader, at,
                      "a job is an object, such as {\"run\": [\"./app\"]}, and a job file is "
                      "{\"jobs\": [JOB, ...]} or one job on each line");
    for (void *member = json_object_iter(object); member; member = json_object_iter_next(object, member)) {
        const char *key = json_object_iter_key(member);
        const char *mistake = read_job_field(arena, &job, key, json_object_iter_value(member));
        if (mistake)
            return refuse(reader, find_json_member(at, key), "\"%s\" %s", key, mistake);
    }
    if (!job.stages[STAGE_RUN].count)
        return refuse(reader, at, "job \"%s\" needs \"run\": a program and its arguments, as [\"./app\"]",
                      job.name);
    const char *mistake = claim_name(reader, at, &job);
    if (!mistake)
        APPEND(arena, *jobs, job);
    return mistake;
}

static const char *check_document(const JobReader *reader, JsonCursor at, json_t *document) {
    const json_t *format = json_object_get(document, "format");
    if (json_number_value(format) > JOB_FILE_FORMAT)
        return refuse(reader, find_json_member(at, "format"),
                      "this is format %g, and this cuhone reads up to %d; use a newer cuhone",
                      json_number_value(format), JOB_FILE_FORMAT);
    if (format && json_number_value(format) != JOB_FILE_FORMAT)
        return refuse(reader, find_json_member(at, "format"), "\"format\" must be %d", JOB_FILE_FORMAT);
    for (void *member = json_object_iter(document); member;
         member = json_object_iter_next(document, member)) {
        const char *key = json_object_iter_key(member);
        if (strcmp(key, "format") != 0 && strcmp(key, "jobs") != 0)
            return refuse(reader, find_json_member(at, key),
                          "\"%s\" is not a field of a job file; those are format, jobs", key);
    }
    if (!json_is_array(json_object_get(document, "jobs")))
        return refuse(reader, find_json_member(at, "jobs"), "\"jobs\" must be a list of jobs");
    return NULL;
}

static const char *read_document(JobReader *reader, JsonCursor at, json_t *document, JobList *jobs) {
    const char *mistake = check_document(reader, at, document);
    for (JsonCursor item = find_json_member(at, "jobs"); !mistake && next_json_item(&item);) {
        const JsonCursor start = item;
        json_t *job = take_json(&item, &(json_error_t){0});
        mistake = read_job(reader, start, job, jobs);
        json_decref(job);
    }
    return mistake;
}

static const char *read_next(JobReader *reader, JsonCursor *cursor, JobList *jobs) {
    const JsonCursor start = *cursor;
    json_error_t error;
    json_t *value = take_json(cursor, &error);
    if (!value) {
        reader->count++;
        return refuse(reader, *cursor, "this is not JSON: %s", error.text);
    }
    const bool is_document = json_object_get(value, "jobs") || json_object_get(value, "format");
    const char *mistake = (is_document ? read_document : read_job)(reader, start, value, jobs);
    json_decref(value);
    return mistake;
}

const char *read_jobs(JobReader *reader, const char *bytes, size_t size, JobList *jobs) {
    JsonCursor cursor = open_json_cursor(reader->arena, bytes, size, reader->lines + 1);
    for (size_t i = 0; i < size; i++)
        reader->lines += bytes[i] == '\n';
    const char *mistake = NULL;
    while (!mistake && cursor.at != cursor.end)
        mistake = read_next(reader, &cursor, jobs);
    return mistake;
}

void close_job_reader(JobReader *reader) {
    json_decref(reader->names);
    reader->names = NULL;
}

static const char *why_unread_jobs(Arena *arena, const char *source) {
    if (errno == EFBIG)
        return arena_format(arena, "%s is larger than %d MiB; split it", source, JOB_FILE_MOST_BYTES >> 20);
    return why_unread(arena, source);
}

const char *read_job_file(Arena *arena, const char *path, JobList *jobs) {
    const bool is_standard_input = !strcmp(path, "-");
    JobReader reader = {.arena = arena, .source = is_standard_input ? "<stdin>" : path};
    const int file = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    size_t size = 0;
    const char *text = file < 0 ? NULL : read_at_most(arena, file, JOB_FILE_MOST_BYTES, &size);
    const char *problem = text ? NULL : why_unread_jobs(arena, reader.source);
    if (file >= 0 && !is_standard_input)
        close(file);
    if (!text)
        return problem;
    *jobs = (JobList){0};
    const char *mistake = read_jobs(&reader, text, size, jobs);
    close_job_reader(&reader);
    if (!is_standard_input && !text[strspn(text, " \t\r\n")] && !mistake)
        return arena_format(arena, "%s:1:1: the file is empty; if there is no work, write {\"jobs\": []}",
                            path);
    return mistake;
}

const char *format_job_file(Arena *arena, JobList jobs) {
    Text text = {.arena = arena};
    text_format(&text, "{\"format\": %d, \"jobs\": [", JOB_FILE_FORMAT);
    FOR_EACH (job, jobs) {
        json_t *object = job_to_json(job);
        char *line = json_dumps(object, 0);
        text_format(&text, "%s\n  %s", job == jobs.items ? "" : ",", line);
        free(line);
        json_decref(object);
    }
    text_add(&text, "\n]}\n");
    return text_string(&text);
}

bool write_job_file(Arena *arena, const char *path, JobList jobs) {
    const char *text = format_job_file(arena, jobs);
    return write_file(arena, path, text, strlen(text));
}
