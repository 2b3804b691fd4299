#include "common/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

struct bytes read_whole_file(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > INT_MAX)
        return (struct bytes){0};
    struct bytes bytes = {calloc((size_t)status.st_size + 1, 1), (size_t)status.st_size};
    if (bytes.data && pread(descriptor, bytes.data, bytes.size, 0) == status.st_size)
        return bytes;
    free(bytes.data);
    return (struct bytes){0};
}

/* A write past the process's limit on file sizes would end the host with SIGXFSZ. */
static bool is_within_limit(int descriptor, size_t size) {
    struct rlimit limit;
    off_t position = lseek(descriptor, 0, SEEK_CUR);
    return position < 0 || getrlimit(RLIMIT_FSIZE, &limit) != 0 ||
           (rlim_t)position + size <= limit.rlim_cur;
}

bool write_all(int descriptor, const void *data, size_t size) {
    if (!is_within_limit(descriptor, size))
        return false;
    for (const char *next = data; size > 0;) {
        ssize_t written = write(descriptor, next, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return false;
        next += written;
        size -= (size_t)written;
    }
    return true;
}
