#include "tool/jobs/lock.h"

#include "tool/system/files.h"
#include "tool/system/host.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// For every user, whatever the umask. Linux refuses O_CREAT on another user's file in a sticky folder, even
// if the file exists.
static int open_for_all(const char *path) {
    const int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    const int existing = open(path, flags);
    if (existing < 0 && errno == EACCES) // flock(1) made it; reading is enough for an exclusive lock
        return open(path, (flags & ~O_ACCMODE) | O_RDONLY);
    if (existing >= 0 || errno != ENOENT)
        return existing;
    const mode_t mask = umask(0);
    const int made = open(path, flags | O_CREAT | O_EXCL, DEFFILEMODE);
    umask(mask);
    return made >= 0 || errno != EEXIST ? made : open(path, flags);
}

// By default the files lie in /tmp itself: a folder of ours would belong to the first user, who could remove
// the others' locks.
const char *open_gpu_lock(Arena *arena, GpuLock *lock, const char *name) {
    const char *folder = environment_value("CUHONE_LOCK_DIR") ?: "/tmp";
    lock->path = arena_format(arena, "%s/cuhone-%s.lock", folder, name);
    const int probe = make_folders(arena, folder) ? open_for_all(lock->path) : -1;
    lock->queue = probe < 0 ? -1 : open_for_all(arena_format(arena, "%s/cuhone-%s.queue", folder, name));
    const int reason = errno;
    if (probe >= 0)
        close(probe);
    return lock->queue >= 0
               ? NULL
               : arena_format(arena,
                              "cannot open the lock %s: %s; set CUHONE_LOCK_DIR to a local folder "
                              "that all users of this node can write",
                              lock->path, strerror(reason));
}

// Locks up to `wanted` of the free bytes from `low` to `high`, and returns how many.
static off_t lock_free_bytes(int file, off_t low, off_t high, off_t wanted) {
    if (low >= high || !wanted)
        return 0;
    const off_t length = wanted < high - low ? wanted : high - low;
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = low, .l_len = length};
    if (fcntl(file, F_OFD_SETLK, &range) == 0)
        return length;
    if (fcntl(file, F_OFD_GETLK, &range) != 0 || range.l_type == F_UNLCK || !range.l_len)
        return 0;
    const off_t before = lock_free_bytes(file, low, range.l_start, wanted); // now `range` is another's
    return before + lock_free_bytes(file, range.l_start + range.l_len, high, wanted - before);
}

static bool can_lock_bytes(int file) {
    return (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDWR &&
           fcntl(file, F_OFD_GETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
}

static bool take(int file, int megabytes, int capacity) {
    if (!megabytes || !can_lock_bytes(file))
        return flock(file, LOCK_EX | LOCK_NB) == 0;
    return flock(file, LOCK_SH | LOCK_NB) == 0 && lock_free_bytes(file, 0, capacity, megabytes) == megabytes;
}

int try_gpu_lock(const GpuLock *lock, int megabytes, int capacity) {
    const int file = flock(lock->queue, LOCK_EX | LOCK_NB) == 0 ? open_for_all(lock->path) : -1;
    if (file < 0)
        return -1;
    if (!take(file, megabytes, capacity)) {
        close(file);
        return -1;
    }
    leave_gpu_queue(lock);
    return file;
}

void leave_gpu_queue(const GpuLock *lock) {
    flock(lock->queue, LOCK_UN);
}

void release_gpu_lock(int held) {
    fcntl(held, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
    flock(held, LOCK_UN);
    close(held);
}
