/* An entry is a header, the whole key and the value, in one file. It is
 * written under another name and renamed, so readers see all of it or none. A reader compares the
 * key and checks the value's hash, so neither a collision nor damage can give wrong code. */
#include "compiler/jit/disk_cache.h"

#include "common/hash.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* An entry is on one of 16 shelves, by its hash, and each shelf is bounded alone. */
    SHELF_SIZE = 8 << 20,
    LARGEST_FILE = SHELF_SIZE,
    NAME_SIZE = 64,
};

static const char magic[8] = "MCLCODE1";
static const char prefix[] = "code-";

struct header {
    char magic[8];
    uint64_t key_size, value_size, value_hash;
};

/* Code from a file that someone else could have written must never be run. */
static bool is_private(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

static int open_folder(const char *folder, bool create) {
    char path[PATH_MAX];
    if (!folder || (size_t)snprintf(path, sizeof path, "%s", folder) >= sizeof path)
        return -1;
    if (create)
        make_folders(path);
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* The first digit after the prefix is the shelf. */
static void name_file(struct cache_entry entry, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "%s%016" PRIx64, prefix, entry.name);
}

static int open_entry(struct cache_entry entry) {
    char name[NAME_SIZE];
    name_file(entry, name);
    int folder = open_folder(entry.folder, false);
    if (folder < 0)
        return -1;
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(folder);
    return file;
}

bool disk_cache_has(struct cache_entry entry) {
    int file = open_entry(entry);
    return file >= 0 && close(file) == 0;
}

/* Moves the value to the start of `entry`, if the entry is whole and has this key. */
static bool unpack(struct bytes *entry, struct bytes key) {
    struct header header;
    if (entry->size < sizeof header + key.size)
        return false;
    memcpy(&header, entry->data, sizeof header);
    const char *value = entry->data + sizeof header + key.size;
    size_t size = entry->size - sizeof header - key.size;
    if (memcmp(header.magic, magic, sizeof magic) != 0 || header.key_size != key.size ||
        memcmp(entry->data + sizeof header, key.data, key.size) != 0 || header.value_size != size ||
        header.value_hash != hash_bytes(0, value, size))
        return false;
    memmove(entry->data, value, size);
    entry->size = size;
    return true;
}

struct bytes disk_cache_load(struct cache_entry entry, struct bytes key) {
    struct bytes stored = {0};
    int file = open_entry(entry);
    if (file < 0)
        return stored;
    if (is_private(file))
        stored = read_whole_file(file);
    if (stored.data && unpack(&stored, key)) {
        futimens(file, NULL); /* so that it counts as recently used */
    } else {
        free(stored.data);
        stored = (struct bytes){0};
    }
    close(file);
    return stored;
}

struct candidate {
    time_t time;
    char name[NAME_MAX + 1];
};

static bool is_older(const struct candidate *a, const struct candidate *b) {
    return a->time != b->time ? a->time < b->time : strcmp(a->name, b->name) < 0;
}

/* Moves `oldest` on to the least recently used of the shelf's files that are younger than it, and
 * returns the size of all those. Files that a killed writer left behind are among them. */
static size_t find_next_oldest(DIR *folder, const char *entry_name, struct candidate *oldest) {
    const struct candidate passed = *oldest;
    size_t size = 0;
    *oldest = (struct candidate){0};
    rewinddir(folder);
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        struct stat status;
        if (strncmp(file->d_name, entry_name, sizeof prefix) != 0 ||
            fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        struct candidate candidate = {.time = status.st_mtime};
        snprintf(candidate.name, sizeof candidate.name, "%s", file->d_name);
        if (*passed.name && !is_older(&passed, &candidate))
            continue;
        size += (size_t)status.st_size;
        if (!*oldest->name || is_older(&candidate, oldest))
            *oldest = candidate;
    }
    return size;
}

static void write_entry(int folder, const char *name, struct bytes key, struct bytes value) {
    static atomic_uint serial;
    char partial[2 * NAME_SIZE];
    snprintf(partial, sizeof partial, "%s.%ld.%u", name, (long)getpid(), serial++);
    int file = openat(folder, partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    struct header header = {"", key.size, value.size, hash_bytes(0, value.data, value.size)};
    memcpy(header.magic, magic, sizeof magic);
    bool is_written = write_all(file, &header, sizeof header) &&
                      write_all(file, key.data, key.size) &&
                      write_all(file, value.data, value.size);
    if (close(file) != 0 || !is_written || renameat(folder, partial, folder, name) != 0)
        unlinkat(folder, partial, 0);
}

void disk_cache_write(struct cache_entry entry, struct bytes key, struct bytes value) {
    size_t size = sizeof(struct header) + key.size + value.size;
    int folder = size <= LARGEST_FILE ? open_folder(entry.folder, true) : -1;
    if (folder < 0)
        return;
    char name[NAME_SIZE];
    name_file(entry, name);
    write_entry(folder, name, key, value);
    close(folder);
}

/* A file that cannot be removed is passed over, and no longer counted. */
void disk_cache_trim(struct cache_entry entry) {
    DIR *folder = entry.folder ? opendir(entry.folder) : NULL;
    if (!folder)
        return;
    char name[NAME_SIZE];
    name_file(entry, name);
    struct candidate oldest = {0};
    while (find_next_oldest(folder, name, &oldest) > SHELF_SIZE)
        unlinkat(dirfd(folder), oldest.name, 0);
    closedir(folder);
}
