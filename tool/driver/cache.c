// An entry is the file FOLDER/v1/K/KEY, where K is the key's first digit. It holds the digest of the rest,
// and then each blob as its size, its bytes and a NUL. Another format takes another folder, and leaves this
// alone.
//
// Each of the sixteen shards gets an equal part of the limit, so that a store has to list only its own.
#include "tool/driver/cache.h"

#include "passes/support/text.h"
#include "tool/cli/flags.h"
#include "tool/system/files.h"
#include "tool/system/host.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_MEGABYTES = 2048, SHARD_COUNT = 16 };

static const char FORMAT[] = "v1";
static const char SHARD_NAMES[] = "0123456789abcdef";

typedef struct {
    const char *path;
    int64_t size;
    struct timespec used;
} Stored;

typedef LIST(Stored) StoredList;

static const char *choose_folder(Arena *arena) {
    static const struct {
        const char *variable, *below;
    } PLACES[] = {{"CUHONE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/cuhone"}, {"HOME", "/.cache/cuhone"}};
    for (int i = 0; i < COUNT_OF(PLACES); i++) {
        const char *root = environment_value(PLACES[i].variable);
        if (root)
            return absolute_path(arena, arena_format(arena, "%s%s", root, PLACES[i].below));
    }
    return NULL;
}

const char *configure_cache(Arena *arena, Cache *cache) {
    const char *state = environment_value("CUHONE_CACHE");
    const bool is_off = state && !strcmp(state, "off");
    if (state && !is_off && strcmp(state, "on") != 0)
        return arena_format(arena, "CUHONE_CACHE: '%s' is neither on nor off", state);
    int megabytes = DEFAULT_MEGABYTES;
    const char *size = environment_value("CUHONE_CACHE_MIB");
    const char *mistake = size ? read_count(arena, size, 1, INT_MAX, &megabytes) : NULL;
    if (mistake)
        return arena_format(arena, "CUHONE_CACHE_MIB: %s", mistake);
    const char *folder = choose_folder(arena);
    *cache = (Cache){.folder = folder, .limit = (int64_t)megabytes * MEGABYTE, .is_on = folder && !is_off};
    return NULL;
}

static const char *shard_folder(Arena *arena, const Cache *cache, char name) {
    return arena_format(arena, "%s/%s/%c", cache->folder, FORMAT, name);
}

// Drafts that a killed build left behind count as entries, and so age out.
static void list_shard(Arena *arena, const char *folder, StoredList *files) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *path = path_join(arena, folder, entry->d_name);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
            APPEND(arena, *files, (Stored){path, status.st_size, status.st_mtim});
    }
    closedir(listing);
}

static StoredList list_cache(Arena *arena, const Cache *cache) {
    StoredList files = {0};
    for (int shard = 0; cache->folder && shard < SHARD_COUNT; shard++)
        list_shard(arena, shard_folder(arena, cache, SHARD_NAMES[shard]), &files);
    return files;
}

static int compare_newest_first(const void *left, const void *right) {
    const struct timespec first = ((const Stored *)left)->used, second = ((const Stored *)right)->used;
    if (first.tv_sec != second.tv_sec)
        return first.tv_sec < second.tv_sec ? 1 : -1;
    return (first.tv_nsec < second.tv_nsec) - (first.tv_nsec > second.tv_nsec);
}

static void trim_shard(Arena *arena, const char *folder, int64_t room) {
    StoredList files = {0};
    list_shard(arena, folder, &files);
    if (files.count)
        qsort(files.items, (size_t)files.count, sizeof(Stored), compare_newest_first);
    FOR_EACH (file, files) {
        room -= file->size;
        if (room < 0)
            unlink(file->path);
    }
}

static bool unpack(Blob rest, Blob *blobs, int count) {
    for (Blob *blob = blobs; blob != blobs + count; blob++) {
        uint64_t size;
        if (rest.size < sizeof size)
            return false;
        memcpy(&size, rest.bytes, sizeof size);
        if (size >= rest.size - sizeof size)
            return false;
        *blob = (Blob){rest.bytes + sizeof size, size};
        rest = (Blob){blob->bytes + size + 1, rest.size - sizeof size - size - 1};
    }
    return rest.size == 0;
}

bool load_entry(Arena *arena, const Cache *cache, const Digest *key, Blob *blobs, int count) {
    const char *path = path_join(arena, shard_folder(arena, cache, key->hex[0]), key->hex);
    size_t size = 0;
    const char *bytes = read_file(arena, path, &size);
    if (!bytes || size < DIGEST_DIGITS)
        return false;
    const Blob packed = {bytes + DIGEST_DIGITS, size - DIGEST_DIGITS};
    const Digest check = digest_of(packed.bytes, packed.size);
    if (memcmp(bytes, check.hex, DIGEST_DIGITS) != 0 || !unpack(packed, blobs, count))
        return false;
    utimensat(AT_FDCWD, path, NULL, 0); // the least recently used go first
    return true;
}

static Text pack(Arena *arena, const Blob *blobs, int count) {
    Text text = {.arena = arena};
    text_format(&text, "%*s", DIGEST_DIGITS, "");
    for (const Blob *blob = blobs; blob != blobs + count; blob++) {
        const uint64_t size = blob->size;
        text_add_bytes(&text, (const char *)&size, sizeof size);
        text_add_bytes(&text, blob->bytes, blob->size);
        text_add_bytes(&text, "", 1);
    }
    const Digest check = digest_of(text.bytes + DIGEST_DIGITS, text.length - DIGEST_DIGITS);
    memcpy(text.bytes, check.hex, DIGEST_DIGITS);
    return text;
}

// Entries hold the user's sources, so the folder is private.
static bool make_shard(Arena *arena, const Cache *cache, const char *shard) {
    return make_folders(arena, cache->folder) &&
           (mkdir(path_folder(arena, shard), S_IRWXU) == 0 || errno == EEXIST) && make_folders(arena, shard);
}

void store_entry(Arena *arena, const Cache *cache, const Digest *key, const Blob *blobs, int count) {
    const char *shard = shard_folder(arena, cache, key->hex[0]);
    const int64_t room = cache->limit / SHARD_COUNT;
    const Text entry = pack(arena, blobs, count);
    if ((int64_t)entry.length <= room && make_shard(arena, cache, shard))
        write_file(arena, path_join(arena, shard, key->hex), entry.bytes, entry.length);
    trim_shard(arena, shard, room);
}

CacheUsage measure_cache(Arena *arena, const Cache *cache) {
    const StoredList files = list_cache(arena, cache);
    CacheUsage usage = {.entries = files.count};
    FOR_EACH (file, files)
        usage.bytes += file->size;
    return usage;
}

bool clear_cache(Arena *arena, const Cache *cache) {
    const StoredList files = list_cache(arena, cache);
    FOR_EACH (file, files)
        if (unlink(file->path) != 0 && errno != ENOENT)
            return false;
    return true;
}
